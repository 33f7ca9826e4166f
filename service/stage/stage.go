// Package stage makes the batched steps of requests. All have the same limits and metrics, and are drained together.
package stage

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/semaphore"

	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
)

// limits bound every batched stage.
var limits = batch.Limits{
	// Keeps one INSERT far below max_allowed_packet, and bounds how long a stock row stays locked.
	Batch: 512,
	// About what a lane clears before its last caller would give up.
	Lane: 4096,
	// Room for other sales beside a few stalled ones.
	Total: 16384,
	// Leaves part of a buyer's 1.5 s for finding out what a failed COMMIT did.
	Timeout: time.Second,
}

// lanesAtOnce keeps a stage that has a lane for each shop or sale from taking all SQL connections.
const lanesAtOnce = 4

// None is the key of a stage that has only one lane, or the item of one whose key says everything.
type None struct{}

// Set is all the stages of a server.
type Set struct {
	size, seconds *prometheus.HistogramVec
	failures      *prometheus.CounterVec
	batchers      []interface{ Close() }
	sharded       bool

	Precedence Precedence
}

// NewSet has no stages yet. sharded says that no transaction may span two shops.
func NewSet(metrics prometheus.Registerer, sharded bool) *Set {
	with, byStage := promauto.With(metrics), []string{"stage"}
	return &Set{
		sharded: sharded,
		size: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "voucherd_batch_size", Help: "Items in a batch.", Buckets: prometheus.ExponentialBuckets(1, 2, 10),
		}, byStage),
		seconds: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "voucherd_batch_seconds", Help: "Time that a batch took.", Buckets: prometheus.ExponentialBuckets(0.00025, 4, 8),
		}, byStage),
		failures: with.NewCounterVec(prometheus.CounterOpts{Name: "voucherd_batch_failures_total", Help: "Batches that failed."}, byStage),
	}
}

// Close blocks until all queued work has run. Stages close in the order in which they were added.
func (s *Set) Close() {
	for _, b := range s.batchers {
		b.Close()
	}
}

// New adds a stage to the set. name is its label in the metrics.
func New[K comparable, I, O any](s *Set, name string, run batch.Func[K, I, O]) *batch.Batcher[K, I, O] {
	observe, running := s.observer(name), semaphore.NewWeighted(lanesAtOnce)
	if s.sharded {
		running = semaphore.NewWeighted(shardedBatches)
	}
	b := batch.New(limits, func(ctx context.Context, key K, in []I, out []O) error {
		start := time.Now()
		err := running.Acquire(ctx, 1)
		if err == nil {
			defer running.Release(1)
			err = run(ctx, key, in, out)
		}
		observe(start, len(in), err)
		return err
	})
	s.batchers = append(s.batchers, b)
	return b
}

// ByID answers a whole batch with one read, which keeps a scan of IDs that do not exist cheap. Those get T's zero value.
func ByID[T any](read func(context.Context, []int64) (map[int64]T, error)) batch.Func[None, int64, T] {
	return func(ctx context.Context, _ None, ids []int64, found []T) error {
		byID, err := read(ctx, seq.Distinct(ids))
		for i, id := range ids {
			found[i] = byID[id]
		}
		return err
	}
}

// Shared answers a whole batch with one read of its key. Nobody may change the answer.
func Shared[K comparable, T any](read func(context.Context, K) (T, error)) batch.Func[K, None, T] {
	return func(ctx context.Context, key K, _ []None, found []T) error {
		answer, err := read(ctx, key)
		for i := range found {
			found[i] = answer
		}
		return err
	}
}

func (s *Set) observer(name string) func(start time.Time, items int, err error) {
	size, seconds, failures := s.size.WithLabelValues(name), s.seconds.WithLabelValues(name), s.failures.WithLabelValues(name)
	return func(start time.Time, items int, err error) {
		size.Observe(float64(items))
		seconds.Observe(time.Since(start).Seconds())
		if err != nil {
			failures.Inc()
		}
	}
}
