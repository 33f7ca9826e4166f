package history

import (
	"database/sql"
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
	return Try{Action: action, Buyer: buyer, Order: order, Shown: order, Start: at(second), End: at(second + 0.5), Code: code}
}

func keyed(key string, t Try) Try {
	t.Key = key
	return t
}

func row(id, buyer int64, status, payType int, second float64) Order {
	o := Order{ID: id, Buyer: buyer, Status: status, PayType: payType, Created: at(second), Price: 80}
	if holdsUnit(status) {
		o.Unit = 1
	}
	return o
}

func ordinary(o Order) Order {
	o.Ordinary, o.Unit = true, 0
	return o
}

type sale struct {
	History
	Books
}

// soundSale has 3 units. Buyer 1 pays and redeems; 2 hears of their order only on a retry; 3's server dies
// under them and their order expires; 4 is turned away; 5 pays by a gateway and is refunded; 6 gets that unit.
// Of the ordinary voucher, 7 buys two with money for one, and is refunded; 8 never hears of their order.
func soundSale() *sale {
	return &sale{
		History{
			Units: 3, Limit: 1, Price: 80, Back: at(4), SoldOut: at(14),
			Outages: []Outage{{Instance: 0, From: at(2.2), To: at(2.8)}},
			Tries: []Try{
				try(TopUp, 1, 0, 0, "busy"), try(TopUp, 1, 0, 1, OK), try(Buy, 1, 101, 1, OK),
				try(Pay, 1, 101, 3, "busy"), try(Pay, 1, 101, 4, "wrong_state"), try(Redeem, 1, 101, 5, OK),
				try(Buy, 2, 0, 1, "order_pending"), try(Buy, 2, 102, 3, "already_ordered"),
				try(Buy, 3, 0, 2, NoAnswer), try(Buy, 3, 0, 7, "sold_out"),
				try(Buy, 4, 0, 1, "busy"), try(Buy, 4, 0, 3, "sold_out"),
				try(Buy, 5, 105, 6, OK), keyed("T", try(Notify, 5, 105, 7, OK)), keyed("T", try(Notify, 5, 105, 8, OK)),
				try(Refund, 5, 105, 9, OK),
				try(Buy, 6, 106, 10, OK),
				keyed("a", try(BuyOrdinary, 7, 0, 1, "order_pending")), keyed("a", try(BuyOrdinary, 7, 201, 3, OK)),
				keyed("b", try(BuyOrdinary, 7, 202, 3, OK)), try(Pay, 7, 201, 4, "insufficient_balance"), try(Refund, 7, 201, 4, "wrong_state"),
				try(TopUp, 7, 0, 5, OK), try(Pay, 7, 201, 6, OK), try(Pay, 7, 202, 7, "insufficient_balance"),
				keyed("T", try(Notify, 7, 202, 8, "invalid")), try(Refund, 7, 201, 9, OK), try(Refund, 7, 201, 10, "wrong_state"),
				keyed("a", try(BuyOrdinary, 8, 0, 1, "busy")),
			},
		},
		Books{
			Orders: []Order{
				row(101, 1, redeemed, byBalance, 1.1), row(102, 2, unpaid, 0, 1.9), row(103, 3, cancelled, 0, 2.1),
				row(105, 5, refunding, byAlipay, 6.1), row(106, 6, unpaid, 0, 10.1),
				ordinary(row(201, 7, refunded, byBalance, 1.1)), ordinary(row(202, 7, unpaid, 0, 3.1)), ordinary(row(203, 8, unpaid, 0, 1.1)),
			},
			Events: []Event{
				{101, Pay, unpaid, paid, at(3.1)}, {101, Redeem, paid, redeemed, at(5.1)}, {103, expire, unpaid, cancelled, at(5.5)},
				{105, Pay, unpaid, paid, at(7.1)}, {105, Refund, paid, refunding, at(9.1)},
				{201, Pay, unpaid, paid, at(6.1)}, {201, Refund, paid, refunded, at(9.1)},
			},
			Payments: []Payment{{Order: 105, Transaction: "T", Amount: 80}},
			Balances: map[int64]int64{1: 0, 7: 80},
			Entries:  []Entry{{1, 0, 80, 80}, {1, 101, -80, 0}, {7, 0, 80, 80}, {7, 201, -80, 0}, {7, 201, 80, 80}},
		},
	}
}

