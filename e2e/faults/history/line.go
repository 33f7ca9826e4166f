package history

import (
	"slices"
	"time"
)

// The rules of a line. In a history no line ends or is paused, and no sale has maxCancels, so nobody may be passed over.
// An order's time is taken under the sale's lock, so it tells who was served first.
const (
	InTurn      Rule = "nobody on a waiting list is served before one who was there when they came"
	NotSnatched Rule = "no racer gets a unit while someone waits"
	LeftForGood Rule = "a buyer who has left gets no order from that place"
	PlaceKept   Rule = "a buyer keeps their place until they are served or leave"
	NeverRises  Rule = "a position never rises"
	HandedOn    Rule = "a free unit reaches the front soon after the stores are back"
)

// The states of a place.
const (
	Drawing = "entered"
	Waiting = "waiting"
	Served  = "won"
	Lost    = "lost"
)

// Place is what a buyer was shown of their place in line. Its order is the try's.
type Place struct {
	State    string
	Position int
	Ticket   string
}

// never is later than anything in a history.
var never = time.Unix(1<<40, 0)

// wait is a time in which a buyer was surely in line: from the end of a try that showed them there,
// until they may have left or were served. It is empty if that may have been sooner.
type wait struct {
	seen  Try
	until time.Time
}

func (w wait) covers(from, to time.Time) bool { return w.seen.End.Before(from) && w.until.After(to) }

func (j *judge) knownWaits() (waits []wait) {
	for _, seen := range j.Tries {
		if seen.Place.State != Waiting && seen.Place.State != Drawing {
			continue
		}
		until := j.mayLeaveAt(seen)
		for _, o := range j.byBuyer[seen.Buyer] {
			if !j.precedes(o, seen) {
				until = earlier(until, o.Created)
			}
		}
		waits = append(waits, wait{seen, until})
	}
	return waits
}

// mayLeaveAt is the first moment at which the buyer may have left the place that the try showed.
func (j *judge) mayLeaveAt(seen Try) time.Time {
	at := never
	for _, try := range j.triesOf[seen.Buyer] {
		if try.Action == Leave && try.mayActAfter(seen.Start) {
			at = earlier(at, try.began())
		}
	}
	return at
}

func (t Try) mayActAfter(moment time.Time) bool {
	return t.Outcome() == Unknown || t.Outcome() == Won && t.End.After(moment)
}

// left reports whether the buyer was told that they are out of the line.
func (t Try) left() bool { return t.Action == Leave && t.Code == OK && t.Place.State == "" }

// precedes reports whether the order was surely committed before the try began. Its own time is taken before its COMMIT.
func (j *judge) precedes(o Order, try Try) bool {
	return j.endedBy(o, try.Start.Add(-time.Millisecond)) ||
		slices.ContainsFunc(j.triesOf[o.Buyer], func(t Try) bool { return t.gaveOrder() && t.Order == o.ID && !t.End.After(try.Start) })
}

// joinsFor returns the joins that can have made the place that won the order. A racer's order has none.
func (j *judge) joinsFor(o Order) (joins []Try) {
	for _, try := range j.triesOf[o.Buyer] {
		if try.Action == Buy && try.Code == OK && try.Order == o.ID {
			return nil
		}
		if try.Action != Join || try.began().After(o.Created) {
			continue
		}
		if try.Outcome() == Unknown || try.Outcome() == Won && !j.servedOtherwise(try, o) && !j.leftAfter(try, o) {
			joins = append(joins, try)
		}
	}
	return joins
}

// servedOtherwise reports whether the join's place surely won another order than o.
func (j *judge) servedOtherwise(join Try, o Order) bool {
	if join.Place.State == Served {
		return join.Order != o.ID
	}
	return slices.ContainsFunc(j.byBuyer[o.Buyer], func(other Order) bool { return other.Created.After(join.End) && other.Created.Before(o.Created) })
}

// leftAfter reports whether the buyer was told that they had left the join's place, which then cannot have won o.
func (j *judge) leftAfter(join Try, o Order) bool {
	return slices.ContainsFunc(j.triesOf[o.Buyer], func(t Try) bool { return t.left() && !t.Start.Before(join.End) && !j.precedes(o, t) })
}

