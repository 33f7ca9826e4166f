package account

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/cache"
)

// LoginCodes is the codes that were sent by SMS. They live only in Redis.
type LoginCodes struct{ redis *cache.Redis }

func NewLoginCodes(r *cache.Redis) *LoginCodes { return &LoginCodes{r} }

var errCodesDown = model.Refuse(model.CodeSMSUnavailable, "验证码登录暂时不可用，请稍后再试，或使用密码",
	"Login codes are unavailable just now; try again later, or use your password")

// sayIfDown gives an outage a refusal of its own, since nothing stands in for Redis here.
func sayIfDown(err error) error {
	if errors.Is(err, cache.ErrDown) {
		return errCodesDown
	}
	return err
}

func codeKey(phone model.Phone) string { return "login:code:" + string(phone) }

// go-redis may send any of these scripts twice. A second save must not renew the code's guesses, or undo its use.
var saveCodeScript = redis.NewScript(`
if redis.call('HGET', KEYS[1], 'saved') == ARGV[4] then return 1 end
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], 'code', ARGV[1], 'guesses', ARGV[2], 'saved', ARGV[4])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])`)

// Save replaces the phone's login code.
func (r *LoginCodes) Save(ctx context.Context, phone model.Phone, code string, guesses int, life time.Duration) error {
	return sayIfDown(saveCodeScript.Run(ctx, r.redis.Client(), []string{codeKey(phone)}, code, guesses, life.Milliseconds(), rand.Text()).Err())
}

// Has reports whether the phone has a code that is not used up.
func (r *LoginCodes) Has(ctx context.Context, phone model.Phone) (bool, error) {
	fields, err := r.redis.Client().HMGet(ctx, codeKey(phone), "code", "used").Result()
	return err == nil && fields[0] != nil && fields[1] == nil, sayIfDown(err)
}

var dropCodeScript = redis.NewScript(`
if redis.call('HGET', KEYS[1], 'code') == ARGV[1] then redis.call('DEL', KEYS[1]) end
return 1`)

// Drop removes a login code, as best it can. A newer code of the phone stays.
func (r *LoginCodes) Drop(ctx context.Context, phone model.Phone, code string) {
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		return dropCodeScript.Run(ctx, r.redis.Client(), []string{codeKey(phone)}, code).Err()
	})
}

// Forget removes whatever code a phone has, as best it can.
func (r *LoginCodes) Forget(ctx context.Context, phone model.Phone) {
	r.redis.BestEffort(ctx, func(ctx context.Context) error { return r.redis.Client().Del(ctx, codeKey(phone)).Err() })
}

// Attempt is one request's try with a code. Its ID lets the scripts know a call that they have seen before.
type Attempt struct {
	phone    model.Phone
	code, id string
}

func NewAttempt(phone model.Phone, code string) Attempt { return Attempt{phone, code, rand.Text()} }

// CodeStep is what an attempt does with its code.
type CodeStep string

// The steps. In the first two, a wrong code costs one guess.
const (
	CheckCode   CodeStep = "check"   // says whether the code is right
	UseCode     CodeStep = "use"     // also uses it up
	RestoreCode CodeStep = "restore" // undoes the attempt's use, also one that has yet to arrive
)

// The script stores which attempt used the code, which ones guessed, and which ones gave it back.
// The same call again has the same answer, and costs nothing.
var codeStepScript = redis.NewScript(`
local step, typed, attempt = ARGV[1], ARGV[2], ARGV[3]
local code, used, restored = unpack(redis.call('HMGET', KEYS[1], 'code', 'used', 'restored:' .. attempt))
if not code or restored then return 0 end
if step == 'restore' then
  redis.call('HSET', KEYS[1], 'restored:' .. attempt, 1)
  if used == attempt then redis.call('HDEL', KEYS[1], 'used') end
  return 1
end
if used then return used == attempt and 1 or 0 end
if code == typed then
  if step == 'use' then redis.call('HSET', KEYS[1], 'used', attempt) end
  return 1
end
if redis.call('HSETNX', KEYS[1], 'guess:' .. attempt, 1) == 0 then return 0 end
if redis.call('HINCRBY', KEYS[1], 'guesses', -1) <= 0 then redis.call('DEL', KEYS[1]) end
return 0`)

// Run takes one step for all the attempts in one round trip. An attempt's result is model.ErrInvalidCode
// if its code is wrong, used up or gone.
func (r *LoginCodes) Run(ctx context.Context, step CodeStep, attempts []Attempt, results []error) {
	calls := make([]cache.Call, len(attempts))
	for i, a := range attempts {
		calls[i] = cache.Call{Keys: []string{codeKey(a.phone)}, Args: []any{string(step), a.code, a.id}}
	}
	for i, reply := range r.redis.RunAll(ctx, codeStepScript, calls) {
		right, err := reply.Bool()
		if err == nil && !right {
			err = model.ErrInvalidCode
		}
		results[i] = sayIfDown(err)
	}
}
