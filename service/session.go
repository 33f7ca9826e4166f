package service

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/repository"
)

const (
	// tokenLife is how long a login lasts without being used.
	tokenLife = 7 * 24 * time.Hour
	// extendAfter keeps a busy token from being written more than once an hour.
	extendAfter = time.Hour
	// maxTokenLength refuses junk before it costs a lookup.
	maxTokenLength = 64
	// tokensPerPage bounds one statement for a user with very many logins.
	tokensPerPage = 500
)

// Sessions turns login tokens into users.
type Sessions struct {
	*core
	// Two stages, so that a slow SQL store does not hold up tokens that Redis knows.
	cached, stored *batch.Batcher[only, string, int64]
}

func newSessions(c *core) *Sessions {
	s := &Sessions{core: c}
	s.cached = newStage(c, "token_cache", func(ctx context.Context, _ only, hashes []string, users []int64) error {
		return c.redis.CachedUsers(ctx, hashes, users)
	})
	s.stored = newStage(c, "token_sql", s.refill)
	return s
}

// UserID returns whose token it is, or model.ErrUnauthorized.
func (s *Sessions) UserID(ctx context.Context, token string) (int64, error) {
	if token == "" || len(token) > maxTokenLength {
		return 0, model.ErrUnauthorized
	}
	hash := hashToken(token)
	id, err := s.cached.Do(ctx, only{}, hash)
	if err == nil && id == repository.NotCached {
		id, err = s.stored.Do(ctx, only{}, hash)
	}
	if err == nil && id <= 0 {
		return 0, model.ErrUnauthorized
	}
	return id, err
}

func (s *Sessions) refill(ctx context.Context, _ only, hashes []string, users []int64) error {
	now := s.Now()
	tokens, err := s.db.LiveTokens(ctx, hashes, now)
	if err != nil || len(tokens) == 0 {
		return err
	}
	byHash := make(map[string]int64, len(tokens))
	var aging []string
	for _, t := range tokens {
		byHash[t.Hash] = t.UserID
		if t.ExpireTime.Sub(now) < tokenLife-extendAfter {
			aging = append(aging, t.Hash)
		}
	}
	for i, hash := range hashes {
		users[i] = byHash[hash]
	}
	if len(aging) > 0 {
		if err := s.db.ExtendTokens(ctx, aging, now.Add(tokenLife)); err != nil {
			return err
		}
	}
	s.tellRedis(ctx, func(ctx context.Context) error { return s.redis.CacheTokens(ctx, tokens) })
	return nil
}

// Logout ends a login on every instance at once.
func (s *Sessions) Logout(ctx context.Context, token string) error {
	return s.endSessions(ctx, []string{hashToken(token)})
}

func (c *core) endSessions(ctx context.Context, hashes []string) error {
	// SQL first: a tombstone alone would let the token come back when it expires.
	if err := c.db.DeleteTokens(ctx, hashes); err != nil {
		return err
	}
	return c.redis.BuryTokens(ctx, hashes)
}

// endOtherSessions ends all of a user's logins but the one with this token.
func (c *core) endOtherSessions(ctx context.Context, userID int64, token string) error {
	for {
		hashes, err := c.db.OtherTokens(ctx, userID, hashToken(token), tokensPerPage)
		if err != nil || len(hashes) == 0 {
			return err
		}
		if err := c.endSessions(ctx, hashes); err != nil {
			return err
		}
	}
}

// openSessions logs the users in and returns their tokens.
func openSessions(ctx context.Context, db *repository.DB, now time.Time, userIDs ...int64) ([]string, error) {
	secrets := make([]string, len(userIDs))
	tokens := make([]model.Token, len(userIDs))
	for i, id := range userIDs {
		secrets[i] = rand.Text()
		tokens[i] = model.Token{Hash: hashToken(secrets[i]), UserID: id, ExpireTime: now.Add(tokenLife)}
	}
	return secrets, db.AddTokens(ctx, tokens)
}

// hashToken keeps 128 bits, as many as a token has.
func hashToken(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:16])
}
