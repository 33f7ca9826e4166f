package ratelimit

import (
	"context"
	"sync"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
)

const (
	// maxLocalQuotas is about 50 MiB, and more buyers than an instance serves in a purchase limit's minute.
	maxLocalQuotas = 500_000
	// sweepEvery is how often the windows that have ended are freed.
	sweepEvery = 10 * time.Second
)

// local counts in this instance's memory the uses that Redis could not.
type local struct {
	now func() time.Time

	mu      sync.Mutex
	windows map[string]window
}

type window struct {
	used int
	ends int64 // in Unix milliseconds
}

// current returns the quota's window, which may be a new one. l.mu is held.
func (l *local) current(q Quota) window {
	now := l.now()
	if w := l.windows[q.key]; w.ends > now.UnixMilli() {
		return w
	}
	return window{ends: now.Add(q.limit.Window).UnixMilli()}
}

// use returns the end of the window in which it counted. A full table refuses newcomers, since dropping a count would lift a limit.
func (l *local) use(q Quota) (ends int64, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	w := l.current(q)
	switch {
	case w.used >= q.limit.Max:
		return 0, q.limit.Refusal
	case w.used == 0 && len(l.windows) >= maxLocalQuotas:
		return 0, model.ErrBusy
	}
	l.windows[q.key] = window{w.used + 1, w.ends}
	return w.ends, nil
}

func (l *local) giveBack(q Quota, ends int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch w := l.windows[q.key]; {
	case w.ends != ends:
	case w.used > 1:
		l.windows[q.key] = window{w.used - 1, ends}
	default:
		delete(l.windows, q.key)
	}
}

func (l *local) check(q Quota) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.current(q).used >= q.limit.Max {
		return q.limit.Refusal
	}
	return nil
}

// SweepJob frees the counts of an outage, as their windows end.
func (r *Limiter) SweepJob() periodic.Job {
	return periodic.Job{Name: "sweep_rate_counts", Every: sweepEvery, Run: func(context.Context) error {
		r.local.sweep()
		return nil
	}}
}

// sweep makes a new map, since an old one never shrinks.
func (l *local) sweep() {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, running := l.now().UnixMilli(), map[string]window{}
	for key, w := range l.windows {
		if w.ends > now {
			running[key] = w
		}
	}
	l.windows = running
}
