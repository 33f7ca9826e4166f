package cache

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startWithClock returns an embedded Redis whose time passes only through wait.
func startWithClock(t *testing.T) (e *Embedded, client *redis.Client, wait func(time.Duration)) {
	var now atomic.Int64
	e, err := startEmbedded(func() time.Time { return time.Unix(0, now.Load()) })
	require.NoError(t, err)
	t.Cleanup(e.Close)
	client = redis.NewClient(&redis.Options{Addr: e.Config.Addrs[0], Password: e.Config.Password})
	t.Cleanup(func() { _ = client.Close() })
	return e, client, func(d time.Duration) { now.Add(int64(d)) }
}

func TestEmbeddedKeysExpireOnTimeWithoutTheJob(t *testing.T) {
	_, client, wait := startWithClock(t)
	ctx := t.Context()
	require.NoError(t, client.Set(ctx, "plain", "a", time.Second).Err())
	require.NoError(t, client.Eval(ctx, `return redis.call('SET', KEYS[2], 'b', 'PX', 1000)`, []string{"other", "scripted"}).Err())

	wait(999 * time.Millisecond)
	assert.Equal(t, []any{"a", "b"}, client.MGet(ctx, "plain", "scripted").Val())
	assert.EqualValues(t, 1, client.Eval(ctx, `return redis.call('PTTL', KEYS[1])`, []string{"plain"}).Val())

	wait(time.Millisecond)
	assert.Equal(t, []any{nil, nil}, client.MGet(ctx, "plain", "scripted").Val())
}

func TestEmbeddedKeysLifeFollowsItsLastWrite(t *testing.T) {
	e, client, wait := startWithClock(t)
	ctx := t.Context()
	for _, key := range []string{"untouched", "counted", "not replaced", "renewed", "made lasting", "made anew"} {
		require.NoError(t, client.Set(ctx, key, 1, time.Minute).Err())
	}
	wait(30 * time.Second)
	client.Incr(ctx, "counted")
	client.SetNX(ctx, "not replaced", 2, time.Minute)
	client.Expire(ctx, "renewed", time.Minute)
	client.Set(ctx, "made lasting", 2, 0)
	client.Del(ctx, "missing", "made anew")
	client.Incr(ctx, "made anew")

	wait(30 * time.Second)
	require.NoError(t, e.ExpiryJob().Run(ctx))

	assert.ElementsMatch(t, []string{"renewed", "made lasting", "made anew"}, e.store.data.Keys())
	assert.Len(t, e.store.deadlines, 1)
}

func TestEmbeddedRedisRefusesStrangersAndMalformedCalls(t *testing.T) {
	e, client, _ := startWithClock(t)
	ctx := t.Context()
	stranger := redis.NewClient(&redis.Options{Addr: e.Config.Addrs[0]})
	defer stranger.Close()
	assert.ErrorContains(t, stranger.Get(ctx, "key").Err(), "NOAUTH")

	for _, call := range [][]any{{"GET"}, {"EVAL"}, {"EVAL", "return 1", -1}, {"EVAL", "return 1", 2, "key"}, {"MULTI"}} {
		assert.ErrorContains(t, client.Do(ctx, call...).Err(), "ERR", call)
	}
}
