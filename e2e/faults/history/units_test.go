package history

import (
	"slices"
	"testing"
)

func buy(buyer int64, unit int, order int64, second float64, code string) Try {
	t := try(Buy, buyer, order, second, code)
	t.Unit = unit
	return t
}

func holding(unit int, o Order) Order {
	o.Unit = unit
	return o
}

// soundSaleOfUnits has 6 units, and a limit of 3. Buyer 1 takes two, hears of the second only on a retry, and cancels the first.
// 2 takes all three and asks for a fourth. 3 wants only their second. 4 never hears of two orders, and one of those expires.
func soundSaleOfUnits() *sale {
	return &sale{
		History{
			Units: 6, Limit: 3, Price: 80, Back: at(4), SoldOut: at(14),
			Tries: []Try{
				buy(1, 0, 101, 1, OK), buy(1, 2, 0, 1, "order_pending"), buy(1, 2, 102, 3, "already_ordered"), buy(1, 1, 101, 3, "already_ordered"),
				try(Cancel, 1, 101, 4, OK), buy(1, 1, 0, 12, "sold_out"), buy(1, 2, 102, 13, "already_ordered"),
				buy(2, 1, 103, 1, OK), buy(2, 2, 104, 1, OK), buy(2, 3, 105, 1, OK), buy(2, 4, 0, 2, "limit_reached"),
				buy(3, 4, 0, 2, "sold_out"), buy(3, 2, 106, 5, OK),
				buy(4, 1, 0, 5, "order_pending"), buy(4, 2, 0, 5, "order_pending"), buy(4, 1, 0, 8, "order_pending"),
			},
		},
		Books{
			Orders: []Order{
				row(101, 1, cancelled, 0, 1.1), holding(2, row(102, 1, unpaid, 0, 1.1)),
				row(103, 2, unpaid, 0, 1.1), holding(2, row(104, 2, unpaid, 0, 1.1)), holding(3, row(105, 2, unpaid, 0, 1.1)),
				holding(2, row(106, 3, unpaid, 0, 5.1)),
				row(107, 4, cancelled, 0, 5.1), row(108, 4, unpaid, 0, 8.1),
			},
			Events: []Event{{101, Cancel, unpaid, cancelled, at(4.1)}, {107, expire, unpaid, cancelled, at(6.1)}},
		},
	}
}

// sell adds order 109, and the unit that it takes.
func (s *sale) sell(buyer int64, unit int, second float64) {
	s.Units, s.Orders = s.Units+1, append(s.Orders, holding(unit, row(109, buyer, unpaid, 0, second)))
}

// sellAndExpire adds order 109 so that it leaves no unit in its row.
func (s *sale) sellAndExpire(buyer int64, second float64) {
	s.Orders = append(s.Orders, row(109, buyer, cancelled, 0, second))
	s.Events = append(s.Events, Event{109, expire, unpaid, cancelled, at(second + 1)})
}

