// Package ratelimit counts in Redis how often someone does something, across all instances.
package ratelimit

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/cache"
)

// Limit allows each caller Max uses in a Window, which starts at the first use.
type Limit struct {
	Name    string
	Max     int
	Window  time.Duration
	Refusal *model.Error // what a caller hears beyond Max
}

// For returns the quota of one caller, who is known by a phone, for example.
func (l Limit) For(caller string) Quota { return Quota{l, "limit:" + l.Name + ":" + caller} }

// ForUser returns the quota of one user.
func (l Limit) ForUser(id int64) Quota { return l.For(strconv.FormatInt(id, 10)) }

// Quota is one caller's share of a limit.
type Quota struct {
	limit Limit
	key   string
}

// Limiter counts the uses of quotas.
type Limiter struct{ redis *cache.Redis }

func NewLimiter(r *cache.Redis) *Limiter { return &Limiter{r} }

var useScript = redis.NewScript(`
if tonumber(redis.call('GET', KEYS[1]) or '0') >= tonumber(ARGV[1]) then return 0 end
if redis.call('INCR', KEYS[1]) == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
return 1`)

// Use counts one use of every quota. If one is used up, it counts none and returns that limit's refusal.
func (r *Limiter) Use(ctx context.Context, quotas ...Quota) error {
	for i, q := range quotas {
		allowed, err := useScript.Run(ctx, r.redis.Client(), []string{q.key}, q.limit.Max, q.limit.Window.Milliseconds()).Bool()
		if err == nil && !allowed {
			err = q.limit.Refusal
		}
		if err != nil {
			r.GiveBack(ctx, quotas[:i]...)
			return err
		}
	}
	return nil
}

var giveBackScript = redis.NewScript(`
if redis.call('DECR', KEYS[1]) <= 0 then redis.call('DEL', KEYS[1]) end
return 1`)

// GiveBack undoes one use of each quota, as best it can.
func (r *Limiter) GiveBack(ctx context.Context, quotas ...Quota) {
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		for _, q := range quotas {
			if err := giveBackScript.Run(ctx, r.redis.Client(), []string{q.key}).Err(); err != nil {
				return err
			}
		}
		return nil
	})
}

// Check returns the limit's refusal if the quota is used up. It counts no use.
func (r *Limiter) Check(ctx context.Context, q Quota) error {
	used, err := r.redis.Client().Get(ctx, q.key).Int()
	switch {
	case errors.Is(err, redis.Nil):
		return nil
	case err == nil && used >= q.limit.Max:
		return q.limit.Refusal
	}
	return err
}
