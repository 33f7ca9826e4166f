package order

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/repository/notice"
)

// catchUpEvery bounds how often a day's orders are counted after an outage.
const catchUpEvery = 2 * time.Second

// reportFallback counts the IDs that come from SQL. An outage has a log line of its own; any other cause gets one a minute.
func reportFallback(log *slog.Logger, metrics prometheus.Registerer) func(prefix string, n int64, cause error) {
	issued := promauto.With(metrics).NewCounter(prometheus.CounterOpts{
		Name: "voucherd_fallback_ids_total", Help: "Order IDs that came from SQL, since Redis gave none.",
	})
	var logged time.Time // the worker runs one batch at a time
	return func(_ string, n int64, cause error) {
		issued.Add(float64(n))
		if !isSilence(cause) && time.Since(logged) > time.Minute {
			logged = time.Now()
			log.Warn("the ID counter in Redis gives no order IDs, so they come from SQL", "err", cause)
		}
	}
}

// CatchUpJob adds an outage's orders to the day's counter, once Redis is back. When the outage is over everywhere,
// each instance counts today and yesterday once more, since those that sold in it may be gone.
func (r *IDs) CatchUpJob(redis *cache.Redis, notices *notice.Board, clock model.Clock) periodic.Job {
	var counted int64 // the number of that outage's notice
	return periodic.Job{Name: "catch_up_ids", Every: catchUpEvery, Run: func(ctx context.Context) error {
		if !redis.Up() {
			return nil
		}
		outage := notices.Outage()
		if outage.Ongoing || outage.Number == counted {
			return r.worker.CatchUp(ctx, idPrefix)
		}
		err := r.worker.CatchUp(ctx, idPrefix, clock(), clock().Add(-24*time.Hour))
		if err == nil {
			counted = outage.Number
		}
		return err
	}}
}
