package idworker

import (
	"context"
	"math"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

func TestCrowdGetsDistinctRisingIDs(t *testing.T) {
	const callers, each = 300, 100
	for name, c := range map[string]struct {
		workers int
		key     []byte
	}{"one worker": {1, nil}, "three workers with a key": {3, testKey}} {
		t.Run(name, func(t *testing.T) {
			client, prefix := sharedRedis(t)
			workers := make([]*Worker, c.workers)
			for i := range workers {
				workers[i] = newWorker(t, client, Options{Key: c.key})
			}
			ids := make([]int64, callers*each)
			var crowd errgroup.Group
			for caller := range callers {
				crowd.Go(func() (err error) {
					for i := 0; i < each && err == nil; i++ {
						ids[caller*each+i], err = workers[(caller+i)%c.workers].Next(t.Context(), prefix)
					}
					return err
				})
			}
			require.NoError(t, crowd.Wait())

			for own := range slices.Chunk(ids, each) {
				require.IsIncreasing(t, own)
			}
			slices.Sort(ids)
			assert.EqualValues(t, len(ids), countSince(t, workers[0], prefix, ids[0], ids[len(ids)-1]))
			assert.Equal(t, callers*each, len(slices.Compact(ids))) // assert.Len would print 30,000 IDs.
		})
	}
}

func TestWithoutAKeyAnIDIsSecondsAndCounter(t *testing.T) {
	server, client := ownRedis(t, noon.Add(-time.Minute))
	w := newWorker(t, client, Options{})
	next(t, w, "order")
	server.SetTime(noon)

	seconds := int64(noon.Sub(time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC)).Seconds())
	assert.Equal(t, []int64{seconds<<32 | 2, seconds<<32 | 3}, nextN(t, w, "order", 2))
	assert.EqualValues(t, 1, sequence(next(t, w, "refund")))
	server.CheckGet(t, "icr:order:2026:11:11", "3")
	assert.Zero(t, count(t, w, "order", midnight))
	for _, key := range server.Keys() {
		assert.Equal(t, 400*24*time.Hour, server.TTL(key), key)
	}
}

func TestKeyHidesTheCountAndAvoidsBareIDs(t *testing.T) {
	server, client := ownRedis(t, noon)
	w := newWorker(t, client, Options{Key: testKey})
	offsets := map[int64]bool{}
	for i := range int64(200) {
		server.SetTime(noon.Add(time.Duration(i+2) * time.Second))
		offset := sequence(next(t, w, "order")) - (i + 1)
		// hm-dianping's IDs hold a bare count, in seconds up to 8 hours ahead.
		require.GreaterOrEqual(t, offset, int64(1<<30))
		require.Less(t, offset, int64(1<<31))
		offsets[offset] = true
	}
	assert.Greater(t, len(offsets), 195, "each second has its own offset")
	assert.EqualValues(t, 200, count(t, w, "order", noon))

	at := position{second: noon.Unix(), run: "run"}
	assert.NotEqual(t, offset(testKey, "order", at), offset([]byte("another sixteen!"), "order", at))
	assert.NotEqual(t, offset(testKey, "order", at), offset(testKey, "refund", at))
}

func TestCounterOfHmDianpingIsContinued(t *testing.T) {
	server, client := ownRedis(t, noon)
	require.NoError(t, server.Set("icr:order:2026:11:11", "500"))
	id := next(t, newWorker(t, client, Options{Recount: recountOf(20)}), "order")
	assert.Equal(t, Floor(noon.Add(time.Second))|501, id)
}

func TestADrawIsOneRoundTrip(t *testing.T) {
	server, client := ownRedis(t, noon)
	w := newWorker(t, client, Options{Key: testKey})
	next(t, w, "order")
	var trips atomic.Int64
	client.AddHook(hook(func(ctx context.Context, cmd redis.Cmder, send redis.ProcessHook) error {
		trips.Add(1)
		return send(ctx, cmd)
	}))
	for i := range 5 {
		server.SetTime(noon.Add(time.Duration(i) * time.Hour))
		nextN(t, w, "order", 1000)
	}
	assert.EqualValues(t, 5, trips.Load())
}

func TestLostReplyLeavesOnlyAGap(t *testing.T) {
	server, _ := ownRedis(t, noon)
	var lose atomic.Bool
	client := redis.NewClient(&redis.Options{
		Addr: server.Addr(),
		Dialer: func(ctx context.Context, network, addr string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, network, addr)
			return lossyConn{conn, &lose}, err
		},
	})
	t.Cleanup(func() { _ = client.Close() })
	w := newWorker(t, client, Options{})
	first := next(t, w, "order")

	lose.Store(true)
	assert.Equal(t, []int64{first + 3, first + 4}, nextN(t, w, "order", 2))
	assert.Equal(t, first+5, next(t, w, "order"))
}

