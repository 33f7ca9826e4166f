package order

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/service/stage"
)

const (
	// sweepEvery keeps expiry well within 5 s of an order's deadline.
	sweepEvery = time.Second
	// sweepBatch bounds how long the sweep keeps a stock row from a live sale.
	sweepBatch = 250
)

// Sweeper cancels and refunds orders whose time has run out. Every instance
// runs one; each checks an order again under its lock, so nothing is done twice.
type Sweeper struct {
	orders *orderrepo.Orders
	mover  *Mover
	clock  model.Clock
}

func NewSweeper(orders *orderrepo.Orders, mover *Mover, clock model.Clock) *Sweeper {
	return &Sweeper{orders, mover, clock}
}

// Job sweeps in the background.
func (s *Sweeper) Job() periodic.Job {
	return periodic.Job{Name: "expire_orders", Every: sweepEvery, Run: s.Sweep}
}

// Sweep expires every order that is overdue. It takes the oldest and the newest in turn,
// so that one sale's backlog does not hold up orders that fall due meanwhile.
func (s *Sweeper) Sweep(ctx context.Context) error {
	latest := true
	return stage.Backlog[[]orderrepo.Brief]{
		Next: func(ctx context.Context, skip []int64) (map[int64][]orderrepo.Brief, bool, error) {
			latest = !latest
			due, err := s.orders.Overdue(ctx, s.clock.Now(), latest, skip, sweepBatch)
			return seq.GroupBy(due, func(d orderrepo.Brief) int64 { return d.VoucherID }), len(due) == sweepBatch, err
		},
		Take: func(ctx context.Context, due []orderrepo.Brief) error {
			return s.mover.endAll(ctx, due, expireIfOverdue)
		},
	}.Clear(ctx)
}

// endAll has end cancel or refund orders of one voucher, in one transaction. Another instance may have been quicker with any of them.
func (s *Mover) endAll(ctx context.Context, orders []orderrepo.Brief, end func(*Tx, model.Order) error) error {
	changes := seq.Map(orders, func(o orderrepo.Brief) Change {
		seen := &model.Order{ID: o.ID, ShopID: o.ShopID, VoucherID: o.VoucherID, UserID: o.UserID}
		return Change{Order: seen, Needs: Needs{Stock: true, Balance: o.PayType == model.PayBalance, Payments: o.PayType.Gateway()}, Apply: end}
	})
	return s.inShop(ctx, orders[0].ShopID, func(tx *shopMoves) error { return tx.change(changes...) })
}

func expireIfOverdue(tx *Tx, order model.Order) (err error) {
	if order.Overdue(tx.Now) {
		_, err = tx.Move(order, model.Act{Move: model.MoveExpire, Now: tx.Now})
	}
	return err
}
