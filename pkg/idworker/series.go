package idworker

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"
)

// series is what a Worker remembers of one prefix. Batches of a prefix run one
// at a time, so only the last three fields are shared.
type series struct {
	prefix      string
	second      int64 // of the last ID, from either source
	guess       day
	last        position
	lastDay     day
	restart     *restartError
	timedOut    error // why Redis is left alone until restUntil
	restUntil   time.Time
	fallbackDay day

	skip      atomic.Bool
	reserve   reserve
	uncounted uncounted
}

// lastOf returns the last increment if it was made on d.
func (s *series) lastOf(d day) position {
	if s.lastDay != d {
		return position{}
	}
	return s.last
}

func (w *Worker) knownSeries(prefix string) (*series, bool) {
	found, _ := w.series.Load(prefix)
	s, ok := found.(*series)
	return s, ok
}

func (w *Worker) seriesOf(prefix string) *series {
	if s, ok := w.knownSeries(prefix); ok {
		return s
	}
	today := dayOf(w.now().Unix(), w.opts.Zone)
	s, _ := w.series.LoadOrStore(prefix, &series{prefix: prefix, guess: today, reserve: reserve{filling: make(chan struct{}, 1)}})
	return s.(*series)
}

// issueBatch serves all waiting callers with one range of IDs, and gives each its first.
func (w *Worker) issueBatch(ctx context.Context, prefix string, counts []int, firsts []int64) error {
	var total, gap int64
	for _, n := range counts {
		total += int64(n)
	}
	s := w.seriesOf(prefix)
	if s.skip.Swap(false) {
		gap = 1
	}
	next, err := w.issue(ctx, s, total, gap)
	if err != nil {
		if gap > 0 {
			s.skip.Store(true)
		}
		return err
	}
	for i, n := range counts {
		firsts[i] = next
		next += int64(n)
	}
	s.second = Time(firsts[0]).Unix()
	return nil
}

// issue returns the first of n consecutive IDs, from Redis or else from the fallback.
func (w *Worker) issue(ctx context.Context, s *series, n, gap int64) (int64, error) {
	var stalled error
	if s.restart != nil {
		stalled = s.restart.stall()
	}
	at, err := w.incrementOrRest(ctx, s, n, gap)
	switch {
	case err == nil:
		return compose(at.second, offset(w.opts.Key, s.prefix, at)+at.counter-n+1), nil
	case w.opts.Fallback == nil, errors.Is(err, ErrOverflow), errors.As(err, new(*restartError)) && stalled == nil:
		return 0, err
	}
	first, failed := w.issueFallback(s, n, s.second+gap)
	if used := w.opts.Fallback.Used; used != nil && failed == nil {
		used(s.prefix, n, cmp.Or(stalled, err))
	}
	return first, failed
}

// incrementOrRest leaves a silent Redis alone for one Timeout, if there is a fallback. So a
// caller who asks again after ErrNoBlock does not wait twice, and those queued behind do not wait at all.
func (w *Worker) incrementOrRest(ctx context.Context, s *series, n, gap int64) (position, error) {
	if time.Now().Before(s.restUntil) {
		return position{}, s.timedOut
	}
	at, err := w.increment(ctx, s, n, gap)
	// The socket's deadline can fire before the context's.
	if deadline, _ := ctx.Deadline(); err != nil && w.opts.Fallback != nil && !time.Now().Before(deadline) {
		s.timedOut, s.restUntil = err, time.Now().Add(w.opts.Timeout)
	}
	return at, err
}
