package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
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
	clock  model.Clock
}

func NewIssuer(users *accountrepo.Users, tokens *accountrepo.Tokens, people *Directory, clock model.Clock) *Issuer {
	return &Issuer{users, tokens, people, clock}
}

// LogIn returns a new token for each phone, and creates the users who are new. With admin, it makes them admins.
func (s *Issuer) LogIn(ctx context.Context, admin bool, phones ...model.Phone) ([]string, error) {
	ids, err := s.people.Ensure(ctx, phones...)
	if err != nil {
		return nil, err
	}
	if admin {
		if err := s.users.MakeAdmins(ctx, ids); err != nil {
			return nil, err
		}
	}
	return s.issue(ctx, ids...)
}

func (s *Issuer) issue(ctx context.Context, userIDs ...int64) ([]string, error) {
	expiry := s.clock.Now().Add(tokenLife)
	secrets := make([]string, len(userIDs))
	tokens := make([]model.Token, len(userIDs))
	for i, id := range userIDs {
		secrets[i] = rand.Text()
		tokens[i] = model.Token{Hash: hashToken(secrets[i]), UserID: id, ExpireTime: expiry}
	}
	return secrets, s.tokens.Add(ctx, tokens)
}

// hashToken keeps 128 bits, as many as a token has.
func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:16])
}
