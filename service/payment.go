package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

var (
	errNoSecret     = model.Refuse(model.CodeUnauthorized, "未配置 payment.secret，不接受支付通知", "Notifications are refused: payment.secret is not set")
	errBadSignature = model.Refuse(model.CodeUnauthorized, "签名无效", "The signature is missing or wrong")
	errStale        = model.Refuse(model.CodeUnauthorized, "时间戳与服务器时间相差超过 5 分钟", "The timestamp is more than 5 minutes from the server's time")
	errReusedID     = model.Invalid("transactionId", "已用于另一个订单或另一个金额", "was already used for another order or amount")
)

// Payments takes a gateway's word that money came in or went back.
type Payments struct {
	*core
	webhook *webhooks.Webhook // nil: notifications are refused
}

func newPayments(c *core, secret string) (p *Payments, err error) {
	p = &Payments{core: c}
	if secret != "" {
		if p.webhook, err = webhooks.NewWebhook(secret); err != nil {
			return nil, fmt.Errorf("payment.secret: %w", err)
		}
	}
	return p, nil
}

// Verify checks a notification's Standard Webhooks signature and timestamp.
func (s *Payments) Verify(body []byte, headers http.Header) error {
	if s.webhook == nil {
		return errNoSecret
	}
	switch err := s.webhook.Verify(body, headers); {
	case errors.Is(err, webhooks.ErrMessageTooOld), errors.Is(err, webhooks.ErrMessageTooNew):
		return errStale
	case err != nil:
		return errBadSignature
	}
	return nil
}

// Notify records a verified notification. Repeating one has no further effect.
func (s *Payments) Notify(ctx context.Context, n model.Notification) error {
	p, err := n.Payment(s.Now())
	if err == nil {
		err = s.record(ctx, p, n.Type.Value == model.NotifyRefunded)
	}
	// A refusal is HTTP 200, so the gateway will not ask again, and only the log knows of this money.
	if refusal := model.AsError(err); refusal != nil {
		s.log.Warn("a gateway's notification was refused", "why", refusal.Message.En, "refund", n.Type.Value == model.NotifyRefunded,
			"order", p.OrderID, "payType", int(p.PayType), "transaction", p.TransactionID, "amount", p.Amount)
	}
	return err
}

func (s *Payments) record(ctx context.Context, p model.Payment, refund bool) error {
	seen, err := s.db.Order(ctx, p.OrderID)
	if err != nil {
		return err
	}
	var tooLate *refusedMove
	err = s.withPayments(ctx, seen, refund, func(m *mover, order model.Order, known []model.Payment) (err error) {
		p.CreateTime = s.Now()
		if !refund {
			return paid(m, order, known, p)
		}
		tooLate, err = refunded(m, order, known, p)
		return err
	})
	switch {
	case repository.Duplicate(err):
		return errReusedID
	case err == nil && tooLate != nil:
		return s.explain(ctx, tooLate)
	}
	return err
}

// withPayments runs fn with the order, and so its payments, locked.
func (s *Payments) withPayments(ctx context.Context, seen *model.Order, lockStock bool, fn func(*mover, model.Order, []model.Payment) error) error {
	return s.moving(ctx, seen.ShopID, seen.VoucherID, lockStock, func(m *mover) error {
		order, err := m.LockOrder(seen.ID)
		if err != nil {
			return err
		}
		known, err := m.Payments(order.ID)
		if err != nil {
			return err
		}
		return fn(m, order, known)
	})
}

// paid pays the order with p, or else records p as a refund owed.
func paid(m *mover, order model.Order, known []model.Payment, p model.Payment) error {
	k, found := match(known, p.PayType,
		func(k model.Payment) bool { return k.Amount == p.Amount && k.TransactionID == p.TransactionID },
		func(k model.Payment) bool { return k.Amount == p.Amount && k.Reason == model.ReasonEarly })
	switch {
	case found && k.Reason == model.ReasonEarly: // this money has gone back already
		k.TransactionID, k.Reason = p.TransactionID, model.ReasonRefund
		return m.SavePayment(k)
	case found:
		return nil
	}
	act := model.Act{Move: model.MovePay, PayType: p.PayType, Now: p.CreateTime}
	p.Status = model.PaymentOwed
	switch _, payable := order.After(act); {
	case order.PayType != model.NotPaid:
		p.Reason = model.ReasonSecond
	case !payable:
		p.Reason = model.ReasonLate
	case p.Amount != order.PayValue:
		p.Reason = model.ReasonWrongAmount
	default:
		p.Status, p.Applied = model.PaymentKept, true
		if _, err := m.apply(order, act); err != nil {
			return err
		}
	}
	return m.AddPayment(p)
}

