package history

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Rule names something that must hold.
type Rule string

// The rules of selling. Those of a buyer's units are in units.go, of an order's later life in life.go, of money in money.go,
// and of a line in line.go and draw.go.
const (
	Acknowledged Rule = "an acknowledged ID is that buyer's row"
	OneOwner     Rule = "no ID goes to two buyers"
	AddsUp       Rule = "live orders plus stock are what was put on sale"
	OnePerKey    Rule = "an ordinary purchase's key places one order"
	OwnShop      Rule = "a shop's rows are about its own orders, at its own price"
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
var expectedCodes = []string{OK, NoAnswer, "busy", "order_pending", "already_ordered", "limit_reached", "sold_out", "wrong_state", "insufficient_balance", "invalid"}

type judge struct {
	History
	Books
	byID     map[int64]Order
	byBuyer  map[int64][]Order // those of the flash sale, oldest first
	unitOf   map[int64]int     // by order; 0 if it has ended and nobody was told of it
	events   map[int64][]Event
	asked    map[subject]bounds
	triesOf  map[int64][]Try // by buyer
	waits    []wait
	breaches []Breach
}

// Check returns every breach of the rules.
func Check(h History, b Books) []Breach {
	j := &judge{History: h, Books: b, byID: map[int64]Order{}, byBuyer: map[int64][]Order{}, events: map[int64][]Event{}, asked: boundsOf(h.Tries)}
	for _, o := range slices.SortedFunc(slices.Values(b.Orders), func(a, b Order) int { return a.Created.Compare(b.Created) }) {
		j.byID[o.ID] = o
		if !o.Ordinary {
			j.byBuyer[o.Buyer] = append(j.byBuyer[o.Buyer], o)
		}
	}
	for _, e := range b.Events {
		j.events[e.Order] = append(j.events[e.Order], e)
	}
	j.unitOf = unitsOf(h.Tries, b.Orders)
	j.triesOf = map[int64][]Try{}
	for _, try := range h.Tries {
		j.triesOf[try.Buyer] = append(j.triesOf[try.Buyer], try)
	}
	j.waits = j.knownWaits()
	for _, check := range []func(){
		j.ids, j.stock, j.keys, j.ownRows, j.recovery, j.answers,
		j.holdings, j.causes, j.repeats, j.refusals,
		j.births, j.moves, j.replies, j.statuses, j.grounds, j.balances, j.ledger, j.payments,
		j.turns, j.leavers, j.places, j.freedUnits, j.draw,
	} {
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
		if !try.gaveOrder() {
			continue
		}
		row, found := j.byID[try.Order]
		j.require(found && row.Buyer == try.Buyer && row.Ordinary == (try.Action == BuyOrdinary), Acknowledged,
			"buyer %d was given %d, whose row is %+v", try.Buyer, try.Order, row)
		other, told := toldTo[try.Order]
		j.require(!told || other == try.Buyer, OneOwner, "buyers %d and %d were given %d", other, try.Buyer, try.Order)
		toldTo[try.Order] = try.Buyer
	}
}

func (j *judge) stock() {
	var live int64
	for _, o := range j.Orders {
		if !o.Ordinary && holdsUnit(o.Status) {
			live++
		}
	}
	j.require(j.Stock >= 0 && live+j.Stock == j.Units, AddsUp, "%d live orders and stock %d, of %d", live, j.Stock, j.Units)
}

// keys pairs ordinary orders with keys. An order that nobody was told of needs a key whose outcome is unknown.
func (j *judge) keys() {
	orderOf, keyOf := map[subject]int64{}, map[int64]subject{}
	for _, try := range j.Tries {
		if try.Action != BuyOrdinary || try.Code != OK {
			continue
		}
		key := try.subject()
		orderOf[key], keyOf[try.Order] = cmp.Or(orderOf[key], try.Order), cmp.Or(keyOf[try.Order], key)
		j.require(orderOf[key] == try.Order && keyOf[try.Order] == key, OnePerKey,
			"%+v gave %d, after it gave %d and %+v gave that", key, try.Order, orderOf[key], keyOf[try.Order])
	}
	inDoubt := map[int64]int{}
	for key, want := range j.asked {
		if key.action == BuyOrdinary && want.least == 0 {
			inDoubt[key.id]++
		}
	}
	for _, o := range j.Orders {
		if _, told := keyOf[o.ID]; o.Ordinary && !told {
			inDoubt[o.Buyer]--
			j.require(inDoubt[o.Buyer] >= 0, OnePerKey, "no key of buyer %d can have placed %d", o.Buyer, o.ID)
		}
	}
}

// ownRows finds what a transaction of many shops wrote under the wrong one.
func (j *judge) ownRows() {
	has := func(order int64) bool { return j.byID[order].ID != 0 }
	for _, o := range j.Orders {
		j.require(o.Price == j.Price, OwnShop, "order %d costs %d, not %d", o.ID, o.Price, j.Price)
	}
	for _, e := range j.Events {
		j.require(has(e.Order), OwnShop, "the event %+v", e)
	}
	for _, p := range j.Payments {
		j.require(has(p.Order) && p.Amount == j.Price, OwnShop, "the payment %+v", p)
	}
	for _, e := range j.Entries {
		j.require(e.Order == 0 || j.byID[e.Order].Buyer == e.Buyer, OwnShop, "the entry %+v", e)
	}
}

func (j *judge) recovery() {
	took := j.SoldOut.Sub(j.Back)
	j.require(!j.SoldOut.IsZero(), NotStranded, "%d units were never sold", j.Stock)
	j.require(took <= Recovery, NotStranded, "it took %v", took)
}

func (j *judge) answers() {
	for _, try := range j.Tries {
		j.require(slices.Contains(expectedCodes, try.Code) || j.isLineRefusal(try), Expected, "%s by buyer %d gave %q", try.Action, try.Buyer, try.Code)
		excused := slices.ContainsFunc(j.Outages, func(o Outage) bool {
			return o.Instance == try.Instance && !try.End.Before(o.From) && (o.To.IsZero() || !try.Start.After(o.To))
		})
		took := try.End.Sub(try.Start)
		j.require(excused || try.Code != NoAnswer && took <= Patience, Answered,
			"%s on instance %d at %s gave %q after %v %s", try.Action, try.Instance, try.Start.Format(time.StampMilli), try.Code, took, try.Detail)
	}
}
