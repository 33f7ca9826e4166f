package payment

import (
	"cmp"
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/order"
)

var errReusedID = model.Invalid("transactionId", "已用于另一个订单或另一个金额", "was already used for another order or amount")

// Notify records a verified notification. Repeating one has no further effect.
func (s *Payments) Notify(ctx context.Context, n form.Notification) error {
	p, err := n.Payment(s.clock.Now())
	if err == nil {
		err = s.record(ctx, p, n.Type.Value == form.NotifyRefunded)
	}
	// A refusal is HTTP 200, so the gateway will not send this again. The log is then the only trace of the money.
	if refusal := model.AsError(err); refusal != nil {
		s.log.Warn("a gateway's notification was refused", "why", refusal.Message.En, "refund", n.Type.Value == form.NotifyRefunded,
			"order", p.OrderID, "payType", int(p.PayType), "transaction", p.TransactionID, "amount", p.Amount)
	}
	return err
}

func (s *Payments) record(ctx context.Context, p model.Payment, refund bool) error {
	seen, err := s.orders.Get(ctx, p.OrderID)
	if err != nil {
		return err
	}
	var alreadyRedeemed *order.RefusedMove
	err = s.withPayments(ctx, seen, refund, func(tx *order.Tx, o model.Order, known []model.Payment) (err error) {
		p.CreateTime = s.clock.Now()
		if !refund {
			return s.recordPaid(tx, o, known, p)
		}
		alreadyRedeemed, err = s.recordRefunded(tx, o, known, p)
		return err
	})
	switch {
	case sqldb.IsDuplicate(err):
		return errReusedID
	case err == nil && alreadyRedeemed != nil:
		return s.mover.Explain(ctx, alreadyRedeemed)
	}
	return err
}

// recordPaid pays the order with p. If p cannot pay it, p becomes a refund owed.
func (s *Payments) recordPaid(tx *order.Tx, o model.Order, known []model.Payment, p model.Payment) error {
	payment, found := firstMatch(known, p.PayType,
		func(k model.Payment) bool { return k.Amount == p.Amount && k.TransactionID == p.TransactionID },
		func(k model.Payment) bool { return k.Amount == p.Amount && k.Reason == model.ReasonEarly })
	switch {
	case found && payment.Reason == model.ReasonEarly: // its refund was reported first, so this money has gone back already
		payment.TransactionID, payment.Reason = p.TransactionID, model.ReasonRefund
		return s.payments.Save(tx.ShopTx, payment)
	case found:
		return nil
	}
	act := model.Act{Move: model.MovePay, PayType: p.PayType, Now: p.CreateTime}
	p.Status = model.PaymentOwed
	switch _, payable := o.After(act); {
	case o.PayType != model.NotPaid:
		p.Reason = model.ReasonSecond
	case !payable:
		p.Reason = model.ReasonLate
	case p.Amount != o.PayValue:
		p.Reason = model.ReasonWrongAmount
	default:
		p.Status, p.Applied = model.PaymentKept, true
		if _, err := tx.Move(o, act); err != nil {
			return err
		}
	}
	return s.payments.Add(tx.ShopTx, p)
}

// recordRefunded finds the payment that the refund n is for, and marks it as sent back.
//
// A gateway names either the payment's transaction or the refund's own. In the second case the payment is found
// by its amount. One that the owner has marked as sent is tried first, so that one refund cannot clear two debts.
func (s *Payments) recordRefunded(tx *order.Tx, o model.Order, known []model.Payment, n model.Payment,
) (alreadyRedeemed *order.RefusedMove, err error) {
	unconfirmed := func(status model.PaymentStatus) func(model.Payment) bool {
		return func(k model.Payment) bool { return k.Amount == n.Amount && k.Status == status && k.RefundID == "" }
	}
	payment, found := firstMatch(known, n.PayType,
		func(k model.Payment) bool { return k.TransactionID == n.TransactionID || k.RefundID == n.TransactionID },
		unconfirmed(model.PaymentSent), unconfirmed(model.PaymentOwed), unconfirmed(model.PaymentKept),
		func(k model.Payment) bool { return k.Amount > n.Amount && k.Status != model.PaymentSent })
	switch {
	case !found: // the refund overtook its payment's notification
		n.Status, n.Reason, n.RefundID, n.RefundTime = model.PaymentSent, model.ReasonEarly, n.TransactionID, &n.CreateTime
		return nil, s.payments.Add(tx.ShopTx, n)
	case payment.Amount != n.Amount:
		return nil, model.Invalid("amount", "必须是全额 %d：不支持部分退款", "must be the whole %d: a refund cannot be partial", payment.Amount)
	}
	payment.RefundID = cmp.Or(payment.RefundID, n.TransactionID)
	act := model.Act{Move: model.MoveRefund, Now: n.CreateTime}
	if payment.Applied && o.Status == model.Redeemed {
		// The gateway refunded an order that is already redeemed. Store the refund ID now, so that
		// undoing the redemption later refunds the order without owing the money twice.
		return &order.RefusedMove{Order: o, Act: act}, s.payments.Save(tx.ShopTx, payment)
	}
	return nil, s.finishRefund(tx, o, payment, act)
}
