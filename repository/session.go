package repository

import (
	"context"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
)

const (
	// tokenCacheLife bounds how long Redis vouches for a token without SQL.
	tokenCacheLife = 30 * time.Second
	// tombstoneLife outlasts any refill that read SQL before the logout.
	tombstoneLife = time.Minute
)

// Values of CachedUsers besides a user's ID.
const (
	NotCached int64 = 0
	LoggedOut int64 = -1
)

func tokenKey(hash string) string { return "login:token:" + hash }

// CachedUsers puts the user of each token hash in users.
func (r *Redis) CachedUsers(ctx context.Context, hashes []string, users []int64) error {
	keys := make([]string, len(hashes))
	for i, hash := range hashes {
		keys[i] = tokenKey(hash)
	}
	values := make([]string, len(keys))
	if err := r.getAll(ctx, keys, values); err != nil {
		return err
	}
	for i, value := range values {
		if value != "" {
			users[i], _ = strconv.ParseInt(value, 10, 64)
		}
	}
	return nil
}

// CacheTokens remembers tokens, but never over a tombstone.
func (r *Redis) CacheTokens(ctx context.Context, tokens []model.Token) error {
	_, err := r.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, t := range tokens {
			pipe.SetNX(ctx, tokenKey(t.Hash), t.UserID, tokenCacheLife)
		}
		return nil
	})
	return err
}

// BuryTokens leaves tombstones, so that a racing refill cannot revive the tokens.
func (r *Redis) BuryTokens(ctx context.Context, hashes []string) error {
	_, err := r.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, hash := range hashes {
			pipe.Set(ctx, tokenKey(hash), LoggedOut, tombstoneLife)
		}
		return nil
	})
	return err
}

// AddTokens stores new logins.
func (db *DB) AddTokens(ctx context.Context, tokens []model.Token) error {
	return db.write(ctx).Create(&tokens).Error
}

// LiveTokens returns those of the tokens that exist and have not expired.
func (db *DB) LiveTokens(ctx context.Context, hashes []string, now time.Time) ([]model.Token, error) {
	return all[model.Token](db.read(ctx).Where("hash IN ? AND expire_time > ?", hashes, now))
}

// ExtendTokens moves the tokens' expiry to until.
func (db *DB) ExtendTokens(ctx context.Context, hashes []string, until time.Time) error {
	return db.write(ctx).Model(&model.Token{}).Where("hash IN ?", hashes).Update("expire_time", until).Error
}

// OtherTokens returns the hashes of at most limit of a user's tokens, leaving one out.
func (db *DB) OtherTokens(ctx context.Context, userID int64, except string, limit int) ([]string, error) {
	return column[string](db.read(ctx).Model(&model.Token{}).Where("user_id = ? AND hash <> ?", userID, except).Limit(limit), "hash")
}

// DeleteTokens ends logins.
func (db *DB) DeleteTokens(ctx context.Context, hashes []string) error {
	return db.write(ctx).Where("hash IN ?", hashes).Delete(&model.Token{}).Error
}

// DeleteExpiredTokens removes at most limit tokens, and returns how many.
func (db *DB) DeleteExpiredTokens(ctx context.Context, now time.Time, limit int) (int, error) {
	var hashes []string
	err := db.read(ctx).Model(&model.Token{}).Where("expire_time <= ?", now).Limit(limit).Pluck("hash", &hashes).Error
	if err != nil || len(hashes) == 0 {
		return 0, err
	}
	return len(hashes), db.write(ctx).Where("hash IN ? AND expire_time <= ?", hashes, now).Delete(&model.Token{}).Error
}
