package history

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func at(second float64) time.Time {
	return time.Unix(1_800_000_000, 0).Add(time.Duration(second * float64(time.Second)))
}

func try(action Action, buyer, order int64, second float64, code string) Try {
	return Try{Action: action, Buyer: buyer, Order: order, Start: at(second), End: at(second + 0.5), Code: code}
}

type sale struct {
	History
	Books
}

// soundSale has 3 units. Buyer 1 pays and redeems; 2 hears of their order only on a retry; 3's server dies
// under them and their order expires; 4 is turned away; 5 pays by a gateway and is refunded; 6 gets that unit.
func soundSale() *sale {
	return &sale{
		History{
			Units: 3, Price: 80, Back: at(4), SoldOut: at(14),
			Outages: []Outage{{Instance: 0, From: at(2.2), To: at(2.8)}},
			Tries: []Try{
				try(TopUp, 1, 0, 0, "busy"), try(TopUp, 1, 0, 1, OK), try(Buy, 1, 101, 1, OK),
				try(Pay, 1, 101, 3, "busy"), try(Pay, 1, 101, 4, "wrong_state"), try(Redeem, 1, 101, 5, OK),
				try(Buy, 2, 0, 1, "order_pending"), try(Buy, 2, 102, 3, "already_ordered"),
				try(Buy, 3, 0, 2, NoAnswer), try(Buy, 3, 0, 7, "sold_out"),
				try(Buy, 4, 0, 1, "busy"), try(Buy, 4, 0, 3, "sold_out"),
				try(Buy, 5, 105, 6, OK), try(Notify, 5, 105, 7, OK), try(Notify, 5, 105, 8, OK), try(Refund, 5, 105, 9, OK),
				try(Buy, 6, 106, 10, OK),
			},
		},
		Books{
			Orders: []Order{
				{101, 1, redeemed, byBalance, at(1.1)}, {102, 2, unpaid, 0, at(1.9)}, {103, 3, cancelled, 0, at(2.1)},
				{105, 5, refunding, byAlipay, at(6.1)}, {106, 6, unpaid, 0, at(10.1)},
			},
			Events: []Event{
				{101, Pay, unpaid, paid, at(3.1)}, {101, Redeem, paid, redeemed, at(5.1)}, {103, expire, unpaid, cancelled, at(5.5)},
				{105, Pay, unpaid, paid, at(7.1)}, {105, Refund, paid, refunding, at(9.1)},
			},
			Payments: []Payment{{Order: 105}},
			Balances: map[int64]int64{1: 0}, Ledgers: map[int64]int64{1: 0},
		},
	}
}

func (s *sale) add(tries ...Try) { s.Tries = append(s.Tries, tries...) }

func (s *sale) recode(buyer int64, from, to string) {
	s.Tries[slices.IndexFunc(s.Tries, func(t Try) bool { return t.Buyer == buyer && t.Code == from })].Code = to
}

func TestSoundHistoryPasses(t *testing.T) {
	s := soundSale()
	assert.Empty(t, Check(s.History, s.Books))
}

