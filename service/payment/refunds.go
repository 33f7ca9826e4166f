package payment

import (
	"context"
	"slices"
	"time"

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
	const freesUnit = false // an order whose refund is owed has given its unit back already
	return s.withPayments(ctx, seen, freesUnit, func(tx *order.Tx, o model.Order, known []model.Payment) error {
		i := slices.IndexFunc(known, func(k model.Payment) bool { return k.ID == paymentID })
		if i < 0 || known[i].Status == model.PaymentKept {
			return model.Refuse(model.CodeWrongState, "这笔款项无需退回：订单%s", "This payment is not owed back: its order is %s", o.Status.Name())
		}
		return s.finishRefund(tx, o, known[i], model.Act{ActorID: actor.UserID, Now: s.clock.Now()})
	})
}

// finishRefund records that p went back, and finishes the refund of the order that it paid.
func (s *Payments) finishRefund(tx *order.Tx, o model.Order, p model.Payment, act model.Act) (err error) {
	if p.Status == model.PaymentSent {
		return s.payments.Save(tx.ShopTx, p)
	}
	if p.Status == model.PaymentKept { // refunded at the gateway itself, so the voucher must stop working
		act.Move = model.MoveRefund
		if o, err = tx.Move(o, act); err != nil {
			return err
		}
	}
	if p.Applied {
		act.Move = model.MoveRefundSent
		if _, err = tx.Move(o, act); err != nil {
			return err
		}
	}
	p.Status, p.RefundBy, p.RefundTime = model.PaymentSent, act.ActorID, &act.Now
	return s.payments.Save(tx.ShopTx, p)
}

// AfterUndo refunds an order whose gateway sent the money back while it was redeemed.
// Otherwise the order would be paid and usable again, and a refund of it would owe that money a second time.
func (s *Payments) AfterUndo(tx *order.Tx, o model.Order, now time.Time) (model.Order, error) {
	if !o.PayType.Gateway() {
		return o, nil
	}
	known, err := s.payments.OfOrder(tx.ShopTx, o.ID)
	p, refunded := firstMatch(known, o.PayType, func(k model.Payment) bool { return k.Applied && k.RefundID != "" })
	if !refunded {
		return o, err
	}
	if err := s.finishRefund(tx, o, p, model.Act{Now: now}); err != nil {
		return o, err
	}
	return tx.Lock(o.ID)
}
