// Package ending withdraws vouchers and closes shops. A request stores the ending together with its
// work in the outbox, and the work then walks through the shop's vouchers and each voucher's orders.
package ending

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	endingrepo "github.com/voucherd/voucherd/repository/ending"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/shop"
)

const (
	// recheckAfter is when each walk is made once more. An ordinary purchase, an undo and a publication share no lock with an
	// ending, so one that has just missed it may commit behind the first walk. None of their transactions lasts half this long.
	recheckAfter = 15 * time.Second
	// closeAtOnceFor is how long a request that closes a shop withdraws vouchers itself, before it leaves the rest to the outbox.
	closeAtOnceFor = time.Second
	// countFor is how long selling may go on while the orders are counted.
	countFor = 3 * time.Second
)

// Endings ends the vouchers and the shop of an actor.
type Endings struct {
	endings  *endingrepo.Endings
	outbox   *outboxrepo.Outbox
	shops    *shop.Shops
	vouchers *shop.Vouchers
	orders   *order.Ender
	clock    model.Clock
}

func NewEndings(endings *endingrepo.Endings, outbox *outboxrepo.Outbox, shops *shop.Shops, vouchers *shop.Vouchers, orders *order.Ender,
	clock model.Clock,
) *Endings {
	return &Endings{endings, outbox, shops, vouchers, orders, clock}
}

// View says what ending a voucher, or model.WholeShop, would touch, or how far that is.
func (s *Endings) View(ctx context.Context, actor model.Actor, voucherID int64) (view model.EndingView, err error) {
	e, err := s.endings.Find(ctx, actor.ShopID, voucherID)
	if err != nil {
		return view, err
	}
	left, err := s.endings.Remains(ctx, actor.ShopID, voucherID)
	return left.View(e), err
}

// Start withdraws a voucher, or closes model.WholeShop. A repeat keeps the first reason, and has the walk made once more.
func (s *Endings) Start(ctx context.Context, actor model.Actor, voucherID int64, in form.Reason) (view model.EndingView, err error) {
	reason, err := in.Text()
	if err != nil {
		return view, err
	}
	atStart := s.countOpen(ctx, actor.ShopID, voucherID)
	e := model.Ending{ShopID: actor.ShopID, VoucherID: voucherID, ActorID: actor.UserID, Reason: reason, AtStart: atStart, CreateTime: s.clock.Now()}
	if voucherID == model.WholeShop {
		err = s.close(ctx, e)
	} else {
		err = s.withdraw(ctx, e)
	}
	if err != nil {
		return view, err
	}
	return s.View(ctx, actor, voucherID)
}

// countOpen is nil if the count fails. It only measures the progress, so a shop's own reports must not keep it from being closed.
func (s *Endings) countOpen(ctx context.Context, shopID, voucherID int64) *model.OpenOrders {
	ctx, cancel := context.WithTimeout(ctx, countFor)
	defer cancel()
	left, err := s.endings.Remains(ctx, shopID, voucherID)
	if err != nil {
		return nil
	}
	return &left.OpenOrders
}

func (s *Endings) withdraw(ctx context.Context, e model.Ending) error {
	return s.vouchers.Withdraw(ctx, e, func(tx *sqldb.ShopTx) error { return s.store(tx, e) })
}

// close commits in the shop's shard first. The shop's row is a global one, so the work marks it too, in case this request gets no further.
func (s *Endings) close(ctx context.Context, e model.Ending) error {
	if err := s.endings.InShop(ctx, e.ShopID, func(tx *sqldb.ShopTx) error { return s.store(tx, e) }); err != nil {
		return err
	}
	first := model.Stretch{ShopID: e.ShopID, VoucherID: model.WholeShop}
	stored, err := s.endingOf(ctx, first)
	if err == nil {
		err = s.shops.MarkClosed(ctx, stored)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, closeAtOnceFor)
	defer cancel()
	_, _ = s.withdrawVouchers(ctx, stored, first) // the work does whatever this leaves
	return nil
}

// store adds an ending, unless there is one, and its work.
func (s *Endings) store(tx *sqldb.ShopTx, e model.Ending) error {
	added, err := s.endings.Add(tx, e)
	now, first := s.clock.Now(), model.Stretch{ShopID: e.ShopID, VoucherID: e.VoucherID}
	work := []model.Work{first.RecheckKey().DueAt(now.Add(recheckAfter), now)}
	if added {
		work = append(work, first.Key().DueAt(now, now))
	}
	s.outbox.EditAtCommit(tx.ShopsTx, outboxrepo.Edits{Put: work})
	return err
}
