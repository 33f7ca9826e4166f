package idworker

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

// BenchmarkCrowd compares a Worker with one INCR for each ID, in turns, so that
// both meet the same machine. An iteration is 300 goroutines × 100 IDs of each.
func BenchmarkCrowd(b *testing.B) {
	if os.Getenv("VOUCHERD_TEST_STACK") == "" {
		b.Skip("needs a real Redis: set VOUCHERD_TEST_STACK and VOUCHERD_REDIS_ADDRS")
	}
	const callers, each = 300, 100
	client, prefix := sharedRedis(b)
	ctx := b.Context()
	w := newWorker(b, client, Options{Key: testKey})
	next(b, w, prefix)
	defer client.Del(ctx, prefix)

	crowd := func(draw func(context.Context) error) time.Duration {
		start := time.Now()
		var group errgroup.Group
		for range callers {
			group.Go(func() (err error) {
				// Each caller has a context of its own, as each request does.
				ctx, cancel := context.WithCancel(ctx)
				defer cancel()
				for i := 0; i < each && err == nil; i++ {
					err = draw(ctx)
				}
				return err
			})
		}
		require.NoError(b, group.Wait())
		return time.Since(start)
	}
	var plain, shared time.Duration
	for b.Loop() {
		plain += crowd(func(ctx context.Context) error { return client.Incr(ctx, prefix).Err() })
		shared += crowd(func(ctx context.Context) error {
			_, err := w.Next(ctx, prefix)
			return err
		})
	}
	ids := float64(b.N * callers * each)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ids/plain.Seconds(), "incr-ids/s")
	b.ReportMetric(ids/shared.Seconds(), "worker-ids/s")
	b.ReportMetric(plain.Seconds()/shared.Seconds(), "times-faster")
}
