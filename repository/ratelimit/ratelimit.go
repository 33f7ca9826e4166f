// Package ratelimit counts in Redis how often someone does something, across all instances.
// While Redis is down, each instance counts by itself, from zero.
package ratelimit

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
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
type Limiter struct {
	redis *cache.Redis
	local *local
}

func NewLimiter(r *cache.Redis) *Limiter {
	return &Limiter{r, &local{now: time.Now, windows: map[string]window{}}}
}

// receiptLife outlasts the request that made a use, and so every repeat of its scripts.
const receiptLife = 30 * time.Second

// Receipt names the uses that one call counted. go-redis sends a script again when its reply is lost,
// so each use leaves a key beside its counter, by which the scripts know what they have done.
type Receipt struct {
	id     string
	quotas []Quota
	local  []localUse
}

// localUse is a use that this instance counted, in the window that has this end.
type localUse struct {
	Quota
	ends int64
}

// keys are the counter's and the use's. The hash tag puts both in one Cluster slot.
func (r Receipt) keys(q Quota) []string { return []string{q.key, "limit:use:{" + q.key + "}:" + r.id} }

// A use's key ends with its window at the latest, so that it is not given back to the next one.
var useScript = redis.NewScript(`
if redis.call('EXISTS', KEYS[2]) == 1 then return 1 end
if tonumber(redis.call('GET', KEYS[1]) or '0') >= tonumber(ARGV[1]) then return 0 end
if redis.call('INCR', KEYS[1]) == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
redis.call('SET', KEYS[2], 'counted', 'PX', math.max(1, math.min(redis.call('PTTL', KEYS[1]), tonumber(ARGV[3]))))
return 1`)

func (r Receipt) use(q Quota) cache.Call {
	return cache.Call{Keys: r.keys(q), Args: []any{q.limit.Max, q.limit.Window.Milliseconds(), receiptLife.Milliseconds()}}
}

// UseEach is Use for a batch of callers, in one round trip. Each has its own refusal or error, after which its use may have counted.
func (r *Limiter) UseEach(ctx context.Context, quotas []Quota) []error {
	errs := make([]error, len(quotas))
	for i, reply := range r.redis.RunAll(ctx, useScript, seq.Map(quotas, func(q Quota) cache.Call { return Receipt{id: rand.Text()}.use(q) })) {
		if allowed, err := reply.Bool(); errors.Is(err, cache.ErrDown) {
			_, errs[i] = r.local.use(quotas[i])
		} else if !allowed {
			errs[i] = cmp.Or[error](err, quotas[i].limit.Refusal)
		}
	}
	return errs
}

// Use counts one use of every quota. If one is used up, it counts none and returns that limit's refusal.
func (r *Limiter) Use(ctx context.Context, quotas ...Quota) error {
	_, err := r.Reserve(ctx, quotas...)
	return err
}

// Reserve is Use for a caller who may have to give the uses back.
func (r *Limiter) Reserve(ctx context.Context, quotas ...Quota) (Receipt, error) {
	receipt := Receipt{id: rand.Text()}
	for _, q := range quotas {
		use := receipt.use(q)
		allowed, err := useScript.Run(ctx, r.redis.Client(), use.Keys, use.Args...).Bool()
		if allowed || err != nil { // a call that failed may have counted
			receipt.quotas = append(receipt.quotas, q)
		}
		if errors.Is(err, cache.ErrDown) {
			counted := localUse{Quota: q}
			if counted.ends, err = r.local.use(q); err == nil {
				allowed, receipt.local = true, append(receipt.local, counted)
			}
		}
		if !allowed {
			r.GiveBack(ctx, receipt)
			return Receipt{}, cmp.Or[error](err, q.limit.Refusal)
		}
	}
	return receipt, nil
}

// The use's key stays, so that a copy of useScript that arrives late counts nothing.
var giveBackScript = redis.NewScript(`
if redis.call('GET', KEYS[2]) == 'counted' and redis.call('DECR', KEYS[1]) <= 0 then redis.call('DEL', KEYS[1]) end
redis.call('SET', KEYS[2], 'given back', 'PX', ARGV[1])
return 1`)

// GiveBack undoes the receipt's uses, as best it can.
func (r *Limiter) GiveBack(ctx context.Context, receipt Receipt) {
	for _, use := range receipt.local {
		r.local.giveBack(use.Quota, use.ends)
	}
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		for _, q := range receipt.quotas {
			if err := giveBackScript.Run(ctx, r.redis.Client(), receipt.keys(q), receiptLife.Milliseconds()).Err(); err != nil {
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
	case errors.Is(err, cache.ErrDown):
		return r.local.check(q)
	case err == nil && used >= q.limit.Max:
		return q.limit.Refusal
	}
	return err
}

// Forget removes the quotas' counters from Redis, as best it can. The receipts of their latest uses expire by themselves.
func (r *Limiter) Forget(ctx context.Context, quotas ...Quota) {
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		for _, q := range quotas { // one at a time, since they lie in different Cluster slots
			if err := r.redis.Client().Del(ctx, q.key).Err(); err != nil {
				return err
			}
		}
		return nil
	})
}
