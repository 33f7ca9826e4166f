package history

// The rules of an order's life after the purchase. Nobody in a history undoes a redemption.
const (
	MovedOnce  Rule = "an acknowledged move happened once, and a refused one did not"
	EventsLead Rule = "an order's events lead to its status"
	Balanced   Rule = "a balance is its top-ups less what its orders hold"
	PaidOnce   Rule = "a gateway payment is recorded once, and kept only for a live order"
)

// expire is the one move that nobody asks for.
const expire Action = "expire"

// subject is an action on one order, or for a top-up, one buyer.
type subject struct {
	action Action
	id     int64
}

// bounds says how often something can have happened, by the answers alone.
type bounds struct{ least, most int64 }

func (b bounds) allow(n int64) bool { return b.least <= n && n <= b.most }

// asked gathers the tries of each subject, none of which may take effect twice.
func (j *judge) asked() map[subject]bounds {
	asked := map[subject]bounds{}
	for _, try := range j.Tries {
		s := subject{try.Action, try.Order}
		if try.Action == TopUp {
			s.id = try.Buyer
		}
		switch try.Outcome() {
		case Won:
			asked[s] = bounds{1, 1}
		case Unknown:
			asked[s] = bounds{asked[s].least, 1}
		}
	}
	return asked
}

func (j *judge) moves() {
	asked := j.asked()
	for _, o := range j.Orders {
		made := map[Action]int64{}
		for _, e := range j.events[o.ID] {
			made[e.Move]++
		}
		if o.PayType == byAlipay {
			made[Pay]-- // the gateway's, which payments judges
		}
		for _, move := range []Action{Pay, Cancel, Redeem, Refund} {
			want := asked[subject{move, o.ID}]
			j.require(want.allow(made[move]), MovedOnce, "order %d has %d %s events, for %+v", o.ID, made[move], move, want)
		}
		j.require(made[expire] <= 1, MovedOnce, "order %d expired %d times", o.ID, made[expire])
	}
}

func (j *judge) statuses() {
	for _, o := range j.Orders {
		status, unbroken := unpaid, true
		for _, e := range j.events[o.ID] {
			status, unbroken = e.To, unbroken && e.From == status
		}
		j.require(unbroken && status == o.Status, EventsLead, "order %d is in status %d after %+v", o.ID, o.Status, j.events[o.ID])
	}
}

func (j *judge) balances() {
	asked := j.asked()
	buyers := map[int64]bool{}
	for _, try := range j.Tries {
		buyers[try.Buyer] = true
	}
	for buyer := range j.Balances {
		buyers[buyer] = true
	}
	for buyer := range buyers {
		balance := j.Balances[buyer]
		paidIn := balance
		for _, o := range j.byBuyer[buyer] {
			if o.PayType == byBalance && o.Status != refunded {
				paidIn += j.Price
			}
		}
		want := asked[subject{TopUp, buyer}]
		j.require(balance >= 0 && paidIn%j.Price == 0 && want.allow(paidIn/j.Price), Balanced,
			"buyer %d has %d and has spent %d, after top-ups %+v", buyer, balance, paidIn-balance, want)
		j.require(balance == j.Ledgers[buyer], Balanced, "buyer %d has %d, but a ledger of %d", buyer, balance, j.Ledgers[buyer])
	}
}

func (j *judge) payments() {
	asked := j.asked()
	rows, kept := map[int64]int64{}, map[int64]bool{}
	for _, p := range j.Payments {
		rows[p.Order]++
		kept[p.Order] = kept[p.Order] || p.Kept
	}
	for _, o := range j.Orders {
		want := asked[subject{Notify, o.ID}]
		if o.PayType == byAlipay {
			want.least = 1
		}
		j.require(want.allow(rows[o.ID]), PaidOnce, "order %d has %d payments, for %+v", o.ID, rows[o.ID], want)
		j.require(kept[o.ID] == (o.PayType == byAlipay && holdsUnit(o.Status)), PaidOnce, "the payment of %+v is kept: %v", o, kept[o.ID])
	}
}
