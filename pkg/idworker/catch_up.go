package idworker

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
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

func (u *uncounted) note(d day) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.latest == nil {
		u.latest = map[day]time.Time{}
	}
	u.latest[d] = time.Now()
}

func (u *uncounted) days() []day {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Collect(maps.Keys(u.latest))
}

// settle forgets the day if all of its IDs were in the store when a count began.
func (u *uncounted) settle(d day, began time.Time) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if began.Sub(u.latest[d]) > storedWithin {
		delete(u.latest, d)
	}
}

// CatchUp adds the stored fallback IDs to Redis's counters, for the days on which this Worker has issued
// any and for those that hold the given times. Give the days of an outage in which another Worker may have ended.
//
// Call it every few seconds: it contacts no store unless there is such a day. Any number of Workers may do so.
func (w *Worker) CatchUp(ctx context.Context, prefix string, also ...time.Time) error {
	if w.opts.Fallback == nil || w.opts.Fallback.Recount == nil {
		return errors.New("idworker: CatchUp needs a Fallback with a Recount")
	}
	if err := checkPrefix(prefix); err != nil {
		return err
	}
	s := w.seriesOf(prefix)
	days := s.uncounted.days()
	for _, t := range also {
		if d := dayOf(t.Unix(), w.opts.Zone); !slices.Contains(days, d) {
			days = append(days, d)
		}
	}
	for _, d := range days {
		if err := w.catchUp(ctx, s, d); err != nil {
			return fmt.Errorf("idworker: catch %q up: %w", d.counterKey(prefix), err)
		}
	}
	return nil
}

func (w *Worker) catchUp(ctx context.Context, s *series, d day) error {
	began := time.Now()
	if used, err := w.opts.Fallback.wasUsed(ctx, d.counterKey(s.prefix)); !used {
		return err
	}
	// Opening a day closes the one before it, which only Redis's clock may decide.
	now, err := w.run(ctx, timeScript, d.keys(s.prefix))
	if err != nil || now < d.from {
		return err
	}
	caughtUp, err := w.restart(ctx, loss{prefix: s.prefix, day: d})
	if err != nil {
		return err
	}
	if !caughtUp {
		return fmt.Errorf("recount: %w", context.DeadlineExceeded)
	}
	s.uncounted.settle(d, began)
	return nil
}
