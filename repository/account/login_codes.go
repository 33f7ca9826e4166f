package account

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/cache"
)

// LoginCodes is the codes that were sent by SMS. They live only in Redis.
type LoginCodes struct{ redis *cache.Redis }

func NewLoginCodes(r *cache.Redis) *LoginCodes { return &LoginCodes{r} }

func codeKey(phone model.Phone) string { return "login:code:" + string(phone) }

// go-redis may send any of these scripts twice. A second save must not renew the code's guesses, or undo its use.
var saveCodeScript = redis.NewScript(`
if redis.call('HGET', KEYS[1], 'saved') == ARGV[4] then return 1 end
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], 'code', ARGV[1], 'guesses', ARGV[2], 'saved', ARGV[4])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])`)

// Save replaces the phone's login code.
func (r *LoginCodes) Save(ctx context.Context, phone model.Phone, code string, guesses int, life time.Duration) error {
	return saveCodeScript.Run(ctx, r.redis.Client(), []string{codeKey(phone)}, code, guesses, life.Milliseconds(), rand.Text()).Err()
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

// The script stores which call used the code, and which ones guessed. The same call again has the same answer, and costs nothing.
var useCodeScript = redis.NewScript(`
local code, used = unpack(redis.call('HMGET', KEYS[1], 'code', 'used'))
if not code then return 0 end
if used then return used == ARGV[2] and 1 or 0 end
if code == ARGV[1] then
  redis.call('HSET', KEYS[1], 'used', ARGV[2])
  return 1
end
if redis.call('HSETNX', KEYS[1], 'guess:' .. ARGV[2], 1) == 0 then return 0 end
if redis.call('HINCRBY', KEYS[1], 'guesses', -1) <= 0 then redis.call('DEL', KEYS[1]) end
return 0`)

// Use reports whether code is the phone's, and uses up the code or one guess.
func (r *LoginCodes) Use(ctx context.Context, phone model.Phone, code string) (bool, error) {
	return useCodeScript.Run(ctx, r.redis.Client(), []string{codeKey(phone)}, code, rand.Text()).Bool()
}
