package stage

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/repository"
)

const (
	// queuedPerShop leaves room for a shop's other sales beside a stalled one, and for other shops beside it.
	queuedPerShop = 6144
	// shardedBatches is how many shops have a batch at once where they cannot share one. Otherwise one batch does as well as two.
	shardedBatches = 12
	// aloneBatches keeps the purchases and the moves that wait for locks within their default pool.
	aloneBatches = 12
	// patience outlasts a few batches of another instance, and leaves a held request nearly all of its time.
	patience = 100 * time.Millisecond
)

// NewJoint adds a stage whose batches span shops, as far as the store allows. run may get an item again after it has failed.
func NewJoint[I, O any](s *Set, name string, run batch.JointFunc[I, O]) *batch.Joint[I, O] {
	bounds := batch.JointLimits{Limits: limits, Owner: queuedPerShop, Shared: 1, Alone: aloneBatches, Patience: patience}
	if s.sharded {
		bounds.Shared, bounds.Apart = shardedBatches, true
	}
	observe := s.observer(name)
	j := batch.NewJoint(bounds, func(ctx context.Context, items []*batch.Item[I, O], alone bool) error {
		start := time.Now()
		err := isolateFaults(ctx, items, alone, run)
		if ran, outage := review(items); ran > 0 || err != nil {
			observe(start, ran, cmp.Or(err, outage))
		}
		return err
	})
	s.batchers = append(s.batchers, j)
	return j
}

// isolateFaults keeps one item from failing the others. If the store rejects a batch, or finds
// it held without saying for which item, its halves run in turn.
func isolateFaults[I, O any](ctx context.Context, items []*batch.Item[I, O], alone bool, run batch.JointFunc[I, O]) error {
	err := run(ctx, items, alone)
	if len(items) == 1 && errors.Is(err, batch.ErrHeld) {
		items[0].Err, err = err, nil
	}
	if err == nil || len(items) == 1 || model.AsError(err) != nil || repository.Unavailable(err) {
		return err
	}
	for _, half := range [][]*batch.Item[I, O]{items[:len(items)/2], items[len(items)/2:]} {
		if err := isolateFaults(ctx, half, alone, run); err != nil {
			Fail(half, err)
		}
	}
	return nil
}

// review counts the items that were not held, and finds one that a store failed.
func review[I, O any](items []*batch.Item[I, O]) (ran int, outage error) {
	for _, item := range items {
		if !errors.Is(item.Err, batch.ErrHeld) {
			ran++
		}
		if outage == nil && item.Err != nil && model.AsError(item.Err) == nil && repository.Unavailable(item.Err) {
			outage = item.Err
		}
	}
	return ran, outage
}

// Fail gives each of the items the same error.
func Fail[I, O any](items []*batch.Item[I, O], err error) {
	for _, item := range items {
		item.Err = err
	}
}

// Owners lists the owners of a batch's items, which for a transaction are its shops. One may be there twice.
func Owners[I, O any](items []*batch.Item[I, O]) []int64 {
	owners := make([]int64, len(items))
	for i, item := range items {
		owners[i] = item.Key.Owner
	}
	return owners
}

// Lanes splits a batch's items by their key.
func Lanes[I, O any](items []*batch.Item[I, O]) (lanes [][]*batch.Item[I, O]) {
	first := 0
	for i := range items {
		if i+1 == len(items) || items[i+1].Key != items[first].Key {
			lanes, first = append(lanes, items[first:i+1]), i+1
		}
	}
	return lanes
}
