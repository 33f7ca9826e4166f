// Package turns bounds how many callers work at once, and how many wait. Each key gets only a share
// of the turns and of the line for them, so a flood or a stall under one key leaves room for the others.
package turns

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// ErrNoTurn means that the line was full, or that the caller's turn would have come too late.
var ErrNoTurn = errors.New("no turn")

// Limits bound a Queue. All must be positive.
type Limits struct {
	Running       int           // turns at once
	RunningPerKey int           // of those, under one key
	WaitingPerKey int           // callers in line under one key
	WorkTime      time.Duration // a caller stops waiting when only this is left until its deadline
}

// Queue gives out turns, first come first served within a key. It is safe for concurrent use.
type Queue[K comparable] struct {
	limits  Limits
	running chan struct{}

	mu      sync.Mutex
	shares  map[K]*share
	callers int
}

type share struct {
	running chan struct{}
	callers int // running or waiting
}

func NewQueue[K comparable](limits Limits) *Queue[K] {
	return &Queue[K]{limits: limits, running: make(chan struct{}, limits.Running), shares: map[K]*share{}}
}

type endKey struct{}

// Take waits for a turn. The turn lasts until End is called with the returned context, or one derived from it.
func (q *Queue[K]) Take(ctx context.Context, key K) (context.Context, error) {
	s := q.join(key)
	if s == nil {
		return nil, fmt.Errorf("%w: %d are waiting", ErrNoTurn, q.limits.WaitingPerKey)
	}
	// The share comes first, so that a key has only so many in the common line.
	if q.await(ctx, s.running) {
		if q.await(ctx, q.running) {
			return context.WithValue(ctx, endKey{}, sync.OnceFunc(func() {
				<-q.running
				<-s.running
				q.leave(key, s)
			})), nil
		}
		<-s.running
	}
	q.leave(key, s)
	return nil, fmt.Errorf("%w came in time", ErrNoTurn)
}

// End ends ctx's turn, if it has one. Work may call it early, before it waits for something that turns do not guard.
func End(ctx context.Context) {
	if end, ok := ctx.Value(endKey{}).(func()); ok {
		end()
	}
}

// Callers counts those who have a turn or wait for one.
func (q *Queue[K]) Callers() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.callers
}

func (q *Queue[K]) await(ctx context.Context, places chan<- struct{}) bool {
	select {
	case places <- struct{}{}:
		return true
	default:
	}
	var tooLate <-chan time.Time
	if deadline, ok := ctx.Deadline(); ok {
		tooLate = time.After(time.Until(deadline) - q.limits.WorkTime)
	}
	select {
	case places <- struct{}{}:
		return true
	case <-tooLate:
	case <-ctx.Done():
	}
	return false
}

// join returns nil if the key's line is full.
func (q *Queue[K]) join(key K) *share {
	q.mu.Lock()
	defer q.mu.Unlock()
	s := q.shares[key]
	if s == nil {
		s = &share{running: make(chan struct{}, q.limits.RunningPerKey)}
		q.shares[key] = s
	}
	if s.callers == q.limits.RunningPerKey+q.limits.WaitingPerKey {
		return nil
	}
	s.callers++
	q.callers++
	return s
}

func (q *Queue[K]) leave(key K, s *share) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.callers--
	if s.callers--; s.callers == 0 {
		delete(q.shares, key)
	}
}
