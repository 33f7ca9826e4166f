package history

import (
	"slices"
	"time"
)

// The rules of a buyer's units in the flash sale.
const (
	WithinLimit Rule = "no buyer ever holds more than the limit, or a unit above it"
	OneEach     Rule = "no buyer ever holds two orders of one unit"
	AskedFor    Rule = "an order is of a unit that its buyer asked for"
	Explained   Rule = "a refused try places no order"
	SameOrder   Rule = "a buyer who asks for a unit again hears of the order that holds it"
	Truthful    Rule = "a buyer is not told that what they hold is sold out"
)

// unitsOf takes an order's unit from its row. A row forgets it when the order ends, so then the first try that was told of it counts.
func unitsOf(tries []Try, orders []Order) map[int64]int {
	units := map[int64]int{}
	for _, try := range slices.Backward(tries) {
		if try.Action == Buy && try.gaveOrder() {
			units[try.Order] = try.unit()
		}
	}
	for _, o := range orders {
		if holdsUnit(o.Status) {
			units[o.ID] = o.Unit
		}
	}
	return units
}

func (j *judge) endedBy(o Order, t time.Time) bool {
	return slices.ContainsFunc(j.events[o.ID], func(e Event) bool { return !holdsUnit(e.To) && !e.Time.After(t) })
}

// holdings looks at what a buyer held as each order was placed, since a unit too many may have gone back by the end.
func (j *judge) holdings() {
	for buyer, orders := range j.byBuyer {
		for i, o := range orders {
			unit := j.unitOf[o.ID]
			held := slices.DeleteFunc(slices.Clone(orders[:i]), func(older Order) bool { return j.endedBy(older, o.Created) })
			j.require(len(held) < j.Limit && unit <= j.Limit, WithinLimit, "buyer %d got unit %d as %d, beside %+v", buyer, unit, o.ID, held)
			twin := slices.ContainsFunc(held, func(older Order) bool { return unit != 0 && j.unitOf[older.ID] == unit })
			j.require(!twin, OneEach, "buyer %d got unit %d as %d, beside %+v", buyer, unit, o.ID, held)
			j.require(holdsUnit(o.Status) == (o.Unit > 0), OneEach, "the unique key has the wrong idea of %+v", o)
		}
	}
}

// causes finds a try of its own for each order: the one that won it, or an unknown one for its unit that began before it.
// An order that the line may have given is for turns to judge.
func (j *judge) causes() {
	won, tries := map[int64]bool{}, map[int64][]Try{}
	for _, try := range slices.SortedFunc(slices.Values(j.Tries), func(a, b Try) int { return b.Start.Compare(a.Start) }) {
		if try.Action == Buy {
			tries[try.Buyer] = append(tries[try.Buyer], try)
			won[try.Order] = won[try.Order] || try.Outcome() == Won
		}
	}
	for buyer, orders := range j.byBuyer {
		unknown := slices.DeleteFunc(slices.Clone(tries[buyer]), func(try Try) bool { return try.Outcome() != Unknown })
		// An order of a known unit chooses first, and takes the latest try that fits. That leaves the others the most to choose from.
		for _, known := range []bool{true, false} {
			for _, o := range orders {
				unit := j.unitOf[o.ID]
				if known != (unit != 0) || len(j.joinsFor(o)) > 0 {
					continue
				}
				fits := func(try Try) bool { return try.unit() == unit || !known && try.unit() <= j.Limit }
				j.require(slices.ContainsFunc(tries[buyer], fits), AskedFor, "buyer %d got unit %d as %d", buyer, unit, o.ID)
				if won[o.ID] {
					continue
				}
				i := slices.IndexFunc(unknown, func(try Try) bool { return fits(try) && !try.began().After(o.Created) })
				if j.require(i >= 0, Explained, "no try of buyer %d can have placed %d", buyer, o.ID); i >= 0 {
					unknown = slices.Delete(unknown, i, i+1)
				}
			}
		}
	}
}

// began is the try's start as SQL would keep it.
func (t Try) began() time.Time { return t.Start.Truncate(time.Millisecond) }

// heldThrough returns the buyer's orders that were live from the try's start to its end.
func (j *judge) heldThrough(try Try) []Order {
	return slices.DeleteFunc(slices.Clone(j.byBuyer[try.Buyer]), func(o Order) bool {
		return !o.Created.Before(try.began()) || j.endedBy(o, try.End)
	})
}

func (j *judge) repeats() {
	wins, gone := map[int64]int{}, map[int64]time.Time{}
	for _, try := range j.Tries {
		if try.Code == OK && (try.Action == Cancel || try.Action == Refund) {
			gone[try.Order] = try.End
		}
	}
	for _, try := range j.Tries {
		if o := j.byID[try.Order]; try.Action != Buy || !try.gaveOrder() || o.Buyer != try.Buyer || o.Ordinary {
			continue // a wrong ID is for ids to report
		}
		if try.Code == OK {
			wins[try.Order]++
			j.require(wins[try.Order] == 1, SameOrder, "buyer %d was told twice that %d is new", try.Buyer, try.Order)
		}
		other := slices.ContainsFunc(j.heldThrough(try), func(o Order) bool { return j.unitOf[o.ID] == try.unit() && o.ID != try.Order })
		stale := !gone[try.Order].IsZero() && gone[try.Order].Before(try.Start)
		j.require(j.unitOf[try.Order] == try.unit() && !other && !stale, SameOrder,
			"buyer %d asked for unit %d and was given %d, of %+v", try.Buyer, try.unit(), try.Order, j.byBuyer[try.Buyer])
	}
}

// refusals lets a holder hear sold_out only for a further unit within the limit.
func (j *judge) refusals() {
	for _, try := range j.Tries {
		if try.Code != "sold_out" {
			continue
		}
		for _, o := range j.heldThrough(try) {
			mayBeAnother := j.Limit > 1 && j.unitOf[o.ID] != try.unit()
			j.require(mayBeAnother && try.unit() <= j.Limit, Truthful, "buyer %d held %d, and asked for unit %d", try.Buyer, o.ID, try.unit())
		}
	}
}
