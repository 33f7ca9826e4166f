package batch

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// queue holds a Joint's items in lanes, and the lanes by owner. The Joint's mutex guards it.
type queue[I, O any] struct {
	lanes  map[Key]*jointLane[I, O]
	owners map[Key]*owner[I, O]
	turns  []*owner[I, O] // those who have a lane ready
	queued int
}

type owner[I, O any] struct {
	ready         []*jointLane[I, O]
	hasTurn       bool // it is in turns, or in a batch that it must finish first
	lanes, queued int
	alone         int
}

// jointLane is either ready or in one batch, so its batches never compete with each other.
type jointLane[I, O any] struct {
	key       Key
	owner     *owner[I, O]
	items     []*Item[I, O] // queued
	running   []*Item[I, O]
	heldSince time.Time
}

// round is one batch of a Joint, and how it went.
type round[I, O any] struct {
	lanes []*jointLane[I, O]
	items []*Item[I, O]
	alone bool
	only  *owner[I, O] // whose turn lasts until the batch has ended

	err       error
	took      time.Duration
	overtaken bool
}

func newQueue[I, O any]() queue[I, O] {
	return queue[I, O]{lanes: map[Key]*jointLane[I, O]{}, owners: map[Key]*owner[I, O]{}}
}

func (q *queue[I, O]) hasReady() bool { return len(q.turns) > 0 }

// add reports whether there was room for the item.
func (q *queue[I, O]) add(item *Item[I, O], limits JointLimits) bool {
	o, l := q.owners[item.Key.owner()], q.lanes[item.Key]
	if q.queued >= limits.Total || o != nil && o.queued >= limits.Owner || l != nil && len(l.items) >= limits.Lane {
		return false
	}
	if o == nil {
		o = &owner[I, O]{}
		q.owners[item.Key.owner()] = o
	}
	if l == nil {
		l = &jointLane[I, O]{key: item.Key, owner: o}
		q.lanes[item.Key] = l
		o.lanes++
		q.makeReady(l)
	}
	l.items = append(l.items, item)
	q.count(o, 1)
	return true
}

func (q *queue[I, O]) count(o *owner[I, O], items int) {
	o.queued += items
	q.queued += items
}

func (q *queue[I, O]) makeReady(l *jointLane[I, O]) {
	l.owner.ready = append(l.owner.ready, l)
	if !l.owner.hasTurn {
		q.passTurn(l.owner)
	}
}

// passTurn puts an owner last in line, if it has a lane ready.
func (q *queue[I, O]) passTurn(o *owner[I, O]) {
	if o.hasTurn = len(o.ready) > 0; o.hasTurn {
		q.turns = append(q.turns, o)
	}
}

// takeTurns fills a shared batch with one lane of each owner in turn or, if apart, with the first owner's lanes.
func (q *queue[I, O]) takeTurns(size int, apart bool, margin time.Duration) *round[I, O] {
	b, needed := &round[I, O]{}, time.Now().Add(margin)
	if apart {
		b.only = pop(&q.turns)
		for len(b.only.ready) > 0 && len(b.items) < size {
			q.take(b, pop(&b.only.ready), size, needed)
		}
		return b
	}
	for len(q.turns) > 0 && len(b.items) < size {
		o := pop(&q.turns)
		q.take(b, pop(&o.ready), size, needed)
		q.passTurn(o)
	}
	return b
}

func (q *queue[I, O]) endTurn(b *round[I, O]) {
	if b.only != nil {
		q.passTurn(b.only)
	}
}

// take moves a lane's oldest items to the batch. It refuses those whose callers will not wait until needed.
func (q *queue[I, O]) take(b *round[I, O], l *jointLane[I, O], size int, needed time.Time) {
	first := len(b.items)
	for len(l.items) > 0 && len(b.items) < size {
		item := pop(&l.items)
		q.count(l.owner, -1)
		if item.left || !item.deadline.IsZero() && item.deadline.Before(needed) {
			item.Err = ErrLate
			close(item.done)
			continue
		}
		item.started = true
		b.items = append(b.items, item)
	}
	b.lanes, l.running = append(b.lanes, l), b.items[first:]
}

// settle answers the lane's running items, puts those that were held back at its front, and returns their number.
func (q *queue[I, O]) settle(l *jointLane[I, O], failure error) int {
	var held []*Item[I, O]
	for _, item := range l.running {
		if errors.Is(item.Err, ErrHeld) {
			item.Err, item.started, held = nil, false, append(held, item)
			continue
		}
		item.Err = cmp.Or(failure, item.Err)
		close(item.done)
	}
	l.items, l.running = slices.Insert(l.items, 0, held...), nil
	q.count(l.owner, len(held))
	return len(held)
}

// release makes a lane ready again after its batch, or retires it if it is empty.
func (q *queue[I, O]) release(l *jointLane[I, O]) {
	if len(l.items) > 0 {
		q.makeReady(l)
		return
	}
	delete(q.lanes, l.key)
	if l.owner.lanes--; l.owner.lanes == 0 {
		delete(q.owners, l.key.owner())
	}
}

func pop[T any](list *[]*T) *T {
	first := (*list)[0]
	(*list)[0], *list = nil, (*list)[1:]
	return first
}
