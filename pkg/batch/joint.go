package batch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

var (
	// ErrLate means that too little of the caller's time was left for a batch. The item did not run.
	ErrLate = errors.New("batch: too late to start")
	// ErrHeld is what a JointFunc gives an item that it cannot run without waiting. The item is queued again.
	ErrHeld = errors.New("batch: held up")
)

// Key names a lane of a Joint.
type Key struct {
	Owner int64 // owners take turns, so that one's crowd cannot keep another waiting
	Lock  int64 // what the lane's items may have to wait for
	// Urgent lanes have turns and room of their own, so that their owner's other lanes cannot crowd them out.
	Urgent bool
}

func (k Key) owner() Key { return Key{Owner: k.Owner, Urgent: k.Urgent} }

// Item is one call in a Joint's batch. A JointFunc sets its Out or its Err.
type Item[I, O any] struct {
	Key Key
	In  I
	Out O
	Err error

	deadline      time.Time
	done          chan struct{}
	started, left bool
}

// JointFunc runs one batch. Items of one key are next to each other, in the order in which they were queued.
// Unless alone is set it must not wait for any one key, and gives ErrHeld to the items that would.
// An error fails the other items. ctx carries the batch's own deadline, never a caller's.
type JointFunc[I, O any] func(ctx context.Context, items []*Item[I, O], alone bool) error

// JointLimits bound a Joint.
type JointLimits struct {
	Limits
	Owner  int  // items queued in all of one owner's lanes
	Shared int  // shared batches at once, besides a few that are stuck
	Apart  bool // a batch holds one owner's items only, and an owner has one shared batch at a time
	Alone  int  // lanes that run alone at once; one owner may have a third of them
	// Patience is how long a held lane keeps trying to share, and half of how long a shared batch keeps the next one waiting.
	Patience time.Duration
}

const (
	// maxStuck bounds the shared batches that have been overtaken, and are still running.
	maxStuck = 3
	// crowd is how many held items are worth a batch of their own at once.
	crowd = 16
	// heldPause keeps a batch in which everything was held from being tried again at once.
	heldPause = 2 * time.Millisecond
)

// Joint is a Batcher whose lanes share batches, so that many small crowds gain as much as one large one.
// A lane that is held up, or whose batch failed, runs its next batch alone, where it may wait without holding up
// the others. An item is refused if a batch would probably outlast its caller. A Joint is safe for concurrent use.
type Joint[I, O any] struct {
	limits  JointLimits
	run     JointFunc[I, O]
	running sync.WaitGroup
	crowded atomic.Bool // the last batch had company

	mu            sync.Mutex
	queue         queue[I, O]
	closed        bool
	shared, stuck int           // goroutines that run shared batches, and those of them that were overtaken
	alone         int           // lanes that run alone
	usual         time.Duration // what shared batches have taken of late
}

// NewJoint returns a Joint that hands its batches to run. It panics on a limit that is not positive.
func NewJoint[I, O any](limits JointLimits, run JointFunc[I, O]) *Joint[I, O] {
	if !limits.positive() || limits.Owner <= 0 || limits.Shared <= 0 || limits.Alone <= 0 || limits.Patience <= 0 {
		panic(fmt.Sprintf("batch: limits must be positive: %+v", limits))
	}
	return &Joint[I, O]{limits: limits, run: run, queue: newQueue[I, O]()}
}

// Do queues in under key and waits for its result. When ctx ends first, the
// error wraps the context's and either ErrWithdrawn or ErrAbandoned.
func (j *Joint[I, O]) Do(ctx context.Context, key Key, in I) (O, error) {
	var none O
	if err := ctx.Err(); err != nil {
		return none, fmt.Errorf("%w: %w", ErrWithdrawn, err)
	}
	item := &Item[I, O]{Key: key, In: in, done: make(chan struct{})}
	item.deadline, _ = ctx.Deadline()
	if err := j.enqueue(item); err != nil {
		return none, err
	}
	select {
	case <-item.done:
	case <-ctx.Done():
		return none, fmt.Errorf("%w: %w", j.leave(item), ctx.Err())
	}
	if item.Err != nil {
		return none, item.Err
	}
	return item.Out, nil
}

// Close refuses new items and blocks until the queued ones have run.
func (j *Joint[I, O]) Close() {
	j.mu.Lock()
	j.closed = true
	j.mu.Unlock()
	j.running.Wait()
}

