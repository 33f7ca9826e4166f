package idworker

import (
	"context"
	"crypto/rand"
	"io"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

var (
	testKey  = []byte("0123456789abcdef")
	noon     = time.Date(2026, 11, 11, 12, 0, 0, 0, time.UTC)
	midnight = time.Date(2026, 11, 12, 0, 0, 0, 0, time.UTC)
)

// sharedRedis connects to the real Redis of the test stack, or to an embedded
// one. Other suites share the real one, so the caller keeps to the prefix.
func sharedRedis(tb testing.TB) (client redis.UniversalClient, prefix string) {
	tb.Helper()
	opts := &redis.UniversalOptions{ContextTimeoutEnabled: true}
	if os.Getenv("VOUCHERD_TEST_STACK") == "" {
		opts.Addrs = []string{miniredis.RunT(tb).Addr()}
	} else {
		addrs := os.Getenv("VOUCHERD_REDIS_ADDRS")
		require.NotEmpty(tb, addrs, "VOUCHERD_TEST_STACK needs VOUCHERD_REDIS_ADDRS")
		opts.Addrs = strings.Split(addrs, ",")
		opts.Password = os.Getenv("VOUCHERD_REDIS_PASSWORD")
		opts.MasterName = os.Getenv("VOUCHERD_REDIS_MASTER_NAME")
		opts.IsClusterMode = os.Getenv("VOUCHERD_REDIS_CLUSTER") == "true"
	}
	client = redis.NewUniversalClient(opts)
	tb.Cleanup(func() { _ = client.Close() })
	return client, "test-" + rand.Text()
}

// ownRedis starts an embedded Redis whose clock stands at now.
func ownRedis(tb testing.TB, now time.Time) (*miniredis.Miniredis, *redis.Client) {
	tb.Helper()
	server := miniredis.RunT(tb)
	server.SetTime(now)
	client := redis.NewClient(&redis.Options{Addr: server.Addr(), ContextTimeoutEnabled: true})
	tb.Cleanup(func() { _ = client.Close() })
	return server, client
}

func newWorker(t require.TestingT, client redis.UniversalClient, opts Options) *Worker {
	// These tests are not about speed, and may share a busy machine.
	if opts.Timeout == 0 {
		opts.Timeout = time.Minute
	}
	w, err := New(client, opts)
	require.NoError(t, err)
	return w
}

func next(t require.TestingT, w *Worker, prefix string) int64 {
	id, err := w.Next(context.Background(), prefix)
	require.NoError(t, err)
	return id
}

func nextN(t require.TestingT, w *Worker, prefix string, n int) []int64 {
	ids, err := w.NextN(context.Background(), prefix, n)
	require.NoError(t, err)
	require.Len(t, ids, n)
	return ids
}

func count(t require.TestingT, w *Worker, prefix string, day time.Time) int64 {
	n, err := w.Count(context.Background(), prefix, day)
	require.NoError(t, err)
	return n
}

// countSince adds up the counters from first's day to last's, because a test on
// the real clock may run across midnight.
func countSince(t require.TestingT, w *Worker, prefix string, first, last int64) int64 {
	n := count(t, w, prefix, Time(first))
	if Time(first).Day() != Time(last).Day() {
		n += count(t, w, prefix, Time(last))
	}
	return n
}

func sequence(id int64) int64 { return id & (1<<32 - 1) }

func recountOf(n int64) func(context.Context, string, time.Time, time.Time) (int64, error) {
	return func(context.Context, string, time.Time, time.Time) (int64, error) { return n, nil }
}

// snapshot returns a function that puts the server's data back as it is now.
func snapshot(t require.TestingT, server *miniredis.Miniredis) (restore func()) {
	counters, marks := map[string]string{}, map[string][]string{}
	for _, key := range server.Keys() {
		if value, err := server.Get(key); err == nil {
			counters[key] = value
			continue
		}
		fields, err := server.HKeys(key)
		require.NoError(t, err)
		for _, field := range fields {
			marks[key] = append(marks[key], field, server.HGet(key, field))
		}
	}
	return func() {
		server.FlushAll()
		for key, value := range counters {
			require.NoError(t, server.Set(key, value))
		}
		for key, fields := range marks {
			server.HSet(key, fields...)
		}
	}
}

// hook wraps each command that a client sends.
type hook func(ctx context.Context, cmd redis.Cmder, send redis.ProcessHook) error

func (hook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (hook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (h hook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error { return h(ctx, cmd, next) }
}

// lossyConn reads and drops one reply, then breaks, when lose is set.
type lossyConn struct {
	net.Conn
	lose *atomic.Bool
}

func (c lossyConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if c.lose.Swap(false) {
		_ = c.Close()
		return 0, io.EOF
	}
	return n, err
}
