package cache

import (
	"context"
	"time"
)

// A best-effort update gets the time that its request has left, within these bounds.
const minUpdateWait, maxUpdateWait = 40 * time.Millisecond, 250 * time.Millisecond

// BestEffort runs an update whose failure must not fail the request, usually because SQL already
// has the change. A failure is counted and logged, and the stale key expires by itself.
func (r *Redis) BestEffort(ctx context.Context, update func(context.Context) error) {
	if !r.Up() {
		r.missedUpdates.Inc()
		return
	}
	wait := maxUpdateWait
	if deadline, ok := ctx.Deadline(); ok {
		wait = max(minUpdateWait, min(wait, time.Until(deadline)))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wait)
	defer cancel()
	if err := update(ctx); err != nil {
		r.missedUpdates.Inc()
		r.log.Debug("Redis missed a change", "err", err)
	}
}
