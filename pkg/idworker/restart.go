package idworker

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

// loss describes a counter that was found missing or set back. A new day's
// counter is missing too, and starts the same way.
type loss struct {
	prefix  string
	day     day
	seen    position // what Redis said
	counted int64    // the highest count that this Worker reached that day
	lastDay day      // the day of this Worker's last increment, if any
}

func (s *series) lossAt(seen position) loss {
	return loss{prefix: s.prefix, day: s.guess, seen: seen, counted: s.lastOf(s.guess).counter, lastDay: s.lastDay}
}

// restartError is a restart under way. It fails a batch, and tells the batch's
// callers when to try again.
type restartError struct {
	done chan struct{}
	err  error
	// overdue is when callers stop waiting and use the fallback. It is zero if there is none.
	overdue time.Time
}

func (*restartError) Error() string { return "idworker: the counter is restarting" }

func (r *restartError) ended() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// stall returns why callers should wait no longer: the restart has failed, or is overdue.
func (r *restartError) stall() error {
	switch {
	case r.ended():
		return r.err
	case time.Now().Before(r.overdue):
		return nil
	}
	return r
}

// wait returns nil when another batch is worth trying.
func (r *restartError) wait(ctx context.Context) error {
	var overdue <-chan time.Time
	if !r.overdue.IsZero() {
		overdue = time.After(time.Until(r.overdue))
	}
	select {
	case <-overdue:
		return nil
	case <-r.done:
		if overdue != nil {
			return nil
		}
		return r.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// startRestart runs under no caller's deadline. Otherwise a slow Recount would
// be cut short and begun again by every caller, and never finish.
func (w *Worker) startRestart(l loss) *restartError {
	r := &restartError{done: make(chan struct{})}
	if w.opts.Fallback != nil {
		r.overdue = time.Now().Add(w.opts.Timeout)
	}
	go func() {
		defer close(r.done)
		_, r.err = w.restart(context.Background(), l)
	}()
	return r
}

// restart opens the day's counter if it is lost, and brings it up to what is stored. It reports whether the fallback's IDs were counted.
func (w *Worker) restart(ctx context.Context, l loss) (caughtUp bool, err error) {
	var fallbacks int64
	if f := w.opts.Fallback; f != nil {
		// First, so that an ID that is stored between the two counts is counted twice, rather than never.
		if fallbacks, caughtUp, err = w.recount(ctx, f.Recount, l); err != nil {
			return false, err
		}
	}
	stored, known, err := w.recount(ctx, w.opts.Recount, l)
	if err != nil {
		return false, err
	}
	return caughtUp, w.open(ctx, l, max(stored, fallbacks), fallbacks, known)
}

// open is Redis's part of a restart. known says that stored is all there is.
func (w *Worker) open(ctx context.Context, l loss, stored, fallbacks int64, known bool) error {
	// Earlier days close before this one opens, so none can issue after it has.
	yesterday := dayOf(l.day.from-1, w.opts.Zone)
	if l.lastDay != (day{}) && l.lastDay.to < yesterday.to {
		if _, err := w.run(ctx, closeScript, l.lastDay.keys(l.prefix), l.day.from, keyLifetime); err != nil {
			return err
		}
	}
	intact, err := w.run(ctx, closeScript, yesterday.keys(l.prefix), l.day.from, keyLifetime)
	if err != nil {
		return err
	}
	// A day that nobody has used may start in the true second. With a key, an
	// empty store is proof enough: the new run's offset avoids any IDs in flight.
	count := max(stored, l.counted)
	unused := count == 0 && (intact == 1 || known && w.opts.Key != nil)
	_, err = w.run(ctx, openScript, l.day.keys(l.prefix), count, l.seen.second, unused, l.seen.run, rand.Text(), keyLifetime, fallbacks)
	return err
}

type recountFunc = func(ctx context.Context, prefix string, from, to time.Time) (int64, error)

// recount asks a Recount. known is false if there is none, or if it ran
// out of time: that costs the day's count, but not uniqueness.
func (w *Worker) recount(ctx context.Context, count recountFunc, l loss) (stored int64, known bool, err error) {
	if count == nil {
		return 0, false, nil
	}
	// No caller's stack is above this goroutine, so a panic would end the process.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("recount: panic: %v", p)
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, w.recountLimit)
	defer cancel()
	stored, err = count(ctx, l.prefix, time.Unix(l.day.from, 0).In(w.opts.Zone), time.Unix(l.day.to, 0).In(w.opts.Zone))
	switch {
	case err != nil && ctx.Err() != nil:
		return 0, false, nil // IDs matter more than the count.
	case err != nil:
		return 0, false, fmt.Errorf("recount: %w", err)
	case stored < 0:
		return 0, false, fmt.Errorf("recount: %d is negative", stored)
	}
	return stored, true, nil
}

func (w *Worker) run(ctx context.Context, script *redis.Script, keys []string, args ...any) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, w.opts.Timeout)
	defer cancel()
	return script.Run(ctx, w.client, keys, args...).Int64()
}
