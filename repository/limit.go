package repository

import (
	"context"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// Limit allows Max uses in each Window, which starts at the first use.
type Limit struct {
	Name   string
	Max    int
	Window time.Duration
}

func (l Limit) key(subject string) string { return "limit:" + l.Name + ":" + subject }

var takeScript = redis.NewScript(`
if tonumber(redis.call('GET', KEYS[1]) or '0') >= tonumber(ARGV[1]) then return 0 end
if redis.call('INCR', KEYS[1]) == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
return 1`)

// Take counts one use by subject, unless the limit has been reached.
func (r *Redis) Take(ctx context.Context, l Limit, subject string) (allowed bool, err error) {
	return takeScript.Run(ctx, r.client, []string{l.key(subject)}, l.Max, l.Window.Milliseconds()).Bool()
}

var giveBackScript = redis.NewScript(`
if redis.call('DECR', KEYS[1]) <= 0 then redis.call('DEL', KEYS[1]) end
return 1`)

// GiveBack undoes one Take.
func (r *Redis) GiveBack(ctx context.Context, l Limit, subject string) error {
	return giveBackScript.Run(ctx, r.client, []string{l.key(subject)}).Err()
}

// Within reports whether subject is still under the limit, without counting a use.
func (r *Redis) Within(ctx context.Context, l Limit, subject string) (bool, error) {
	used, err := r.client.Get(ctx, l.key(subject)).Int()
	if errors.Is(err, redis.Nil) {
		return true, nil
	}
	return used < l.Max, err
}
