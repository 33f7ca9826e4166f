package idworker

import (
	"context"
	"fmt"
	"time"
)

// maxDayGuesses is ample: a wrong guess is answered with the right second, and
// only a closed day or a Cluster node with another clock adds a further step.
const maxDayGuesses = 8

// maxLead is how many seconds ahead of its own clock Redis follows a Worker's fallback IDs.
// A host whose clock is far out must not take every Worker's IDs with it.
const maxLead = 60

// position is where a counter stood after an increment.
type position struct {
	second, counter int64
	run             string
}

// increment adds n to the counter, in a second that is gap or more after that of the Worker's last ID.
// A script's keys must be named beforehand, so it guesses the day and lets Redis correct it.
func (w *Worker) increment(ctx context.Context, s *series, n, gap int64) (position, error) {
	floor := s.last.second + gap
	// Checked first: a restart that ends during the increment must not start another.
	if s.restart != nil && s.restart.ended() {
		s.restart = nil
	}
	for range maxDayGuesses {
		outcome, at, err := w.runIncrement(ctx, s, n, floor, s.second+gap)
		switch {
		case err != nil:
			return at, fmt.Errorf("idworker: increment %q: %w", s.guess.counterKey(s.prefix), err)
		case outcome == incremented:
			s.last, s.lastDay = at, s.guess
			return at, nil
		case outcome == full:
			return at, fmt.Errorf("%w: counter %q is at %d of %d, and %d more are wanted",
				ErrOverflow, s.guess.counterKey(s.prefix), at.counter, w.maxCounter, n)
		case outcome == lost:
			if s.restart == nil {
				s.restart = w.startRestart(s.lossAt(at))
			}
			return at, s.restart
		case outcome != wrongDay:
			return at, fmt.Errorf("idworker: unexpected outcome %q from Redis", outcome)
		case at.second < firstSecond || at.second > lastSecond:
			return at, fmt.Errorf("%w: Redis's time is %s", ErrOverflow, time.Unix(at.second, 0).UTC().Format(time.RFC3339))
		case at.second >= s.guess.to:
			// The later day may live on a node whose clock is still before midnight.
			floor = at.second
		}
		s.guess = dayOf(at.second, w.opts.Zone)
	}
	return position{}, fmt.Errorf("idworker: Redis named %d different days for %q; check its clocks", maxDayGuesses, s.prefix)
}

func (w *Worker) runIncrement(ctx context.Context, s *series, n, floor, wish int64) (string, position, error) {
	d, last := s.guess, s.lastOf(s.guess)
	reply, err := incrementScript.Run(ctx, w.client, d.keys(s.prefix),
		n, w.maxCounter, max(d.from, firstSecond), min(d.to, lastSecond+1),
		floor, last.second, last.counter, last.run, wish, maxLead).Slice()
	if err != nil {
		return "", position{}, err
	}
	if len(reply) == 4 {
		outcome, ok0 := reply[0].(string)
		second, ok1 := reply[1].(int64)
		counter, ok2 := reply[2].(int64)
		run, ok3 := reply[3].(string)
		if ok0 && ok1 && ok2 && ok3 {
			return outcome, position{second: second, counter: counter, run: run}, nil
		}
	}
	return "", position{}, fmt.Errorf("unexpected reply %v", reply)
}
