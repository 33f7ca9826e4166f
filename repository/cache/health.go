package cache

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const (
	// failedProbesToLeave keeps a pause of an idle process from passing for an outage. One failed
	// call is enough, since go-redis has tried it several times, and its request cannot wait for a second.
	failedProbesToLeave = 2
	// Redis must answer every probe for minTrial before it is used again. Each relapse, which
	// may hold requests up for callTimeout, doubles that.
	minTrial, maxTrial = time.Second, 8 * time.Second
	// relapseWithin is how soon after its return an outage counts as the same trouble.
	relapseWithin = 30 * time.Second
)

// health decides whether this instance uses Redis.
type health struct {
	down    atomic.Bool
	now     func() time.Time
	log     *slog.Logger
	outages prometheus.Counter

	mu           sync.Mutex
	since        time.Time // of the last change
	trial        time.Duration
	goodSince    time.Time // the first of the latest run of good probes, or zero
	failedProbes int       // in a row
}

func newHealth(now func() time.Time, log *slog.Logger, metrics prometheus.Registerer) *health {
	h, with := &health{now: now, log: log, since: now()}, promauto.With(metrics)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "voucherd_redis_up", Help: "1 while this instance uses Redis, and 0 while it does without."},
		func() float64 {
			if h.Up() {
				return 1
			}
			return 0
		})
	h.outages = with.NewCounter(prometheus.CounterOpts{Name: "voucherd_redis_outages_total", Help: "Times that this instance stopped using Redis."})
	return h
}

// Up reports whether calls are sent to Redis.
func (h *health) Up() bool { return !h.down.Load() }

func (h *health) markDown(cause error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.leave(cause)
}

// noteProbe takes a probe's result.
func (h *health) noteProbe(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil {
		h.log.Debug("Redis failed a probe", "err", err)
		h.goodSince = time.Time{}
		if h.failedProbes++; h.failedProbes >= failedProbesToLeave {
			h.leave(err)
		}
		return
	}
	now := h.now()
	if h.failedProbes = 0; h.goodSince.IsZero() {
		h.goodSince = now
	}
	if !h.Up() && now.Sub(h.goodSince) >= h.trial {
		h.log.Info("Redis is back, and in use again", "after", now.Sub(h.since).Round(time.Millisecond))
		h.since = now
		h.down.Store(false)
	}
}

// leave stops the use of Redis. h.mu is held.
func (h *health) leave(cause error) {
	if h.down.Swap(true) {
		return
	}
	now := h.now()
	if now.Sub(h.since) > relapseWithin {
		h.trial = 0
	}
	h.since, h.goodSince, h.trial = now, time.Time{}, min(max(2*h.trial, minTrial), maxTrial)
	h.outages.Inc()
	h.log.Warn("degraded: Redis is down, so selling goes on with SQL alone, and nobody can log in by code", "err", cause)
}