// refunded marks the payment that n speaks of as sent back. Gateways name
// either the payment's transaction or the refund's own. The latter is matched
// by amount, first to a refund that the owner has reported, lest one refund settle two debts.
// A redeemed order cannot be refunded, so that is tooLate; the payment keeps the word for finishRefund.
func refunded(m *mover, order model.Order, known []model.Payment, n model.Payment) (tooLate *refusedMove, err error) {
	unconfirmed := func(status model.PaymentStatus) func(model.Payment) bool {
		return func(k model.Payment) bool { return k.Amount == n.Amount && k.Status == status && k.RefundID == "" }
	}
	k, found := match(known, n.PayType,
		func(k model.Payment) bool { return k.TransactionID == n.TransactionID || k.RefundID == n.TransactionID },
		unconfirmed(model.PaymentSent), unconfirmed(model.PaymentOwed), unconfirmed(model.PaymentKept),
		func(k model.Payment) bool { return k.Amount > n.Amount && k.Status != model.PaymentSent })
	switch {
	case !found: // the refund overtook its payment's notification
		n.Status, n.Reason, n.RefundID, n.RefundTime = model.PaymentSent, model.ReasonEarly, n.TransactionID, &n.CreateTime
		return nil, m.AddPayment(n)
	case k.Amount != n.Amount:
		return nil, model.Invalid("amount", "必须是全额 %d：不支持部分退款", "must be the whole %d: a refund cannot be partial", k.Amount)
	}
	k.RefundID = cmp.Or(k.RefundID, n.TransactionID)
	act := model.Act{Move: model.MoveRefund, Now: n.CreateTime}
	if k.Applied && order.Status == model.Redeemed {
		return &refusedMove{order, act}, m.SavePayment(k)
	}
	return nil, sendBack(m, order, k, act)
}

// finishRefund refunds a paid order whose money went back while it stood redeemed, so that it is not owed again.
func finishRefund(m *mover, order model.Order, now time.Time) (model.Order, error) {
	known, err := m.Payments(order.ID)
	p, gone := match(known, order.PayType, func(k model.Payment) bool { return k.Applied && k.RefundID != "" })
	if !gone {
		return order, err
	}
	if err := sendBack(m, order, p, model.Act{Now: now}); err != nil {
		return order, err
	}
	return m.LockOrder(order.ID)
}

// match returns the gateway's oldest payment that fits the first rule that any fits.
func match(known []model.Payment, gateway model.PayType, rules ...func(model.Payment) bool) (model.Payment, bool) {
	for _, fits := range rules {
		for _, k := range known {
			if k.PayType == gateway && fits(k) {
				return k, true
			}
		}
	}
	return model.Payment{}, false
}

// sendBack records that p went back, and finishes the refund of the order that it paid.
func sendBack(m *mover, order model.Order, p model.Payment, act model.Act) (err error) {
	if p.Status == model.PaymentSent {
		return m.SavePayment(p)
	}
	if p.Status == model.PaymentKept { // refunded at the gateway itself, so the voucher must stop working
		act.Move = model.MoveRefund
		if order, err = m.apply(order, act); err != nil {
			return err
		}
	}
	if p.Applied {
		act.Move = model.MoveRefundSent
		if _, err = m.apply(order, act); err != nil {
			return err
		}
	}
	p.Status, p.RefundBy, p.RefundTime = model.PaymentSent, act.ActorID, &act.Now
	return m.SavePayment(p)
}

// Owed lists the gateway money that the shop has still to send back.
func (s *Payments) Owed(ctx context.Context, actor model.Actor, page model.Page) (model.List[model.Payment], error) {
	return s.db.RefundsOwed(ctx, actor.ShopID, page)
}

// MarkSent takes the owner's word that a refund owed was sent. Saying it twice changes nothing.
func (s *Payments) MarkSent(ctx context.Context, actor model.Actor, paymentID int64) error {
	p, err := s.db.Payment(ctx, actor.ShopID, paymentID)
	if err != nil {
		return err
	}
	seen, err := s.db.ShopOrder(ctx, actor.ShopID, p.OrderID)
	if err != nil {
		return err
	}
	return s.withPayments(ctx, seen, false, func(m *mover, order model.Order, known []model.Payment) error {
		i := slices.IndexFunc(known, func(k model.Payment) bool { return k.ID == paymentID })
		if i < 0 || known[i].Status == model.PaymentKept {
			return model.Refuse(model.CodeWrongState, "这笔款项无需退回：订单%s", "This payment is not owed back: its order is %s", order.Status.Name())
		}
		return sendBack(m, order, known[i], model.Act{ActorID: actor.UserID, Now: s.Now()})
	})
}
