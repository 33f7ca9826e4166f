package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

const (
	// sweepEvery keeps expiry well within 5 s of an order's deadline.
	sweepEvery = time.Second
	// sweepBatch bounds how long the sweep keeps a stock row from a live sale.
	sweepBatch = 250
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

// Sweep moves on every order that is overdue.
func (s *Sweeper) Sweep(ctx context.Context) error {
	var failed []int64 // vouchers to leave until the next sweep
	var errs []error
	for len(failed) < sweepBatch {
		due, err := s.due(ctx, failed)
		byVoucher := map[int64][]repository.DueOrder{}
		for _, d := range due {
			byVoucher[d.VoucherID] = append(byVoucher[d.VoucherID], d)
		}
		for voucherID, orders := range byVoucher {
			if err := s.expire(ctx, orders); err != nil {
				failed, errs = append(failed, voucherID), append(errs, err)
			}
		}
		if err != nil || len(due) < sweepBatch {
			return errors.Join(append(errs, err)...)
		}
	}
	return errors.Join(errs...)
}

func (s *Sweeper) due(ctx context.Context, skip []int64) ([]repository.DueOrder, error) {
	ctx, cancel := context.WithTimeout(ctx, sweepTimeout)
	defer cancel()
	return s.db.DueOrders(ctx, s.Now(), skip, sweepBatch)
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
