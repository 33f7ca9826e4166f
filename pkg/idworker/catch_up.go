package idworker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"
)

// storedWithin is how long after its issue an ID may still be on its way into the store.
const storedWithin = 5 * time.Second

// uncounted is the days whose counters may lack fallback IDs, with the time of each one's latest.
type uncounted struct {
	mu     sync.Mutex
	latest map[day]time.Time
}

// newUncounted has today and yesterday, since a Worker that ended during an outage has left its IDs uncounted.
func newUncounted(today day, zone *time.Location) *uncounted {
	return &uncounted{latest: map[day]time.Time{today: {}, dayOf(today.from-1, zone): {}}}
}

func (u *uncounted) note(d day) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.latest[d] = time.Now()
}

func (u *uncounted) days() map[day]time.Time {
	u.mu.Lock()
	defer u.mu.Unlock()
	return maps.Clone(u.latest)
}

// settle forgets the day if all of its IDs were in the store when a count began.
func (u *uncounted) settle(d day, began time.Time) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if began.Sub(u.latest[d]) > storedWithin {
		delete(u.latest, d)
	}
}

// CatchUp adds the stored fallback IDs to Redis's counters. Call it every few seconds: it contacts no
// store unless the Worker is new or has used the fallback. However many Workers do so, each ID counts once.
func (w *Worker) CatchUp(ctx context.Context, prefix string) error {
	if w.opts.Fallback == nil || w.opts.Fallback.Recount == nil {
		return errors.New("idworker: CatchUp needs a Fallback with a Recount")
	}
	if err := checkPrefix(prefix); err != nil {
		return err
	}
	s := w.seriesOf(prefix)
	for d := range s.uncounted.days() {
		began := time.Now()
		done, err := w.catchUp(ctx, prefix, d)
		if err != nil {
			return fmt.Errorf("idworker: catch %q up: %w", d.counterKey(prefix), err)
		}
		if done {
			s.uncounted.settle(d, began)
		}
	}
	return nil
}

func (w *Worker) catchUp(ctx context.Context, prefix string, d day) (done bool, err error) {
	if used, err := w.opts.Fallback.wasUsed(ctx, d.counterKey(prefix)); !used {
		return err == nil, err
	}
	// Opening a day closes the one before it, which only Redis's clock may decide.
	now, err := w.run(ctx, timeScript, d.keys(prefix))
	if err != nil || now < d.from {
		return false, err
	}
	return true, w.restart(ctx, loss{prefix: prefix, day: d})
}
