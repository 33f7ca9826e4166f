// Package payment follows the money that comes through payment gateways, and the refunds that are owed there.
package payment

import (
	"context"
	"log/slog"

	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	"github.com/voucherd/voucherd/service/order"
)

// Payments records the money that gateways take and send back, and moves the orders that it is for.
type Payments struct {
	payments *paymentrepo.Payments
	orders   *orderrepo.Orders
	finder   *order.Finder
	mover    *order.Mover
	clock    model.Clock
	log      *slog.Logger
}

func NewPayments(payments *paymentrepo.Payments, orders *orderrepo.Orders, finder *order.Finder, mover *order.Mover,
	clock model.Clock, log *slog.Logger,
) *Payments {
	return &Payments{payments, orders, finder, mover, clock, log}
}

// record has note enter some news in the book of the locked order, whose lock guards its payments too, and settles the order.
// It returns the order and its book as that leaves them. actorID is 0 for a gateway.
func (s *Payments) record(ctx context.Context, seen *model.Order, actorID int64, note func(*book, model.Order) error,
) (settled model.Order, b *book, err error) {
	err = s.mover.WithOrderThenStock(ctx, seen, func(tx *order.Tx, o model.Order) (err error) {
		if b, err = s.read(tx, o.ID); err != nil {
			return err
		}
		if err := note(b, o); err != nil {
			return err
		}
		settled, err = s.settleAndSave(tx, o, b, model.Act{ActorID: actorID, Now: s.clock.Now()})
		return err
	})
	return settled, b, err
}

func (s *Payments) read(tx *order.Tx, id model.OrderID) (*book, error) {
	stored, err := s.payments.OfOrder(tx.ShopTx, id)
	return openBook(stored), err
}

func (s *Payments) settleAndSave(tx *order.Tx, o model.Order, b *book, act model.Act) (model.Order, error) {
	o, err := b.settle(tx, o, act)
	if err != nil {
		return o, err
	}
	write, remove := b.changes()
	for _, p := range remove { // first, since a payment may take over an early refund's transaction ID
		if err := s.payments.Remove(tx.ShopTx, p.ID); err != nil {
			return o, err
		}
	}
	for _, p := range write {
		store := s.payments.Save
		if p.ID == 0 {
			store = s.payments.Add
		}
		if err := store(tx.ShopTx, p); err != nil {
			return o, err
		}
	}
	return o, nil
}
