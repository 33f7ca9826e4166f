// Package batch coalesces concurrent calls. Calls with one key share a lane,
// and whatever queued while the lane's last batch ran goes as its next batch.
// No batch waits to fill: a lone caller goes at once, and a crowd shares round
// trips. A stalled key holds up no other: a Batcher's lanes are independent,
// and a Joint's share batches only while none of them has to wait.
package batch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

var (
	// ErrFull means that the queue had no room. The item did not run.
	ErrFull = errors.New("batch: queue is full")
	// ErrClosed means that Close was called. The item did not run.
	ErrClosed = errors.New("batch: closed")
	// ErrWithdrawn means that the caller's context ended while the item was
	// queued. The item did not run, and never will.
	ErrWithdrawn = errors.New("batch: gave up before the item ran")
	// ErrAbandoned means that the caller's context ended while the item was
	// running, so it may still take effect.
	ErrAbandoned = errors.New("batch: gave up while the item ran")
)

// Limits bound a Batcher's memory and time. All must be positive.
type Limits struct {
	Batch   int           // items in one batch
	Lane    int           // items queued under one key
	Total   int           // items queued under all keys
	Timeout time.Duration // one batch's deadline
}

func (l Limits) positive() bool { return l.Batch > 0 && l.Lane > 0 && l.Total > 0 && l.Timeout > 0 }

// Func runs one batch and puts the result of in[i] in out[i]. An error fails
// every item. ctx carries the batch's own deadline, never a caller's.
type Func[K comparable, I, O any] func(ctx context.Context, key K, in []I, out []O) error

// Batcher is safe for concurrent use. An idle one holds no goroutine.
type Batcher[K comparable, I, O any] struct {
	limits  Limits
	run     Func[K, I, O]
	running sync.WaitGroup

	mu     sync.Mutex
	lanes  map[K]*lane[I, O]
	queued int
	closed bool

	crowded atomic.Bool // the last batch had company
}

type lane[I, O any] struct {
	groups []*group[I, O]
	queued int
}

// group is a batch from its first item on. Its callers share one channel.
type group[I, O any] struct {
	in        []I
	withdrawn map[int]bool
	started   bool
	done      chan struct{}
	out       []O
	err       error
}

// New returns a Batcher that hands its batches to run. It panics on a limit
// that is not positive, which is a mistake in the program.
func New[K comparable, I, O any](limits Limits, run Func[K, I, O]) *Batcher[K, I, O] {
	if !limits.positive() {
		panic(fmt.Sprintf("batch: limits must be positive: %+v", limits))
	}
	return &Batcher[K, I, O]{limits: limits, run: run, lanes: map[K]*lane[I, O]{}}
}

// Do queues in under key and waits for its result. Items of one key run in
// the order in which they were queued. When ctx ends first, the error wraps
// the context's and either ErrWithdrawn or ErrAbandoned.
func (b *Batcher[K, I, O]) Do(ctx context.Context, key K, in I) (O, error) {
	var none O
	if err := ctx.Err(); err != nil {
		return none, fmt.Errorf("%w: %w", ErrWithdrawn, err)
	}
	g, i, err := b.enqueue(key, in)
	if err != nil {
		return none, err
	}
	select {
	case <-g.done:
	case <-ctx.Done():
		return none, fmt.Errorf("%w: %w", b.leave(g, i), ctx.Err())
	}
	if g.err != nil {
		return none, g.err
	}
	return g.out[i], nil
}

// Close refuses new items and blocks until the queued ones have run.
func (b *Batcher[K, I, O]) Close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	b.running.Wait()
}

func (b *Batcher[K, I, O]) enqueue(key K, in I) (*group[I, O], int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	l := b.lanes[key]
	switch {
	case b.closed:
		return nil, 0, ErrClosed
	case b.queued >= b.limits.Total, l != nil && l.queued >= b.limits.Lane:
		return nil, 0, ErrFull
	case l == nil:
		l = &lane[I, O]{}
		b.lanes[key] = l
		b.running.Go(func() { b.drain(key, l) })
	}
	if n := len(l.groups); n == 0 || len(l.groups[n-1].in) == b.limits.Batch {
		l.groups = append(l.groups, &group[I, O]{done: make(chan struct{})})
	}
	g := l.groups[len(l.groups)-1]
	g.in = append(g.in, in)
	l.queued++
	b.queued++
	return g, len(g.in) - 1, nil
}

func (b *Batcher[K, I, O]) leave(g *group[I, O], i int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if g.started {
		return ErrAbandoned
	}
	if g.withdrawn == nil {
		g.withdrawn = map[int]bool{}
	}
	g.withdrawn[i] = true
	return ErrWithdrawn
}

func (b *Batcher[K, I, O]) drain(key K, l *lane[I, O]) {
	for g := b.next(key, l); g != nil; g = b.next(key, l) {
		g.out = make([]O, len(g.in))
		if g.withdrawn == nil {
			g.err = b.call(key, g.in, g.out)
		} else {
			g.err = b.callRemaining(key, g)
		}
		close(g.done)
	}
}

// next starts the lane's oldest group, or retires the lane if it has none.
func (b *Batcher[K, I, O]) next(key K, l *lane[I, O]) *group[I, O] {
	// In a crowd, callers that are ready to run join this batch rather than make another.
	if b.crowded.Load() {
		runtime.Gosched()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(l.groups) == 0 {
		delete(b.lanes, key)
		return nil
	}
	g := l.groups[0]
	l.groups[0], l.groups = nil, l.groups[1:]
	l.queued -= len(g.in)
	b.queued -= len(g.in)
	g.started = true
	b.crowded.Store(len(g.in) > 1)
	return g
}

// callRemaining runs the items of g whose callers are still waiting.
func (b *Batcher[K, I, O]) callRemaining(key K, g *group[I, O]) error {
	var in []I
	var places []int
	for i, item := range g.in {
		if !g.withdrawn[i] {
			in, places = append(in, item), append(places, i)
		}
	}
	if len(in) == 0 {
		return nil
	}
	out := make([]O, len(in))
	err := b.call(key, in, out)
	for n, i := range places {
		g.out[i] = out[n]
	}
	return err
}

func (b *Batcher[K, I, O]) call(key K, in []I, out []O) error {
	return guarded(b.limits.Timeout, func(ctx context.Context) error { return b.run(ctx, key, in, out) })
}

// guarded runs a batch under its own deadline.
func guarded(timeout time.Duration, run func(context.Context) error) (err error) {
	// No caller's stack is above this goroutine, so a panic would end the process.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("batch: panic: %v\n%s", p, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return run(ctx)
}
