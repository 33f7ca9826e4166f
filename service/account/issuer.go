package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	accountrepo "github.com/voucherd/voucherd/repository/account"
)

// tokenLife is how long a login lasts without being used.
const tokenLife = 7 * 24 * time.Hour

// Issuer gives out login tokens. It asks for no proof, and needs only SQL.
type Issuer struct {
	users  *accountrepo.Users
	tokens *accountrepo.Tokens
	people *Directory
	admins *Admins
	clock  model.Clock
}

func NewIssuer(users *accountrepo.Users, tokens *accountrepo.Tokens, people *Directory, admins *Admins, clock model.Clock) *Issuer {
	return &Issuer{users, tokens, people, admins, clock}
}

// LogIn returns a new token for each phone, and creates the users who are new. With admin, it makes them admins.
// If one of them is banned, it returns none.
func (s *Issuer) LogIn(ctx context.Context, admin bool, phones ...model.Phone) ([]string, error) {
	secrets := make([]string, len(phones))
	if _, err := s.issue(ctx, phones, secrets); err != nil {
		return nil, err
	}
	if i := slices.Index(secrets, ""); i >= 0 {
		return nil, fmt.Errorf("%s: %w", phones[i], model.ErrBanned)
	}
	if admin {
		return secrets, s.admins.setByCommand(ctx, phones, true)
	}
	return secrets, nil
}

// issue stores a new token for each phone, and puts its secret in secrets. A banned user gets "".
func (s *Issuer) issue(ctx context.Context, phones []model.Phone, secrets []string) (tokens []model.Token, err error) {
	err = s.tokens.Add(ctx, phones, s.people.newUser, func(holders map[model.Phone]accountrepo.Holder) []model.Token {
		now := s.clock.Now()
		tokens = make([]model.Token, 0, len(phones))
		clear(secrets)
		for i, phone := range phones {
			if user := holders[phone]; !user.Banned {
				secret, token := newToken(user.ID, now)
				secrets[i], tokens = secret, append(tokens, token)
			}
		}
		return tokens
	})
	return tokens, err
}

// Demote takes the admin role from the phones' users, even from the last admin, since a command can make another.
func (s *Issuer) Demote(ctx context.Context, phones ...model.Phone) error {
	return s.admins.setByCommand(ctx, phones, false)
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
