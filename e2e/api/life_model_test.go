package api_test

import (
	"slices"
	"time"

	. "github.com/voucherd/voucherd/e2e/harness"
)

const byFree int64 = 5

// paperShop is a chain's books as one would keep them by hand. It shares no code
// with the server. Each operation returns the code that the API should give, or "".
type paperShop struct {
	now      func() time.Time // in the business zone
	orders   []*paperOrder
	balances map[*Client]int64
	owed     []paperDebt
	days     map[string]*paperDay
}

type paperVoucher struct {
	paperTerms
	id, stock int64
	flash     bool
}

type paperOrder struct {
	paperTerms            // as they were at the purchase, but that paying may bring useBy forward
	id, code, transaction string
	buyer                 *Client
	voucher               *paperVoucher
	unit                  int
	status, payType       int64
	placed, used          time.Time
	usedAt                *paperCounter
}

// heldUnit is 0 for an ordinary voucher, and once the unit has gone back.
func (o *paperOrder) heldUnit() int {
	if o.status > isRedeemed {
		return 0
	}
	return o.unit
}

// atBest gives an unpaid order the useBy that it would have if it were paid at the last tick.
func (o *paperOrder) atBest() paperTerms {
	terms := o.paperTerms
	if o.status == isUnpaid && o.payWithin > 0 {
		terms.useBy = o.useByIfPaid(o.placed.Add(o.payWithin - paperTick))
	}
	return terms
}

// paperCounter is one shop of the chain.
type paperCounter struct {
	id   int64
	name string
	head bool
}

// paperClerk is someone at a counter.
type paperClerk struct {
	*Client
	at    *paperCounter
	owner bool
}

type paperDebt struct {
	order               *paperOrder
	transaction, reason string
	amount, payType     int64
}

type paperSum struct{ count, amount int64 }

func (s *paperSum) add(n int64, o *paperOrder) {
	s.count, s.amount = s.count+n, s.amount+n*o.price
}
func (s paperSum) json() M { return M{"count": float64(s.count), "amount": float64(s.amount)} }

type paperDay struct {
	orders                           int64
	paid, redeemed, refunded, unused paperSum
	paidBy                           [byFree + 1]paperSum
	redeemedAt                       map[*paperCounter]paperSum
}

func (p *paperShop) day() *paperDay {
	today := p.now().Format(time.DateOnly)
	if p.days[today] == nil {
		p.days[today] = &paperDay{redeemedAt: map[*paperCounter]paperSum{}}
	}
	return p.days[today]
}

func (p *paperShop) past(t time.Time) bool { return !t.IsZero() && !p.now().Before(t) }

func (p *paperShop) overdue(o *paperOrder) bool {
	return o.status <= isPaid && p.past(o.useBy) || o.status == isUnpaid && o.payWithin > 0 && p.past(o.placed.Add(o.payWithin))
}

// held returns the buyer's live orders of a flash sale, lowest unit first.
func (p *paperShop) held(buyer *Client, v *paperVoucher) []*paperOrder {
	held := slices.DeleteFunc(slices.Clone(p.orders), func(o *paperOrder) bool { return o.buyer != buyer || o.voucher != v || o.heldUnit() == 0 })
	slices.SortFunc(held, func(a, b *paperOrder) int { return a.unit - b.unit })
	return held
}

// closed is why nobody can buy the voucher, if so.
func (p *paperShop) closed(v *paperVoucher) string {
	switch {
	case p.past(v.useBy):
		return "ended"
	case v.flash && v.stock == 0:
		return "sold_out"
	}
	return ""
}

// buy also returns the order that the reply should name. An ordinary voucher's unit is 0.
func (p *paperShop) buy(buyer *Client, v *paperVoucher, unit int) (string, *paperOrder) {
	held, limit := p.held(buyer, v), max(1, v.limit)
	switch i := slices.IndexFunc(held, func(o *paperOrder) bool { return o.unit == unit }); {
	case i >= 0:
		return "already_ordered", held[i]
	case unit > limit, limit > 1 && len(held) >= limit:
		return "limit_reached", nil
	case len(held) >= limit:
		return "already_ordered", held[0]
	case p.closed(v) != "":
		return p.closed(v), nil
	}
	o := &paperOrder{paperTerms: v.paperTerms, buyer: buyer, voucher: v, unit: unit, status: isUnpaid, placed: p.now()}
	v.stock--
	p.day().orders++
	p.orders = append(p.orders, o)
	if o.price == 0 {
		p.take(1, o, byFree)
	}
	return "", o
}

