package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	accountrepo "github.com/voucherd/voucherd/repository/account"
)

// tokenLife is how long a login lasts without being used.
const tokenLife = 7 * 24 * time.Hour

// Issuer gives out login tokens. It asks for no proof, and needs only SQL.
type Issuer struct {
	users  *accountrepo.Users
	tokens *accountrepo.Tokens
	people *Directory
	clock  model.Clock
}

func NewIssuer(users *accountrepo.Users, tokens *accountrepo.Tokens, people *Directory, clock model.Clock) *Issuer {
	return &Issuer{users, tokens, people, clock}
}

// LogIn returns a new token for each phone, and creates the users who are new. With admin, it makes them admins.
func (s *Issuer) LogIn(ctx context.Context, admin bool, phones ...model.Phone) ([]string, error) {
	secrets := make([]string, len(phones))
	tokens, err := s.issue(ctx, phones, secrets)
	if err == nil && admin {
		err = s.users.MakeAdmins(ctx, seq.Map(tokens, func(t model.Token) int64 { return t.UserID }))
	}
	return secrets, err
}

// issue stores a new token for each phone, and puts its secret in secrets.
func (s *Issuer) issue(ctx context.Context, phones []model.Phone, secrets []string) ([]model.Token, error) {
	ids, err := s.people.Ensure(ctx, phones...)
	if err != nil {
		return nil, err
	}
	now, tokens := s.clock.Now(), make([]model.Token, len(ids))
	for i, id := range ids {
		secrets[i], tokens[i] = newToken(id, now)
	}
	return tokens, s.tokens.Add(ctx, tokens)
}

// Demote takes the admin role from the phones' users.
func (s *Issuer) Demote(ctx context.Context, phones ...model.Phone) error {
	return s.users.Demote(ctx, phones)
}

// CountAccounts returns how many of the phones have an account.
func (s *Issuer) CountAccounts(ctx context.Context, phones ...model.Phone) (int64, error) {
	return s.users.Count(ctx, phones)
}

func newToken(userID int64, now time.Time) (secret string, token model.Token) {
	secret = rand.Text()
	return secret, model.Token{Hash: hashToken(secret), UserID: userID, ExpireTime: now.Add(tokenLife)}
}

// hashBytes keeps 128 bits, as many as a token has.
const hashBytes = 16

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:hashBytes])
}
