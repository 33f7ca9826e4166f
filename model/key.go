package model

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"
)

// Scope is a part of a shop's work that an API key may be trusted with. The router says which routes each opens.
type Scope string

// The scopes are stored, and part of the API.
const (
	ScopeRedeem Scope = "redeem"
	ScopeTopUp  Scope = "top-up"
	ScopeRead   Scope = "read"
)

// Scopes lists them all.
func Scopes() []Scope { return []Scope{ScopeRedeem, ScopeTopUp, ScopeRead} }

// Key is an API key, with which a program acts for one shop. Its secret is never stored.
type Key struct {
	ID     int64 `json:"id"`
	ShopID int64 `json:"-"`
	HeadID int64 `json:"-"` // the shop's head, if it is a branch
	Badge
	Scopes     []Scope   `json:"scopes"`
	End        string    `json:"end"` // of the secret, by which an owner tells which key a program has
	CreateTime time.Time `json:"createTime"`
}

// ActorID stands for the key wherever a user's ID would.
func (k Key) ActorID() int64 { return -k.ID }

// NewKey is what the owner is told of a key, once.
type NewKey struct {
	ID     int64     `json:"id"`
	Secret KeySecret `json:"key"`
}

// KeySecret is what a program sends in place of a login's token.
type KeySecret string

const (
	keyPrefix    = "vk_" // no token starts with it
	keyEndLength = 4
)

// NewKeySecret has 128 random bits or more.
func NewKeySecret() KeySecret { return KeySecret(keyPrefix + rand.Text()) }

// AsKeySecret tells a key from a token by its look alone, so that a buyer's request costs no further lookup.
func AsKeySecret(credential string) (secret KeySecret, isKey bool) {
	return KeySecret(credential), strings.HasPrefix(credential, keyPrefix)
}

// Hash is the stored form. A random secret needs neither salt nor a slow hash.
func (s KeySecret) Hash() string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

// End is the little of a new secret that may be kept.
func (s KeySecret) End() string { return string(s[len(s)-keyEndLength:]) }
