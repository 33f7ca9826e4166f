package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

const (
	// sweepEvery keeps expiry well within 5 s of an order's deadline.
	sweepEvery = time.Second
	// sweepBatch bounds how long the sweep keeps a stock row from a live sale.
	sweepBatch = 250
	// sweepWorkers lets vouchers share fsyncs and pass a stalled one, and leaves most connections to buyers.
	sweepWorkers = 4
	// sweepTimeout gives up on one batch, so that a stalled voucher delays the others only so long.
	sweepTimeout = 2 * time.Second
	// tokenSweepEvery can be long: an expired token is refused whether or not its row is there.
	tokenSweepEvery = time.Hour
)

// Sweeper cancels and refunds orders whose time has run out. Every instance
// runs one; each checks an order again under its lock, so nothing is done twice.
type Sweeper struct{ *core }

// Run sweeps until ctx ends.
func (s *Sweeper) Run(ctx context.Context) {
	orders, tokens := time.Tick(sweepEvery), time.Tick(tokenSweepEvery)
	for {
		var err error
		select {
		case <-ctx.Done():
			return
		case <-orders:
			err = s.Sweep(ctx)
		case <-tokens:
			err = s.sweepTokens(ctx)
		}
		if err != nil && ctx.Err() == nil {
			s.log.Warn("the sweep failed, and will be tried again", "err", err)
		}
	}
}

// Sweep moves on every order that is overdue. It takes batches from both ends
// in turn, so that one sale's backlog does not hold up orders that fall due meanwhile.
func (s *Sweeper) Sweep(ctx context.Context) error {
	failed := map[int64]error{} // vouchers to leave until the next sweep
	for latest := false; ; latest = !latest {
		due, err := s.due(ctx, latest, slices.Collect(maps.Keys(failed)))
		maps.Copy(failed, s.expireAll(ctx, due))
		if err != nil || len(due) < sweepBatch || len(failed) >= sweepBatch {
			return errors.Join(append(slices.Collect(maps.Values(failed)), err)...)
		}
	}
}

func (s *Sweeper) due(ctx context.Context, latest bool, skip []int64) ([]repository.DueOrder, error) {
	ctx, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	return s.db.DueOrders(ctx, s.Now(), latest, skip, sweepBatch)
}

// expireAll gives each voucher a transaction of its own, and returns the errors by voucher.
func (s *Sweeper) expireAll(ctx context.Context, due []repository.DueOrder) map[int64]error {
	byVoucher := map[int64][]repository.DueOrder{}
	for _, d := range due {
		byVoucher[d.VoucherID] = append(byVoucher[d.VoucherID], d)
	}
	var (
		workers errgroup.Group
		mu      sync.Mutex
	)
	failed := map[int64]error{}
	workers.SetLimit(sweepWorkers)
	for voucherID, orders := range byVoucher {
		workers.Go(func() error {
			if err := s.expire(ctx, orders); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failed[voucherID] = fmt.Errorf("voucher %d: %w", voucherID, err)
			}
			return nil
		})
	}
	_ = workers.Wait() // failed has the errors
	return failed
}

// expire moves on orders of one voucher.
func (s *Sweeper) expire(ctx context.Context, due []repository.DueOrder) error {
	ctx, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	return s.moving(ctx, due[0].ShopID, due[0].VoucherID, true, func(m *mover) error {
		orders, err := m.LockOrders(pluck(due, func(d repository.DueOrder) model.OrderID { return d.ID })...)
		now := s.Now()
		orders = slices.DeleteFunc(orders, func(o model.Order) bool { return !o.Overdue(now) })
		if err != nil || len(orders) == 0 {
			return err
		}
		return m.applyAll(orders, model.Act{Move: model.MoveExpire, Now: now})
	})
}

func (s *Sweeper) sweepTokens(ctx context.Context) error {
	// Bounded, since overdue orders wait meanwhile; what is left goes next time.
	for deadline := time.Now().Add(sweepTimeout); time.Now().Before(deadline); {
		if n, err := s.db.DeleteExpiredTokens(ctx, s.Now(), sweepBatch); err != nil || n < sweepBatch {
			return err
		}
	}
	return nil
}
