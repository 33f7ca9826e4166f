package history

import "slices"

// The rules of a shop's money.
const (
	Balanced Rule = "a balance is its top-ups less what its orders hold"
	Entered  Rule = "the ledger has each payment and refund once, and leads to the balance"
	PaidOnce Rule = "a gateway payment is recorded once, and kept only for a live order"
)

func (j *judge) balances() {
	spent := map[int64]int64{}
	for _, try := range j.Tries {
		spent[try.Buyer] = 0
	}
	for buyer := range j.Balances {
		spent[buyer] = 0
	}
	for _, o := range j.Orders {
		if o.PayType == byBalance && o.Status != refunded {
			spent[o.Buyer] += j.Price
		}
	}
	for buyer, held := range spent {
		balance, want := j.Balances[buyer], j.asked[subject{action: TopUp, id: buyer}]
		paidIn := balance + held
		j.require(balance >= 0 && (paidIn == want.least*j.Price || paidIn == want.most*j.Price), Balanced,
			"buyer %d has %d and has spent %d, after top-ups %+v", buyer, balance, held, want)
	}
}

func (j *judge) ledger() {
	sums, ofOrder := map[int64]int64{}, map[int64][]int64{}
	for buyer := range j.Balances {
		sums[buyer] = 0
	}
	for _, e := range j.Entries {
		sums[e.Buyer] += e.Amount
		ofOrder[e.Order] = append(ofOrder[e.Order], e.Amount)
		j.require(e.Balance == sums[e.Buyer] && e.Balance >= 0, Entered, "the entries up to %+v come to %d", e, sums[e.Buyer])
	}
	for buyer, sum := range sums {
		j.require(sum == j.Balances[buyer], Entered, "buyer %d has %d, but a ledger of %d", buyer, j.Balances[buyer], sum)
	}
	for _, o := range j.Orders {
		var want []int64
		if o.PayType == byBalance {
			want = append(want, -j.Price)
			if o.Status == refunded {
				want = append(want, j.Price)
			}
		}
		j.require(slices.Equal(ofOrder[o.ID], want), Entered, "order %d has the entries %v, not %v", o.ID, ofOrder[o.ID], want)
	}
}

func (j *judge) payments() {
	rows, uses, kept := map[subject]int64{}, map[string]int{}, map[int64]int{}
	for s := range j.asked {
		if s.action == Notify {
			rows[s] = 0
		}
	}
	for _, p := range j.Payments {
		rows[subject{Notify, p.Order, p.Transaction}]++
		uses[p.Transaction]++
		j.require(uses[p.Transaction] == 1, PaidOnce, "transaction %s is recorded again, for order %d", p.Transaction, p.Order)
		if p.Kept {
			kept[p.Order]++
		}
	}
	for s, n := range rows {
		j.require(j.asked[s].allow(n), PaidOnce, "order %d has %d payments %s, for %+v", s.id, n, s.key, j.asked[s])
	}
	for _, o := range j.Orders {
		want := 0
		if o.PayType == byAlipay {
			j.require(slices.ContainsFunc(j.Payments, func(p Payment) bool { return p.Order == o.ID }), PaidOnce, "no payment paid %+v", o)
			if holdsUnit(o.Status) {
				want = 1
			}
		}
		j.require(kept[o.ID] == want, PaidOnce, "%d payments of %+v are kept", kept[o.ID], o)
	}
}

// mayLackMoney is false if the buyer had topped up before the try, and no other order ever took that money.
func (j *judge) mayLackMoney(try Try) bool {
	return !j.wonBefore(try, func(t Try) bool { return t.Action == TopUp && t.Buyer == try.Buyer }) ||
		slices.ContainsFunc(j.Orders, func(o Order) bool { return o.Buyer == try.Buyer && o.ID != try.Order && o.PayType == byBalance })
}

func (j *judge) reusesTransaction(try Try) bool {
	return slices.ContainsFunc(j.Payments, func(p Payment) bool { return p.Transaction == try.Key && p.Order != try.Order })
}
