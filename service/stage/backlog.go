package stage

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// backlogWorkers lets vouchers share fsyncs and pass a stalled one, and leaves most connections to buyers.
	backlogWorkers = 4
	// stepTimeout gives up on one read or transaction, so that a stalled voucher delays the others only so long.
	stepTimeout = 2 * time.Second
	// maxFailed ends a run when the fault is plainly not one voucher's.
	maxFailed = 250
)

// InTime runs one read or transaction of a background job.
func InTime(ctx context.Context, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return step(ctx)
}

// Backlog is background work that needs vouchers' stock rows. Each voucher takes a step in turn, so that none holds up the others.
type Backlog[T any] struct {
	// Next returns the next step of some vouchers, by their IDs, but none of those to skip. more has it asked again after those steps.
	Next func(ctx context.Context, skip []int64) (steps map[int64]T, more bool, err error)
	Take func(context.Context, T) error
}

// Clear takes steps until none is left. A voucher whose step fails is left until the next call.
func (b Backlog[T]) Clear(ctx context.Context) (err error) {
	failed := map[int64]error{}
	for more := true; more && err == nil && len(failed) < maxFailed; {
		var steps map[int64]T
		err = InTime(ctx, func(ctx context.Context) (err error) {
			steps, more, err = b.Next(ctx, slices.Collect(maps.Keys(failed)))
			return err
		})
		b.takeAll(ctx, steps, failed)
	}
	return errors.Join(append(slices.Collect(maps.Values(failed)), err)...)
}

func (b Backlog[T]) takeAll(ctx context.Context, steps map[int64]T, failed map[int64]error) {
	var (
		workers errgroup.Group
		mu      sync.Mutex
	)
	workers.SetLimit(backlogWorkers)
	for voucherID, step := range steps {
		workers.Go(func() error {
			if err := InTime(ctx, func(ctx context.Context) error { return b.Take(ctx, step) }); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failed[voucherID] = fmt.Errorf("voucher %d: %w", voucherID, err)
			}
			return nil
		})
	}
	_ = workers.Wait() // failed has the errors
}
