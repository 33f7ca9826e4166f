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
	mover    *order.Mover
	clock    model.Clock
	log      *slog.Logger
}

func NewPayments(payments *paymentrepo.Payments, orders *orderrepo.Orders, mover *order.Mover,
	clock model.Clock, log *slog.Logger,
) *Payments {
	return &Payments{payments, orders, mover, clock, log}
}

// withPayments runs fn with the order locked and its payments read. The order's lock guards them too.
func (s *Payments) withPayments(ctx context.Context, seen *model.Order, freesUnit bool,
	fn func(*order.Tx, model.Order, []model.Payment) error,
) error {
	return s.mover.WithOrder(ctx, seen, freesUnit, func(tx *order.Tx, o model.Order) error {
		known, err := s.payments.OfOrder(tx.ShopTx, o.ID)
		if err != nil {
			return err
		}
		return fn(tx, o, known)
	})
}

// firstMatch tries each rule in turn on the gateway's payments, oldest first, and returns the first that fits.
func firstMatch(known []model.Payment, gateway model.PayType, rules ...func(model.Payment) bool) (model.Payment, bool) {
	for _, fits := range rules {
		for _, p := range known {
			if p.PayType == gateway && fits(p) {
				return p, true
			}
		}
	}
	return model.Payment{}, false
}