func (j *Joint[I, O]) enqueue(item *Item[I, O]) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case j.closed:
		return ErrClosed
	case !j.queue.add(item, j.limits):
		return ErrFull
	}
	j.wake()
	return nil
}

func (j *Joint[I, O]) leave(item *Item[I, O]) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if item.left = true; item.started {
		return ErrAbandoned
	}
	return ErrWithdrawn
}

// wake starts another goroutine for shared batches, if there is work and room. j.mu is held.
func (j *Joint[I, O]) wake() {
	if j.queue.hasReady() && j.shared-j.stuck < j.limits.Shared && j.stuck <= maxStuck {
		j.shared++
		j.running.Go(j.share)
	}
}

// share runs shared batches until none is left.
func (j *Joint[I, O]) share() {
	for b := j.nextShared(); b != nil; b = j.nextShared() {
		overtake := time.AfterFunc(2*j.limits.Patience, j.overtake)
		j.call(b)
		b.overtaken = !overtake.Stop()
		if allHeld := j.finish(b); allHeld {
			time.Sleep(heldPause)
		}
	}
}

// overtake lets the lanes that are not in a stuck batch go on without it.
func (j *Joint[I, O]) overtake() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.stuck++
	j.wake()
}

func (j *Joint[I, O]) nextShared() *round[I, O] {
	// In a crowd, callers that are ready to run join this batch rather than make another.
	if j.crowded.Load() {
		runtime.Gosched()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.queue.hasReady() || j.shared-j.stuck > j.limits.Shared {
		j.shared--
		return nil
	}
	b := j.queue.takeTurns(j.limits.Batch, j.limits.Apart, j.margin())
	j.crowded.Store(len(b.items) > 1)
	return b
}

// margin is the time that an item must have left to be started. Its cap keeps a slow spell from refusing everyone.
func (j *Joint[I, O]) margin() time.Duration { return min(2*j.usual, j.limits.Timeout/2) }

func (j *Joint[I, O]) call(b *round[I, O]) {
	if len(b.items) == 0 {
		return
	}
	start := time.Now()
	b.err = guarded(j.limits.Timeout, func(ctx context.Context) error { return j.run(ctx, b.items, b.alone) })
	b.took = time.Since(start)
}

// finish answers a batch's callers, and decides how each of its lanes goes on.
func (j *Joint[I, O]) finish(b *round[I, O]) (allHeld bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case b.alone:
		j.alone--
		b.lanes[0].owner.alone--
	case b.overtaken:
		j.stuck--
	}
	if !b.alone && len(b.items) > 0 {
		j.usual += (b.took - j.usual) / 4
	}
	held := 0
	for _, l := range b.lanes {
		n := j.queue.settle(l, b.err)
		if held += n; j.prefersAlone(l, b, n) && j.alone < j.limits.Alone && 3*l.owner.alone < j.limits.Alone {
			j.runAlone(l, b)
		} else {
			j.queue.release(l)
		}
	}
	j.queue.endTurn(b)
	j.wake()
	return held > 0 && held == len(b.items)
}

// prefersAlone reports whether the lane's next batch should be its own. held is how many of its items b left undone.
func (j *Joint[I, O]) prefersAlone(l *jointLane[I, O], b *round[I, O], held int) bool {
	if held == 0 {
		l.heldSince = time.Time{}
		return b.err != nil && len(l.items) > 0 // it may be the cause, which the others should not meet again
	}
	if l.heldSince.IsZero() {
		l.heldSince = time.Now()
	}
	// Another instance's batch holds many rows for a moment. Sharing again is cheaper than a batch for each.
	return len(b.lanes) == 1 || held >= crowd || time.Since(l.heldSince) >= j.limits.Patience
}

func (j *Joint[I, O]) runAlone(l *jointLane[I, O], last *round[I, O]) {
	margin := j.margin()
	if last.alone && last.err != nil { // it waited in vain, and probably will again
		margin = max(margin, min(last.took, j.limits.Timeout))
	}
	b := &round[I, O]{alone: true}
	j.queue.take(b, l, j.limits.Batch, time.Now().Add(margin))
	j.alone++
	l.owner.alone++
	j.running.Go(func() {
		j.call(b)
		j.finish(b)
	})
}
