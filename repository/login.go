package repository

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/model"
)

func codeKey(phone model.Phone) string { return "login:code:" + string(phone) }

var saveCodeScript = redis.NewScript(`
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[1], 'code', ARGV[1], 'guesses', ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])`)

// SaveCode replaces the phone's login code.
func (r *Redis) SaveCode(ctx context.Context, phone model.Phone, code string, guesses int, life time.Duration) error {
	return saveCodeScript.Run(ctx, r.client, []string{codeKey(phone)}, code, guesses, life.Milliseconds()).Err()
}

// DropCode removes the phone's login code.
func (r *Redis) DropCode(ctx context.Context, phone model.Phone) error {
	return r.client.Del(ctx, codeKey(phone)).Err()
}

// The attempt that used a code is kept, so that a replay of it succeeds again.
var useCodeScript = redis.NewScript(`
local code, used = unpack(redis.call('HMGET', KEYS[1], 'code', 'used'))
if not code then return 0 end
if used then return used == ARGV[2] and 1 or 0 end
if code == ARGV[1] then
  redis.call('HSET', KEYS[1], 'used', ARGV[2])
  return 1
end
if redis.call('HINCRBY', KEYS[1], 'guesses', -1) <= 0 then redis.call('DEL', KEYS[1]) end
return 0`)

// UseCode reports whether code is the phone's, and uses up the code or one guess.
func (r *Redis) UseCode(ctx context.Context, phone model.Phone, code string) (bool, error) {
	return useCodeScript.Run(ctx, r.client, []string{codeKey(phone)}, code, rand.Text()).Bool()
}