func (j *judge) turns() {
	if j.Draw != nil {
		return // its turns are by lot
	}
	for buyer, orders := range j.byBuyer {
		for _, o := range orders {
			rule, came := NotSnatched, o.Created
			for _, join := range j.joinsFor(o) {
				rule, came = InTurn, earlier(came, join.Start)
			}
			if i := slices.IndexFunc(j.waits, func(w wait) bool { return w.covers(came, o.Created) }); i >= 0 {
				j.require(false, rule, "buyer %d came at %s and got %d at %s, while buyer %d had waited since %s",
					buyer, stamp(came), o.ID, stamp(o.Created), j.waits[i].seen.Buyer, stamp(j.waits[i].seen.End))
			}
		}
	}
}

// leavers excuses an order that the buyer may have got by a purchase, or from another place.
func (j *judge) leavers() {
	for buyer, orders := range j.byBuyer {
		for _, o := range orders {
			left := slices.ContainsFunc(j.triesOf[buyer], func(t Try) bool { return t.Action == Join && t.Code == OK && j.leftAfter(t, o) })
			bought := slices.ContainsFunc(j.triesOf[buyer], func(t Try) bool {
				return t.Action == Buy && (t.Code == OK && t.Order == o.ID || t.Outcome() == Unknown && !t.began().After(o.Created))
			})
			j.require(!left || bought || len(j.joinsFor(o)) > 0, LeftForGood, "buyer %d left, and got %d at %s", buyer, o.ID, stamp(o.Created))
		}
	}
}

// places compares each sight of a place with what its buyer was shown later.
func (j *judge) places() {
	for _, w := range j.waits {
		tries, before := j.triesOf[w.seen.Buyer], w.seen.Place
		for _, try := range tries {
			if try.Start.Before(w.seen.End) {
				continue
			}
			gone := try.Code == "not_found" || try.Place.State == Lost
			j.require(!gone || !j.mayLeaveAt(w.seen).After(try.End), PlaceKept, "buyer %d had %+v, and then %q %+v", try.Buyer, before, try.Code, try.Place)
			if before.State != Waiting || try.Place.Position <= before.Position {
				continue
			}
			cameAgain := !w.until.After(try.End) && slices.ContainsFunc(tries, func(t Try) bool {
				return t.Action == Join && t.Start.Before(try.End) && t.mayActAfter(w.seen.End)
			})
			j.require(cameAgain, NeverRises, "buyer %d was at %d at %s, and at %d on instance %d at %s",
				try.Buyer, before.Position, stamp(w.seen.End), try.Place.Position, try.Instance, stamp(try.Start))
		}
	}
}

// freedUnits gives the unit that has been free the longest to each order in turn, which is kindest to the server.
func (j *judge) freedUnits() {
	var placed []time.Time
	for _, orders := range j.byBuyer {
		for _, o := range orders {
			placed = append(placed, o.Created)
		}
	}
	slices.SortFunc(placed, time.Time.Compare)
	for n, freed := range j.unitsFreed() {
		from, taken := later(freed, j.Back), j.Ended
		if j.Draw != nil {
			from = later(from, j.Draw.Closes)
		}
		if n < len(placed) {
			taken = placed[n]
		}
		if taken.Sub(from) <= Recovery {
			continue
		}
		i := slices.IndexFunc(j.waits, func(w wait) bool { return earlier(taken, w.until).Sub(later(from, w.seen.End)) > Recovery })
		if i >= 0 {
			j.require(false, HandedOn, "a unit lay free from %s to %s, while buyer %d waited", stamp(from), stamp(taken), j.waits[i].seen.Buyer)
		}
	}
}

// unitsFreed returns when each unit was put on sale or came back, in order.
func (j *judge) unitsFreed() []time.Time {
	var times []time.Time
	for _, r := range j.Restocks {
		times = append(times, slices.Repeat([]time.Time{r.By}, int(r.Units))...)
	}
	times = append(times, make([]time.Time, int(j.Units)-len(times))...)
	for _, e := range j.Events {
		if holdsUnit(e.From) && !holdsUnit(e.To) && !j.byID[e.Order].Ordinary {
			times = append(times, e.Time)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

// isLineRefusal reports whether the try's code is one that only a line gives, and fits the try.
func (j *judge) isLineRefusal(try Try) bool {
	switch try.Code {
	case "not_found":
		return try.Action == SeePlace
	case "not_sold_out":
		return try.Action == Join && j.Draw == nil
	case "by_draw":
		return try.Action == Buy && j.Draw != nil
	case "ended":
		return try.Action == Join && j.Draw != nil && !try.End.Before(j.Draw.Closes)
	default:
		return false
	}
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func stamp(t time.Time) string { return t.UTC().Format(time.StampMilli) }