func TestEveryScriptMayRunTwice(t *testing.T) {
	client, prefix := sharedRedis(t)
	client.AddHook(hook(func(ctx context.Context, cmd redis.Cmder, send redis.ProcessHook) error {
		if strings.HasPrefix(cmd.Name(), "eval") {
			_ = send(ctx, cmd)
		}
		return send(ctx, cmd)
	}))
	w := newWorker(t, client, Options{Recount: recountOf(10)})
	first := next(t, w, prefix)
	assert.EqualValues(t, 12, sequence(first))
	assert.Greater(t, next(t, w, prefix), first)
}

func TestOddPrefixesWorkAndBracesAreRefused(t *testing.T) {
	client, prefix := sharedRedis(t)
	w := newWorker(t, client, Options{})
	for _, odd := range []string{":a:b:", " 订单 ", "*?[", "\x00\xff\r\n", `'"%s`} {
		assert.EqualValues(t, 1, sequence(next(t, w, prefix+odd)), "%q", odd)
	}
	for bad, why := range map[string]string{prefix + "{a": "brace", prefix + "}": "brace", "": "1 to 128", strings.Repeat(prefix, 5): "1 to 128"} {
		_, err := w.Next(t.Context(), bad)
		require.ErrorContains(t, err, why)
		_, err = w.Count(t.Context(), bad, noon)
		require.ErrorContains(t, err, why)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	server, client := ownRedis(t, noon)
	_, err := New(nil, Options{})
	require.ErrorContains(t, err, "nil")
	_, err = New(client, Options{Key: []byte{}})
	require.ErrorContains(t, err, "Key has 0 bytes")
	_, err = New(client, Options{Timeout: -1})
	require.ErrorContains(t, err, "Timeout")

	w := newWorker(t, client, Options{})
	for _, n := range []int{-1, maxN + 1} {
		_, err = w.NextN(t.Context(), "order", n)
		require.ErrorContains(t, err, "from 0 to 1000000")
	}
	nextN(t, w, "order", 0)
	assert.Empty(t, server.Keys())
}

func TestRedisErrorReachesTheCallerAndPasses(t *testing.T) {
	server, client := ownRedis(t, noon)
	w := newWorker(t, client, Options{})
	first := next(t, w, "order")

	server.SetError("ERR disk full")
	_, err := w.Next(t.Context(), "order")
	require.ErrorContains(t, err, "disk full")
	_, err = w.Count(t.Context(), "order", noon)
	require.ErrorContains(t, err, "disk full")

	server.SetError("")
	assert.Equal(t, first+1, next(t, w, "order"))
}

func TestFullCounterIsAnErrorNotAWrap(t *testing.T) {
	for limit, key := range map[int64][]byte{1<<32 - 1: nil, 1 << 31: testKey} {
		client, prefix := sharedRedis(t)
		w := newWorker(t, client, Options{Key: key, Recount: recountOf(limit - 2)})
		first := next(t, w, prefix)

		_, err := w.NextN(t.Context(), prefix, 2)
		require.ErrorIs(t, err, ErrOverflow)
		last := next(t, w, prefix)
		assert.Greater(t, last, first)
		assert.GreaterOrEqual(t, sequence(last), limit)
		_, err = w.Next(t.Context(), prefix)
		require.ErrorIs(t, err, ErrOverflow)
		assert.Equal(t, limit, count(t, w, prefix, Time(last)))
	}
}

func TestTimeThatDoesNotFitIsAnErrorNotAWrap(t *testing.T) {
	start, end := time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2090, 1, 19, 3, 14, 7, 0, time.UTC)
	server, client := ownRedis(t, noon)
	w := newWorker(t, client, Options{Key: testKey, Recount: recountOf(0), Zone: time.FixedZone("", 8*3600)})
	for _, edge := range []struct{ outside, inside time.Time }{{start.Add(-time.Second), start}, {end.Add(time.Second), end}} {
		server.SetTime(edge.outside)
		_, err := w.Next(t.Context(), "order")
		require.ErrorIs(t, err, ErrOverflow)

		server.SetTime(edge.inside)
		id := next(t, w, "order")
		assert.Positive(t, id)
		assert.Equal(t, edge.inside, Time(id))
	}
}

func TestFloorIsTheFirstIDOfItsSecond(t *testing.T) {
	assert.Equal(t, noon, Time(Floor(noon.Add(999*time.Millisecond))))
	assert.Equal(t, noon.Add(-time.Second), Time(Floor(noon)-1))
	assert.Zero(t, Floor(time.Time{}))
	assert.EqualValues(t, int64(math.MaxInt32)<<32, Floor(noon.AddDate(500, 0, 0)))
}
