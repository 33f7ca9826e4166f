package history

import (
	"fmt"
	"slices"
	"time"
)

// Rule names something that must hold.
type Rule string

// The rules of selling. Those of an order's later life are in life.go.
const (
	Acknowledged Rule = "an acknowledged ID is that buyer's row"
	OneOwner     Rule = "no ID goes to two buyers"
	Explained    Rule = "a refused try places no order"
	Truthful     Rule = "a buyer who has an order is not told that it is sold out"
	AddsUp       Rule = "live orders plus stock are what was put on sale"
	OneEach      Rule = "no buyer holds two"
	NotStranded  Rule = "the rest is sold soon after the stores are back"
	Answered     Rule = "a living server answers in time"
	Expected     Rule = "nobody is logged out or meets an internal error"
)

// Breach is one case of a broken rule.
type Breach struct {
	Rule   Rule
	Detail string
}

// expectedCodes are those that a logged-in buyer can meet in a running sale.
var expectedCodes = []string{OK, NoAnswer, "busy", "order_pending", "already_ordered", "sold_out", "wrong_state"}

type judge struct {
	History
	Books
	byID     map[int64]Order
	byBuyer  map[int64][]Order // oldest first
	events   map[int64][]Event
	breaches []Breach
}

// Check returns every breach of the rules.
func Check(h History, b Books) []Breach {
	j := &judge{History: h, Books: b, byID: map[int64]Order{}, byBuyer: map[int64][]Order{}, events: map[int64][]Event{}}
	for _, o := range slices.SortedFunc(slices.Values(b.Orders), func(a, b Order) int { return a.Created.Compare(b.Created) }) {
		j.byID[o.ID], j.byBuyer[o.Buyer] = o, append(j.byBuyer[o.Buyer], o)
	}
	for _, e := range b.Events {
		j.events[e.Order] = append(j.events[e.Order], e)
	}
	for _, check := range []func(){j.ids, j.causes, j.refusals, j.units, j.recovery, j.answers, j.moves, j.statuses, j.balances, j.payments} {
		check()
	}
	return j.breaches
}

func (j *judge) require(holds bool, rule Rule, format string, args ...any) {
	if !holds {
		j.breaches = append(j.breaches, Breach{rule, fmt.Sprintf(format, args...)})
	}
}

func (j *judge) ids() {
	toldTo := map[int64]int64{}
	for _, try := range j.Tries {
		if try.Action != Buy || try.Code != OK && try.Code != "already_ordered" {
			continue
		}
		row, found := j.byID[try.Order]
		j.require(found && row.Buyer == try.Buyer, Acknowledged, "buyer %d was given %d, whose row is %+v", try.Buyer, try.Order, row)
		other, told := toldTo[try.Order]
		j.require(!told || other == try.Buyer, OneOwner, "buyers %d and %d were given %d", other, try.Buyer, try.Order)
		toldTo[try.Order] = try.Buyer
	}
}

// causes finds a try of its own for each order: the one that won it, or an unknown one that began before it.
func (j *judge) causes() {
	wins := map[int64]int{}
	unknown := map[int64][]time.Time{}
	for _, try := range j.Tries {
		switch {
		case try.Action != Buy:
		case try.Outcome() == Won:
			wins[try.Order]++
		case try.Outcome() == Unknown:
			unknown[try.Buyer] = append(unknown[try.Buyer], try.Start.Truncate(time.Millisecond)) // as SQL keeps times
		}
	}
	for buyer, orders := range j.byBuyer {
		starts := slices.SortedFunc(slices.Values(unknown[buyer]), time.Time.Compare)
		for _, o := range orders {
			if wins[o.ID] > 0 {
				continue
			}
			j.require(len(starts) > 0 && !starts[0].After(o.Created), Explained, "no try of buyer %d can have placed %d", buyer, o.ID)
			starts = starts[min(1, len(starts)):]
		}
	}
}

func (j *judge) refusals() {
	for _, try := range j.Tries {
		if try.Code != "sold_out" {
			continue
		}
		for _, o := range j.byBuyer[try.Buyer] {
			placed := o.Created.Before(try.Start.Truncate(time.Millisecond))
			ended := slices.ContainsFunc(j.events[o.ID], func(e Event) bool { return !holdsUnit(e.To) && !e.Time.After(try.End) })
			j.require(!placed || ended, Truthful, "buyer %d held %d", try.Buyer, o.ID)
		}
	}
}

func (j *judge) units() {
	var live int64
	for buyer, orders := range j.byBuyer {
		var held int64
		for _, o := range orders {
			if holdsUnit(o.Status) {
				held++
			}
		}
		j.require(held <= 1, OneEach, "buyer %d has %+v", buyer, orders)
		live += held
	}
	j.require(j.Stock >= 0 && live+j.Stock == j.Units, AddsUp, "%d live orders and stock %d, of %d", live, j.Stock, j.Units)
}

func (j *judge) recovery() {
	took := j.SoldOut.Sub(j.Back)
	j.require(!j.SoldOut.IsZero(), NotStranded, "%d units were never sold", j.Stock)
	j.require(took <= Recovery, NotStranded, "it took %v", took)
}

func (j *judge) answers() {
	for _, try := range j.Tries {
		j.require(slices.Contains(expectedCodes, try.Code), Expected, "%s by buyer %d gave %q", try.Action, try.Buyer, try.Code)
		excused := slices.ContainsFunc(j.Outages, func(o Outage) bool {
			return o.Instance == try.Instance && !try.End.Before(o.From) && (o.To.IsZero() || !try.Start.After(o.To))
		})
		took := try.End.Sub(try.Start)
		j.require(excused || try.Code != NoAnswer && took <= Patience, Answered,
			"%s on instance %d at %s gave %q after %v %s", try.Action, try.Instance, try.Start.Format(time.StampMilli), try.Code, took, try.Detail)
	}
}
