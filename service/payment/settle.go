package payment

import (
	"cmp"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service/order"
)

// settle moves the order to where its money now puts it, and then says of each payment whether it is kept, owed or sent.
// It returns the order as that leaves it. act says who makes the moves, and when.
func (b *book) settle(tx *order.Tx, o model.Order, act model.Act) (model.Order, error) {
	if o.Status == model.Refunded {
		b.keepPayerRefunded()
	}
	o, err := b.moveOrder(tx, o, act)
	for _, p := range b.payments {
		setStatus(p, o, act.Now)
	}
	return o, err
}

// keepPayerRefunded mends a refunded order whose refund was matched to the wrong one of two equal payments.
// The one that did go back becomes the payer.
func (b *book) keepPayerRefunded() {
	if payer := b.payer(); payer != nil && !payer.WentBack() {
		gone := b.findLike(*payer, (*model.Payment).WentBack)
		payer.Applied, gone.Applied, gone.Reason = false, true, payer.Reason
	}
}

func (b *book) moveOrder(tx *order.Tx, o model.Order, act model.Act) (model.Order, error) {
	// A checkout's payment is on its way back as soon as it is owed.
	fits := func(p *model.Payment) bool {
		return !p.WentBack() && p.Amount == o.PayValue && (p.Number == "" || p.Status != model.PaymentOwed)
	}
	// A payment that is listed as owed does not give an order life, since the owner may be sending it back.
	fresh := b.find(func(p *model.Payment) bool { return fits(p) && p.Status != model.PaymentOwed })
	switch payer := b.payer(); {
	case o.Status == model.Unpaid && fresh != nil:
		return pay(tx, o, fresh, act)
	case payer == nil || !payer.WentBack():
		return o, nil
	case o.Status == model.Refunding:
		act.Move = model.MoveRefundSent
		return tx.Move(o, act)
	case o.Status == model.Refunded:
		// A payer has a reason if the buyer, the owner or the sweep ended its order. That stands.
		if payer.Reason == "" && b.arrived && fresh != nil {
			return replace(tx, o, payer, fresh)
		}
		return o, nil
	case b.find(fits) != nil:
		return replace(tx, o, payer, b.find(fits))
	case o.Status == model.Paid:
		return refund(tx, o, act)
	default: // redeemed: the payer keeps its refund's ID, for the case that the redemption is undone
		return o, nil
	}
}

// pay pays the order with p, if it is still in time.
func pay(tx *order.Tx, o model.Order, p *model.Payment, act model.Act) (model.Order, error) {
	act.Move, act.PayType = model.MovePay, p.PayType
	if p.Applied = o.Payable(act.Now); !p.Applied {
		return o, nil
	}
	return tx.Move(o, act)
}

// replace lets p pay the order in the place of a payer that has gone back, if the order can live on.
func replace(tx *order.Tx, o model.Order, payer, p *model.Payment) (model.Order, error) {
	o, err := tx.ReplacePayment(o, p.PayType)
	if o.Status.Live() {
		payer.Applied, p.Applied = false, true
	}
	return o, err
}

// refund ends an order whose money went back at the gateway itself, so that its code stops working.
func refund(tx *order.Tx, o model.Order, act model.Act) (_ model.Order, err error) {
	for _, act.Move = range []model.Move{model.MoveRefund, model.MoveRefundSent} {
		if o, err = tx.Move(o, act); err != nil {
			break
		}
	}
	return o, err
}

func setStatus(p *model.Payment, o model.Order, now time.Time) {
	switch {
	case p.Applied && o.Status.Live():
		p.Status, p.Reason, p.RefundTime = model.PaymentKept, "", nil
	case p.WentBack():
		p.Status, p.RefundTime = model.PaymentSent, cmp.Or(p.RefundTime, &now)
		if !p.Applied {
			p.Reason = cmp.Or(p.Reason, model.ReasonRefund)
		}
	case p.Status != model.PaymentOwed:
		p.Status, p.Reason, p.RefundTime = model.PaymentOwed, whyOwed(o, now), nil
	}
}

// whyOwed says why a payment did not pay the order.
func whyOwed(o model.Order, now time.Time) model.RefundReason {
	switch {
	case o.PayType != model.NotPaid:
		return model.ReasonSecond
	case !o.Payable(now):
		return model.ReasonLate
	default:
		return model.ReasonWrongAmount
	}
}
