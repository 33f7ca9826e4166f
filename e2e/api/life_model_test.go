package api_test

import (
	"slices"
	"time"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// paperShop is a shop's books as one would keep them by hand. It shares no code
// with the server. Each operation returns the code that the API should give, or "".
type paperShop struct {
	now      func() time.Time
	today    func() string
	orders   []*paperOrder
	balances map[*Client]int64
	owed     []paperDebt
	days     map[string]*paperDay
}

type paperVoucher struct {
	id, price, stock int64
	flash            bool
	payWithin        time.Duration // 0: none
	useBy            time.Time     // zero: none
}

type paperOrder struct {
	id, code, transaction string
	buyer                 *Client
	voucher               *paperVoucher
	status, payType       int64
	placed, used          time.Time
}

type paperDebt struct {
	order               *paperOrder
	transaction, reason string
	amount, payType     int64
}

type paperSum struct{ count, amount int64 }

func (s *paperSum) add(n int64, o *paperOrder) {
	s.count, s.amount = s.count+n, s.amount+n*o.voucher.price
}
func (s paperSum) json() M { return M{"count": float64(s.count), "amount": float64(s.amount)} }

type paperDay struct {
	orders                           int64
	paid, redeemed, refunded, unused paperSum
	paidBy                           [5]paperSum
}

func (p *paperShop) day() *paperDay {
	if p.days[p.today()] == nil {
		p.days[p.today()] = &paperDay{}
	}
	return p.days[p.today()]
}

func (p *paperShop) past(t time.Time) bool { return !t.IsZero() && !p.now().Before(t) }

func (p *paperShop) overdue(o *paperOrder) bool {
	v := o.voucher
	return o.status <= isPaid && p.past(v.useBy) || o.status == isUnpaid && v.payWithin > 0 && p.past(o.placed.Add(v.payWithin))
}

func (p *paperShop) buy(buyer *Client, v *paperVoucher) string {
	switch {
	case v.flash && slices.ContainsFunc(p.orders, func(o *paperOrder) bool { return o.buyer == buyer && o.voucher == v && o.status <= isRedeemed }):
		return "already_ordered"
	case p.past(v.useBy):
		return "ended"
	case v.flash && v.stock == 0:
		return "sold_out"
	}
	v.stock--
	p.day().orders++
	p.orders = append(p.orders, &paperOrder{buyer: buyer, voucher: v, status: isUnpaid, placed: p.now()})
	return ""
}

func (p *paperShop) topUp(buyer *Client, amount int64) string {
	if p.balances[buyer]+amount < 0 {
		return "insufficient_balance"
	}
	p.balances[buyer] += amount
	return ""
}

// take books the order's price as coming in (n = 1) or as handed back over the counter (n = -1).
func (p *paperShop) take(n int64, o *paperOrder, payType int64) {
	p.day().paid.add(n, o)
	p.day().paidBy[payType].add(n, o)
	o.status, o.payType = isPaid, payType
	if n < 0 {
		o.status, o.payType = isUnpaid, 0
	}
}

func (p *paperShop) pay(o *paperOrder) string {
	if o.status != isUnpaid {
		return "wrong_state"
	}
	refusal := p.topUp(o.buyer, -o.voucher.price)
	if refusal == "" {
		p.take(1, o, byBalance)
	}
	return refusal
}

func (p *paperShop) gatewayPaid(d paperDebt) {
	switch o := d.order; {
	case o.status == isCancelled:
		d.reason = "late"
	case o.status != isUnpaid:
		d.reason = "second"
	case d.amount != o.voucher.price:
		d.reason = "wrong_amount"
	default:
		o.transaction = d.transaction
		p.take(1, o, d.payType)
		return
	}
	p.owed = append(p.owed, d)
}

func (p *paperShop) cancel(o *paperOrder) string {
	if o.status != isUnpaid {
		return "wrong_state"
	}
	o.status = isCancelled
	o.voucher.stock++
	return ""
}

func (p *paperShop) refund(o *paperOrder) string {
	if o.status != isPaid {
		return "wrong_state"
	}
	o.voucher.stock++
	p.day().refunded.add(1, o)
	if o.payType == byBalance {
		o.status = isRefunded
		return p.topUp(o.buyer, o.voucher.price)
	}
	o.status = isRefunding
	p.owed = append(p.owed, paperDebt{o, o.transaction, "refund", o.voucher.price, o.payType})
	return ""
}

func (p *paperShop) sent(i int) {
	if p.owed[i].reason == "refund" {
		p.owed[i].order.status = isRefunded
	}
	p.owed = slices.Delete(p.owed, i, i+1)
}

func (p *paperShop) redeem(o *paperOrder, collected bool) string {
	if o.status == isUnpaid && collected {
		p.take(1, o, byCounter)
	}
	if o.status != isPaid {
		return "wrong_state"
	}
	o.status, o.used = isRedeemed, p.now()
	p.day().redeemed.add(1, o)
	return ""
}

func (p *paperShop) undo(o *paperOrder) string {
	if o.status != isRedeemed || p.now().Sub(o.used) > 10*time.Minute {
		return "wrong_state"
	}
	o.status = isPaid
	p.day().redeemed.add(-1, o)
	if o.payType == byCounter {
		p.take(-1, o, byCounter)
	}
	return ""
}

// sweep expires what is overdue, and counts what is paid but unused so far today.
func (p *paperShop) sweep() {
	p.day().unused = paperSum{}
	for _, o := range p.orders {
		if p.overdue(o) && p.cancel(o) != "" {
			p.refund(o)
		}
		if o.status == isPaid {
			p.day().unused.add(1, o)
		}
	}
}