func (s *sale) add(tries ...Try) { s.Tries = append(s.Tries, tries...) }

func (s *sale) credit(buyer, amount int64) {
	s.Balances[buyer] += amount
	s.Entries = append(s.Entries, Entry{buyer, 0, amount, s.Balances[buyer]})
}

func (s *sale) recode(buyer int64, from, to string) {
	s.Tries[slices.IndexFunc(s.Tries, func(t Try) bool { return t.Buyer == buyer && t.Code == from })].Code = to
}

func TestSoundHistoryPasses(t *testing.T) {
	for _, s := range []*sale{soundSale(), soundSaleOfUnits(), soundFreeSale()} {
		assert.Empty(t, Check(s.History, s.Books))
	}
}

func TestOrderPastItsDeadlineMayBeRefusedBeforeItExpires(t *testing.T) {
	s := soundSale()
	s.Orders[4].PayBy = sql.NullTime{Time: at(20), Valid: true}
	s.add(try(Pay, 6, 106, 20, "wrong_state"))
	assert.Empty(t, Check(s.History, s.Books))
}

// spoilings are ways to spoil a sound history, each with the rules that it breaks.
type spoilings map[string]struct {
	spoil func(*sale)
	rules []Rule
}

func (cases spoilings) run(t *testing.T, sound func() *sale) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s := sound()
			c.spoil(s)
			broken := map[Rule]bool{}
			for _, breach := range Check(s.History, s.Books) {
				broken[breach.Rule] = true
			}
			assert.ElementsMatch(t, c.rules, slices.Collect(maps.Keys(broken)))
		})
	}
}

