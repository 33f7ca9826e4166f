package paycore

import (
	"cmp"
	"errors"
	"slices"
	"time"
)

// RefundState is how far a refund has come, in WeChat's words.
type RefundState string

// At Alipay a refund is only ever processing or succeeded.
const (
	RefundProcessing RefundState = "PROCESSING"
	RefundSucceeded  RefundState = "SUCCESS"
	RefundClosed     RefundState = "CLOSED"   // for good; the merchant has the money again
	RefundAbnormal   RefundState = "ABNORMAL" // the money is stuck on its way
)

// Refund is money on its way back.
type Refund struct {
	Number           string // the merchant's
	ID               string
	Amount           int64
	State            RefundState
	Accepted, DoneAt time.Time
}

// Why the ledger refuses a refund.
var (
	ErrNotPaid  = errors.New("the trade has not been paid")
	ErrTooMuch  = errors.New("the refund is more than what is left of the payment")
	ErrTooOld   = errors.New("the payment is more than a year old")
	ErrNoRefund = errors.New("there is no such refund")
)

// Refused is the code that RefuseRefunds set.
type Refused string

func (r Refused) Error() string { return string(r) }

// RefuseRefunds answers every new refund with one of the gateway's error codes, until it is called with "".
func (g *Gateway) RefuseRefunds(code string) { g.locked(func() { g.ledger.refundRefusal = code }) }

// EndRefundsAs sets the state that a processing or abnormal refund has when it is next asked about.
// It is RefundSucceeded at first.
func (g *Gateway) EndRefundsAs(state RefundState) { g.locked(func() { g.ledger.refundsEndAs = state }) }

// RefundFromConsole sends money back at once, as a merchant does on the gateway's site. With 0 it is all that is left.
func (g *Gateway) RefundFromConsole(number string, amount int64) (Trade, error) {
	t, err := g.change(g.named(number), func(t *Trade) error {
		if err := g.addRefund(t, "console"+Digits(16), cmp.Or(amount, t.Refundable())); err != nil {
			return err
		}
		g.endRefund(t, &t.Refunds[len(t.Refunds)-1], RefundSucceeded)
		return nil
	})
	if err == nil && g.protocol.InstantRefunds {
		g.notify(t)
	}
	return t, err
}

// StartRefund is the merchant's request. It takes nothing on, and reports false, if the refund's number is a repeat.
func (g *Gateway) StartRefund(account, number, refundNumber string, amount int64) (t Trade, isNew bool, err error) {
	t, err = g.change(g.numbered(account, number), func(t *Trade) error {
		if r := t.refund(refundNumber); r != nil && r.Amount == amount {
			return nil
		}
		switch {
		case t.refund(refundNumber) != nil, !g.protocol.InstantRefunds && g.withRefund(account, refundNumber)() != nil:
			return ErrOtherTerms
		case t.State == Paid && g.ledger.refundRefusal != "":
			return Refused(g.ledger.refundRefusal)
		}
		isNew = true
		return g.addRefund(t, refundNumber, amount)
	})
	return t, isNew, err
}

// PollRefund is the merchant's query, which stands for the time that a refund takes. The trade's number may be "".
func (g *Gateway) PollRefund(account, number, refundNumber string) (Trade, Refund, error) {
	find := g.numbered(account, number)
	if number == "" {
		find = g.withRefund(account, refundNumber)
	}
	var refund Refund
	var justSucceeded bool
	t, err := g.change(find, func(t *Trade) error {
		r := t.refund(refundNumber)
		if r == nil {
			return ErrNoRefund
		}
		end := g.ledger.refundsEndAs
		if (r.State == RefundProcessing || r.State == RefundAbnormal) && (end == RefundSucceeded || !g.protocol.InstantRefunds) {
			g.endRefund(t, r, end)
			justSucceeded = end == RefundSucceeded
		}
		refund = *r
		return nil
	})
	if justSucceeded && g.protocol.InstantRefunds {
		g.notify(t)
	}
	return t, refund, err
}

func (g *Gateway) addRefund(t *Trade, number string, amount int64) error {
	switch {
	case t.State != Paid:
		return ErrNotPaid
	case t.TooOldToRefund(g.Now()):
		return ErrTooOld
	case amount < 1 || amount > t.Refundable():
		return ErrTooMuch
	}
	t.Refunds = append(t.Refunds, Refund{Number: number, ID: "503" + Digits(26), Amount: amount, State: RefundProcessing, Accepted: g.Now()})
	return nil
}

func (g *Gateway) endRefund(t *Trade, r *Refund, state RefundState) {
	if r.State = state; state == RefundSucceeded {
		r.DoneAt = g.Now()
		t.Refunded += r.Amount
		t.RefundsMade++
	}
}

func (g *Gateway) withRefund(account, refundNumber string) func() *Trade {
	return func() *Trade {
		for _, t := range g.ledger.trades {
			if t.Account == account && t.refund(refundNumber) != nil {
				return t
			}
		}
		return nil
	}
}

func (t *Trade) refund(number string) *Refund {
	if i := slices.IndexFunc(t.Refunds, func(r Refund) bool { return r.Number == number }); i >= 0 {
		return &t.Refunds[i]
	}
	return nil
}