func TestBrokenUnitsBreakExactlyTheirRules(t *testing.T) {
	spoilings{
		"a unit above the limit is sold": {func(s *sale) {
			s.sell(5, 4, 20.1)
			s.add(buy(5, 4, 109, 20, OK))
		}, []Rule{WithinLimit}},
		"an order too many expires unseen": {func(s *sale) {
			s.sellAndExpire(2, 20.1)
			s.add(buy(2, 3, 0, 20, "order_pending"))
		}, []Rule{WithinLimit}},
		"a retry takes the next unit": {func(s *sale) {
			s.sell(1, 3, 3.1)
			s.add(buy(1, 2, 109, 3, OK))
		}, []Rule{AskedFor, SameOrder}},
		"a try in doubt takes the next unit": {func(s *sale) {
			s.sell(3, 3, 20.1)
			s.add(buy(3, 2, 0, 20, "order_pending"))
		}, []Rule{AskedFor, Explained}},
		"a try above the limit takes a unit that expires": {func(s *sale) {
			s.sellAndExpire(5, 20.1)
			s.add(buy(5, 4, 0, 20, "order_pending"))
		}, []Rule{AskedFor, Explained}},
		"a refused unit is placed beside one in doubt": {func(s *sale) {
			s.sell(3, 1, 20.1)
			s.add(buy(3, 1, 0, 20, "busy"), buy(3, 2, 0, 20, "order_pending"))
		}, []Rule{Explained}},
		"a unit is sold twice at once": {func(s *sale) {
			s.sell(3, 2, 5.2)
			s.add(buy(3, 2, 109, 5, OK))
		}, []Rule{OneEach}},
		"a retry gets a second order, which expires": {func(s *sale) {
			s.sellAndExpire(3, 20.1)
			s.add(buy(3, 2, 109, 20, OK))
		}, []Rule{OneEach, SameOrder}},
		"a cancelled order keeps its unit": {func(s *sale) { s.Orders[0].Unit = 1 }, []Rule{OneEach}},

		"a retry hears of another unit":      {func(s *sale) { s.add(buy(2, 2, 103, 20, "already_ordered")) }, []Rule{SameOrder}},
		"a new unit is taken for a repeat":   {func(s *sale) { s.add(buy(3, 1, 106, 20, "already_ordered")) }, []Rule{SameOrder}},
		"a retry hears of a cancelled order": {func(s *sale) { s.add(buy(1, 1, 101, 20, "already_ordered")) }, []Rule{SameOrder}},
		"two tries both win an order":        {func(s *sale) { s.recode(1, "already_ordered", OK); s.recode(1, "already_ordered", OK) }, []Rule{SameOrder}},

		"the kept unit is sold out after a cancellation": {func(s *sale) { s.add(buy(1, 2, 0, 20, "sold_out")) }, []Rule{Truthful}},
		"a holder is sold out above the limit":           {func(s *sale) { s.recode(2, "limit_reached", "sold_out") }, []Rule{Truthful}},
		"a held unit is above the limit":                 {func(s *sale) { s.add(buy(2, 3, 0, 20, "limit_reached")) }, []Rule{Grounded}},
	}.run(t, soundSaleOfUnits)
}

// soundFreeSale has 1 unit. Buyer 1 pays for it twice and cancels, 2 is refunded, and 3 never hears of their order.
func soundFreeSale() *sale {
	s := &sale{
		History{
			Units: 1, Limit: 1, Back: at(4), SoldOut: at(14),
			Tries: []Try{
				buy(1, 0, 101, 1, OK), try(Pay, 1, 101, 2, OK), try(Pay, 1, 101, 3, OK), try(Cancel, 1, 101, 4, OK), try(Pay, 1, 101, 5, "wrong_state"),
				buy(2, 0, 102, 5, OK), try(Refund, 2, 102, 6, OK),
				buy(3, 0, 0, 7, "order_pending"),
			},
		},
		Books{
			Orders: []Order{row(101, 1, cancelled, 0, 1.1), row(102, 2, refunded, free, 5.1), row(103, 3, paid, free, 7.1)},
			Events: []Event{
				{101, Pay, unpaid, paid, at(1.1)}, {101, Cancel, paid, cancelled, at(4.1)},
				{102, Pay, unpaid, paid, at(5.1)}, {102, Refund, paid, refunded, at(6.1)},
				{103, Pay, unpaid, paid, at(7.1)},
			},
			Balances: map[int64]int64{},
		},
	}
	for i := range s.Orders {
		s.Orders[i].Price = 0
	}
	return s
}

func TestBrokenFreeSaleBreaksExactlyItsRules(t *testing.T) {
	spoilings{
		"an order lacks its payment":         {func(s *sale) { s.Events = s.Events[:4] }, []Rule{BornPaid, MovedOnce, EventsLead}},
		"a payment lacks its order":          {func(s *sale) { s.Orders, s.Stock = s.Orders[:2], 1 }, []Rule{OwnShop}},
		"an order is paid after its birth":   {func(s *sale) { s.Events[4].Time = at(7.2) }, []Rule{BornPaid}},
		"a cancelled order keeps a pay type": {func(s *sale) { s.Orders[0].PayType = free }, []Rule{BornPaid}},
		"paying again leaves an event": {func(s *sale) {
			s.Events = slices.Insert(s.Events, 1, Event{101, Pay, paid, paid, at(2.1)})
		}, []Rule{MovedOnce}},
		"paying is refused":     {func(s *sale) { s.add(try(Pay, 3, 103, 20, "wrong_state")) }, []Rule{Grounded}},
		"paying takes money":    {func(s *sale) { s.add(try(Pay, 3, 103, 20, "insufficient_balance")) }, []Rule{Grounded}},
		"cancelling is refused": {func(s *sale) { s.add(try(Cancel, 3, 103, 20, "wrong_state")) }, []Rule{Grounded}},
		"a refund gives money":  {func(s *sale) { s.credit(2, 80) }, []Rule{Balanced}},
	}.run(t, soundFreeSale)
}