func (p *paperShop) topUp(buyer *Client, amount int64) string {
	if p.balances[buyer]+amount < 0 {
		return "insufficient_balance"
	}
	p.balances[buyer] += amount
	return ""
}

// take books the order's price as coming in (n = 1) or as never paid after all (n = -1).
func (p *paperShop) take(n int64, o *paperOrder, payType int64) {
	p.day().paid.add(n, o)
	p.day().paidBy[payType].add(n, o)
	o.status, o.payType = isPaid, payType
	if n < 0 {
		o.status, o.payType = isUnpaid, 0
	} else if payType != byCounter {
		o.useBy = o.useByIfPaid(p.now())
	}
}

func (p *paperShop) pay(o *paperOrder) string {
	if o.status == isPaid && o.payType == byFree {
		return ""
	}
	if o.status != isUnpaid {
		return "wrong_state"
	}
	refusal := p.topUp(o.buyer, -o.price)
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
	case d.amount != o.price:
		d.reason = "wrong_amount"
	default:
		o.transaction = d.transaction
		p.take(1, o, d.payType)
		return
	}
	p.owed = append(p.owed, d)
}

func (p *paperShop) cancel(o *paperOrder) string {
	if o.status == isPaid && o.payType == byFree {
		p.take(-1, o, byFree)
	}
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
	if o.payType == byBalance || o.payType == byFree {
		o.status = isRefunded
		return p.topUp(o.buyer, o.price)
	}
	o.status = isRefunding
	p.owed = append(p.owed, paperDebt{o, o.transaction, "refund", o.price, o.payType})
	return ""
}

func (p *paperShop) sent(i int) {
	if p.owed[i].reason == "refund" {
		p.owed[i].order.status = isRefunded
	}
	p.owed = slices.Delete(p.owed, i, i+1)
}

func (c paperClerk) sees(o *paperOrder) bool { return c.at.head || o.allBranches }

func (p *paperShop) redeem(o *paperOrder, by paperClerk, collected, override bool) string {
	switch {
	case override && !by.owner:
		return "forbidden"
	case !by.sees(o):
		return "not_found"
	case o.status > isPaid:
		return "wrong_state"
	case !override && o.obstacle(p.now()) != "":
		return "not_usable_now"
	case o.status == isUnpaid && !collected:
		return "wrong_state"
	case o.status == isUnpaid:
		p.take(1, o, byCounter)
	}
	o.status, o.used, o.usedAt = isRedeemed, p.now(), by.at
	p.use(1, o)
	return ""
}

// use books a redemption (n = 1) or its undoing (n = -1), at the counter that made it.
func (p *paperShop) use(n int64, o *paperOrder) {
	there := p.day().redeemedAt[o.usedAt]
	there.add(n, o)
	p.day().redeemedAt[o.usedAt] = there
	p.day().redeemed.add(n, o)
}

func (p *paperShop) undoable(o *paperOrder) bool {
	return o.status == isRedeemed && p.now().Sub(o.used) <= 10*time.Minute
}

func (c paperClerk) mayUndo(o *paperOrder) bool { return c.at == o.usedAt || c.at.head && c.owner }

func (p *paperShop) undo(o *paperOrder, by paperClerk) string {
	if !by.sees(o) {
		return "not_found"
	}
	if !p.undoable(o) || !by.mayUndo(o) {
		return "wrong_state"
	}
	o.status = isPaid
	p.use(-1, o)
	if o.payType == byCounter {
		p.take(-1, o, byCounter)
	}
	return ""
}

// sweep expires what is overdue, and counts what is paid but unused so far today.
func (p *paperShop) sweep() (refunded []*paperOrder) {
	p.day().unused = paperSum{}
	for _, o := range p.orders {
		if p.overdue(o) && o.status == isUnpaid {
			p.cancel(o)
		} else if p.overdue(o) {
			p.refund(o)
			refunded = append(refunded, o)
		}
		if o.status == isPaid {
			p.day().unused.add(1, o)
		}
	}
	return refunded
}