func TestBrokenHistoryBreaksExactlyItsRules(t *testing.T) {
	late := Try{Action: Buy, Buyer: 4, Start: at(20), End: at(22.001), Code: "busy"}
	for name, c := range map[string]struct {
		spoil func(*sale)
		rules []Rule
	}{
		"an acknowledged order is lost":   {func(s *sale) { s.Orders, s.Stock = s.Orders[:4], 1 }, []Rule{Acknowledged}},
		"a repeat buyer gets a wrong ID":  {func(s *sale) { s.add(try(Buy, 2, 999, 20, "already_ordered")) }, []Rule{Acknowledged}},
		"two buyers get one ID":           {func(s *sale) { s.add(try(Buy, 4, 106, 20, OK)) }, []Rule{Acknowledged, OneOwner}},
		"busy placed an order":            {func(s *sale) { s.recode(2, "order_pending", "busy") }, []Rule{Explained}},
		"an order is older than its try":  {func(s *sale) { s.Orders[1].Created = at(0.9) }, []Rule{Explained}},
		"a pending winner hears sold out": {func(s *sale) { s.recode(2, "already_ordered", "sold_out") }, []Rule{Truthful}},
		"sold out before the expiry":      {func(s *sale) { s.add(try(Buy, 3, 0, 4, "sold_out")) }, []Rule{Truthful}},
		"a unit vanishes":                 {func(s *sale) { s.Units++ }, []Rule{AddsUp}},
		"the stock is negative":           {func(s *sale) { s.Units, s.Stock = 2, -1 }, []Rule{AddsUp}},
		"one unknown try places two": {func(s *sale) {
			s.Units, s.Orders = 4, append(s.Orders, Order{107, 2, unpaid, 0, at(2)})
		}, []Rule{Explained, OneEach}},
		"the rest is never sold":           {func(s *sale) { s.SoldOut = time.Time{} }, []Rule{NotStranded}},
		"the rest is sold late":            {func(s *sale) { s.SoldOut = at(14.001) }, []Rule{NotStranded}},
		"an answer is late":                {func(s *sale) { s.add(late) }, []Rule{Answered}},
		"no answer before the outage":      {func(s *sale) { s.add(try(Buy, 4, 0, 1, NoAnswer)) }, []Rule{Answered}},
		"no answer after the outage":       {func(s *sale) { s.add(try(Buy, 4, 0, 3, NoAnswer)) }, []Rule{Answered}},
		"the other instance was down":      {func(s *sale) { s.Outages[0].Instance = 1 }, []Rule{Answered}},
		"a buyer is logged out":            {func(s *sale) { s.recode(4, "busy", "unauthorized") }, []Rule{Expected}},
		"an internal error":                {func(s *sale) { s.recode(4, "busy", "internal") }, []Rule{Expected}},
		"an acknowledged cancel is lost":   {func(s *sale) { s.add(try(Cancel, 6, 106, 20, OK)) }, []Rule{MovedOnce}},
		"a refused redemption happened":    {func(s *sale) { s.Tries[5].Code = "wrong_state" }, []Rule{MovedOnce}},
		"an order expires twice":           {func(s *sale) { s.Events = append(s.Events, s.Events[2]) }, []Rule{MovedOnce, EventsLead}},
		"a status has no event":            {func(s *sale) { s.Orders[4].Status = paid }, []Rule{EventsLead}},
		"a retried top-up counts twice":    {func(s *sale) { s.Balances[1], s.Ledgers[1] = 80, 80 }, []Rule{Balanced}},
		"an acknowledged top-up is lost":   {func(s *sale) { s.add(try(TopUp, 4, 0, 20, OK)) }, []Rule{Balanced}},
		"a stranger has money":             {func(s *sale) { s.Balances[9], s.Ledgers[9] = 1, 1 }, []Rule{Balanced}},
		"a ledger differs":                 {func(s *sale) { s.Ledgers[1] = 80 }, []Rule{Balanced}},
		"a notification counts twice":      {func(s *sale) { s.Payments = append(s.Payments, s.Payments[0]) }, []Rule{PaidOnce}},
		"a payment is lost":                {func(s *sale) { s.add(try(Notify, 3, 103, 20, OK)) }, []Rule{PaidOnce}},
		"a refunded order's money is kept": {func(s *sale) { s.Payments[0].Kept = true }, []Rule{PaidOnce}},
	} {
		t.Run(name, func(t *testing.T) {
			s := soundSale()
			c.spoil(s)
			broken := map[Rule]bool{}
			for _, breach := range Check(s.History, s.Books) {
				broken[breach.Rule] = true
			}
			assert.ElementsMatch(t, c.rules, slices.Collect(maps.Keys(broken)))
		})
	}
}
