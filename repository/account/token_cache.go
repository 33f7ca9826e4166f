package account

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/cache"
)

const (
	// tokenCacheLife bounds how long Redis vouches for a token without SQL.
	tokenCacheLife = 30 * time.Second
	// tombstoneLife outlasts any lookup that read the token from SQL before the logout.
	tombstoneLife = time.Minute
)

// What TokenCache.Users gives in place of a user's ID.
const (
	NotCached int64 = 0
	LoggedOut int64 = -1
)

// TokenCache remembers for a short time whose token is whose.
type TokenCache struct{ redis *cache.Redis }

func NewTokenCache(r *cache.Redis) *TokenCache { return &TokenCache{r} }

func tokenKey(hash string) string { return "login:token:" + hash }

// Users puts the user of each token hash in users. While Redis is down, none is cached.
func (r *TokenCache) Users(ctx context.Context, hashes []string, users []int64) error {
	keys := make([]string, len(hashes))
	for i, hash := range hashes {
		keys[i] = tokenKey(hash)
	}
	err := r.redis.GetNumbers(ctx, keys, users)
	if errors.Is(err, cache.ErrDown) {
		clear(users)
		return nil
	}
	return err
}

// AddTombstones leaves a tombstone for each token, so that a racing Remember cannot revive it.
func (r *TokenCache) AddTombstones(ctx context.Context, hashes []string) error {
	_, err := r.redis.Client().Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, hash := range hashes {
			pipe.Set(ctx, tokenKey(hash), LoggedOut, tombstoneLife)
		}
		return nil
	})
	return err
}

// Remember caches tokens as best it can. It never overwrites a tombstone.
func (r *TokenCache) Remember(ctx context.Context, tokens []model.Token) {
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		_, err := r.redis.Client().Pipelined(ctx, func(pipe redis.Pipeliner) error {
			for _, t := range tokens {
				pipe.SetNX(ctx, tokenKey(t.Hash), t.UserID, tokenCacheLife)
			}
			return nil
		})
		return err
	})
}
