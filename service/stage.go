package service

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/pkg/batch"
)

// stageLimits bound every batched stage.
var stageLimits = batch.Limits{
	// Keeps one INSERT far below max_allowed_packet, and bounds how long a stock row stays locked.
	Batch: 512,
	// About what a lane clears before its last caller would give up.
	Lane: 4096,
	// Room for other sales beside a few stalled ones.
	Total: 16384,
	// Leaves part of a buyer's 1.5 s for settling a failed COMMIT.
	Timeout: time.Second,
}

// only is the key of a stage that has one lane.
type only struct{}

// newStage returns a measured batcher that Services.Close drains.
func newStage[K comparable, I, O any](c *core, name string, run batch.Func[K, I, O]) *batch.Batcher[K, I, O] {
	size, seconds := c.metrics.batchSize.WithLabelValues(name), c.metrics.batchSeconds.WithLabelValues(name)
	failures := c.metrics.batchFailures.WithLabelValues(name)
	b := batch.New(stageLimits, func(ctx context.Context, key K, in []I, out []O) error {
		start := time.Now()
		err := run(ctx, key, in, out)
		size.Observe(float64(len(in)))
		seconds.Observe(time.Since(start).Seconds())
		if err != nil {
			failures.Inc()
		}
		return err
	})
	c.batchers = append(c.batchers, b)
	return b
}