func TestBrokenHistoryBreaksExactlyItsRules(t *testing.T) {
	late := Try{Action: Buy, Buyer: 4, Start: at(20), End: at(22.001), Code: "busy"}
	spoilings{
		"an acknowledged order is lost":   {func(s *sale) { s.Orders, s.Stock = slices.Delete(s.Orders, 4, 5), 1 }, []Rule{Acknowledged}},
		"a repeat buyer gets a wrong ID":  {func(s *sale) { s.add(try(Buy, 2, 999, 20, "already_ordered")) }, []Rule{Acknowledged}},
		"two buyers get one ID":           {func(s *sale) { s.add(try(Buy, 4, 106, 20, OK)) }, []Rule{Acknowledged, OneOwner}},
		"busy placed an order":            {func(s *sale) { s.recode(2, "order_pending", "busy") }, []Rule{Explained}},
		"an order is older than its try":  {func(s *sale) { s.Orders[1].Created = at(0.9) }, []Rule{Explained}},
		"a pending winner hears sold out": {func(s *sale) { s.recode(2, "already_ordered", "sold_out") }, []Rule{Truthful}},
		"sold out before the expiry":      {func(s *sale) { s.add(try(Buy, 3, 0, 4, "sold_out")) }, []Rule{Truthful}},
		"a unit vanishes":                 {func(s *sale) { s.Units++ }, []Rule{AddsUp}},
		"the stock is negative":           {func(s *sale) { s.Units, s.Stock = 2, -1 }, []Rule{AddsUp}},
		"one unknown try places two": {func(s *sale) {
			s.Units, s.Orders = 4, append(s.Orders, row(107, 2, unpaid, 0, 2))
		}, []Rule{Explained, OneEach, WithinLimit, SameOrder}},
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
		"a priced order is free":           {func(s *sale) { s.Orders[4].PayType = free }, []Rule{BornPaid}},
		"a retried top-up counts twice":    {func(s *sale) { s.credit(1, 80) }, []Rule{Balanced}},
		"an acknowledged top-up is lost":   {func(s *sale) { s.add(try(TopUp, 4, 0, 20, OK)) }, []Rule{Balanced}},
		"a stranger has money":             {func(s *sale) { s.credit(9, 1) }, []Rule{Balanced}},
		"a ledger differs":                 {func(s *sale) { s.Entries = append(s.Entries, Entry{1, 0, 80, 80}) }, []Rule{Entered}},
		"a notification counts twice":      {func(s *sale) { s.Payments = append(s.Payments, s.Payments[0]) }, []Rule{PaidOnce}},
		"a payment is lost":                {func(s *sale) { s.add(try(Notify, 3, 103, 20, OK)) }, []Rule{PaidOnce}},
		"a refunded order's money is kept": {func(s *sale) { s.Payments[0].Kept = true }, []Rule{PaidOnce}},

		"a key gives two orders": {func(s *sale) {
			s.Orders = append(s.Orders, ordinary(row(204, 7, unpaid, 0, 20)))
			s.add(keyed("a", try(BuyOrdinary, 7, 204, 20, OK)))
		}, []Rule{OnePerKey}},
		"two keys give one order":        {func(s *sale) { s.add(keyed("c", try(BuyOrdinary, 7, 202, 20, OK))) }, []Rule{OnePerKey}},
		"a retried key places another":   {func(s *sale) { s.Orders = append(s.Orders, ordinary(row(204, 7, unpaid, 0, 3))) }, []Rule{OnePerKey}},
		"a key in doubt places two":      {func(s *sale) { s.Orders = append(s.Orders, ordinary(row(204, 8, unpaid, 0, 3))) }, []Rule{OnePerKey}},
		"an ordinary order is lost":      {func(s *sale) { s.add(keyed("c", try(BuyOrdinary, 7, 204, 20, OK))) }, []Rule{Acknowledged}},
		"a sale gives an ordinary order": {func(s *sale) { s.add(try(Buy, 7, 202, 20, "already_ordered")) }, []Rule{Acknowledged}},

		"an order has another shop's price":  {func(s *sale) { s.Orders[4].Price++ }, []Rule{OwnShop}},
		"a payment has another shop's price": {func(s *sale) { s.Payments[0].Amount++ }, []Rule{OwnShop}},
		"an event is another shop's":         {func(s *sale) { s.Events = append(s.Events, Event{999, Cancel, unpaid, cancelled, at(9)}) }, []Rule{OwnShop}},
		"an entry is another shop's":         {func(s *sale) { s.Entries[2].Order = 999 }, []Rule{OwnShop}},

		"two presses both succeed":    {func(s *sale) { s.add(try(Pay, 7, 201, 6, OK)) }, []Rule{OwnReply}},
		"a reply shows another order": {func(s *sale) { s.add(Try{Action: Pay, Buyer: 1, Order: 101, Shown: 201, Code: OK}) }, []Rule{OwnReply}},

		"an unpaid order cannot be cancelled": {func(s *sale) { s.add(try(Cancel, 6, 106, 20, "wrong_state")) }, []Rule{Grounded}},
		"a paid order cannot be refunded":     {func(s *sale) { s.add(try(Refund, 5, 105, 8, "wrong_state")) }, []Rule{Grounded}},
		"a purchase is in the wrong state":    {func(s *sale) { s.recode(4, "busy", "wrong_state") }, []Rule{Grounded}},
		"enough money is too little":          {func(s *sale) { s.add(try(Pay, 7, 201, 5.5, "insufficient_balance")) }, []Rule{Grounded}},
		"a cancellation lacks money":          {func(s *sale) { s.add(try(Cancel, 6, 106, 20, "insufficient_balance")) }, []Rule{Grounded}},
		"a new transaction ID is refused":     {func(s *sale) { s.add(keyed("U", try(Notify, 6, 106, 20, "invalid"))) }, []Rule{Grounded}},
		"a repeated notification is refused":  {func(s *sale) { s.add(keyed("T", try(Notify, 5, 105, 20, "invalid"))) }, []Rule{Grounded}},

		"a running balance is stale":            {func(s *sale) { s.Entries[3].Balance = 80 }, []Rule{Entered}},
		"a payment and its refund lack entries": {func(s *sale) { s.Entries = s.Entries[:3] }, []Rule{Entered}},
		"a refused payment took money": {func(s *sale) {
			s.Balances[7], s.Entries = 0, append(s.Entries, Entry{7, 202, -80, 0})
		}, []Rule{Balanced, Entered}},
		"a refused notification is stored": {func(s *sale) {
			s.Payments = append(s.Payments, Payment{Order: 202, Transaction: "T", Amount: 80})
		}, []Rule{PaidOnce}},
		"a transaction pays two orders": {func(s *sale) {
			s.recode(7, "invalid", OK)
			s.Payments = append(s.Payments, Payment{Order: 202, Transaction: "T", Amount: 80})
		}, []Rule{PaidOnce}},
		"an order is paid with no payment": {func(s *sale) {
			s.Tries = slices.DeleteFunc(s.Tries, func(t Try) bool { return t.Action == Notify })
			s.Payments = nil
		}, []Rule{PaidOnce}},
	}.run(t, soundSale)
}
