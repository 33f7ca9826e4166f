package account

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/service/stage"
)

const (
	// extendAfter keeps a busy token from being written more than once an hour.
	extendAfter = time.Hour
	// maxTokenLength refuses junk before it costs a lookup.
	maxTokenLength = 64
)

// Sessions turns login tokens into users, and ends logins.
type Sessions struct {
	tokens *accountrepo.Tokens
	cache  *accountrepo.TokenCache
	clock  model.Clock
	// Two stages, so that a slow SQL store does not hold up tokens that Redis knows.
	fromCache, fromSQL *batch.Batcher[stage.None, string, int64]
}

func NewSessions(tokens *accountrepo.Tokens, cache *accountrepo.TokenCache, stages *stage.Set, clock model.Clock) *Sessions {
	s := &Sessions{tokens: tokens, cache: cache, clock: clock}
	s.fromCache = stage.New(stages, "token_cache", func(ctx context.Context, _ stage.None, hashes []string, users []int64) error {
		return cache.Users(ctx, hashes, users)
	})
	s.fromSQL = stage.New(stages, "token_sql", s.lookUpInSQL)
	return s
}

// UserID returns whose token it is, or model.ErrUnauthorized.
func (s *Sessions) UserID(ctx context.Context, token string) (int64, error) {
	if token == "" || len(token) > maxTokenLength {
		return 0, model.ErrUnauthorized
	}
	hash := hashToken(token)
	id, err := s.fromCache.Do(ctx, stage.None{}, hash)
	if err == nil && id == accountrepo.NotCached {
		id, err = s.fromSQL.Do(ctx, stage.None{}, hash)
	}
	if err == nil && id <= 0 {
		return 0, model.ErrUnauthorized
	}
	return id, err
}

// lookUpInSQL also extends the life of the tokens that it finds, and caches them.
func (s *Sessions) lookUpInSQL(ctx context.Context, _ stage.None, hashes []string, users []int64) error {
	now := s.clock.Now()
	tokens, err := s.tokens.Unexpired(ctx, hashes, now)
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
		if err := s.tokens.Extend(ctx, aging, now.Add(tokenLife)); err != nil {
			return err
		}
	}
	s.cache.Remember(ctx, tokens)
	return nil
}

// Logout ends a login on every instance at once.
func (s *Sessions) Logout(ctx context.Context, token string) error {
	hashes := []string{hashToken(token)}
	// SQL first: a tombstone alone would let the token come back when it expires.
	if err := s.tokens.Delete(ctx, hashes); err != nil {
		return err
	}
	return s.cache.AddTombstones(ctx, hashes)
}
