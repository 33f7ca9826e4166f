package payment

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service/order"
)

// Owed lists the gateway money that the shop has still to send back.
func (s *Payments) Owed(ctx context.Context, actor model.Actor, page model.Page) (model.List[model.Payment], error) {
	return s.payments.Owed(ctx, actor.ShopID, page)
}

// MarkSent records that the owner has sent a refund that was owed. Doing it twice changes nothing.
func (s *Payments) MarkSent(ctx context.Context, actor model.Actor, paymentID int64) error {
	p, err := s.payments.Get(ctx, actor.ShopID, paymentID)
	if err != nil {
		return err
	}
	seen, err := s.orders.AtShop(ctx, actor.ShopID, p.OrderID)
	if err != nil {
		return err
	}
	_, _, err = s.record(ctx, seen, *p, actor.UserID, func(b *book, o model.Order) error {
		switch p := b.find(func(p *model.Payment) bool { return p.ID == paymentID }); {
		case p == nil: // an early refund, which has gone back already
		case p.Status == model.PaymentKept:
			return model.Refuse(model.CodeWrongState, "这笔款项无需退回：订单%s", "This payment is not owed back: its order is %s", o.Status.Name())
		case p.Status == model.PaymentOwed || isGuess(p):
			p.RefundBy = actor.UserID
		}
		return nil
	})
	return err
}

// AfterUndo refunds an order whose gateway sent the money back while it was redeemed.
// Otherwise the order would be paid and usable again, and a refund of it would owe that money a second time.
func AfterUndo(tx *order.Tx, o model.Order) (model.Order, error) {
	if !o.PayType.Gateway() {
		return o, nil
	}
	return openBook(tx.Payments()).settleAndSave(tx, o, 0)
}
