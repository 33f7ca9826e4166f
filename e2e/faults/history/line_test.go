package history

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func waiting(action Action, buyer int64, second float64, position int) Try {
	t := try(action, buyer, 0, second, OK)
	t.Place = Place{State: Waiting, Position: position}
	return t
}

func served(action Action, buyer, order int64, second float64) Try {
	t := try(action, buyer, order, second, OK)
	t.Place = Place{State: Served}
	return t
}

// soundLine has 2 units, one of them added late. Buyer 1 buys and cancels. 2 is served, cancels and joins again at the back.
// 3 leaves. 4 and 5 join at the same time, and 5 is served first. 6 never hears whether they joined, 7 still waits, and 8 only races.
func soundLine() *sale {
	return &sale{
		History{
			Units: 2, Limit: 1, Price: 80, Back: at(4), SoldOut: at(5), Ended: at(60), Restocks: []Restock{{1, at(20)}},
			Tries: []Try{
				try(Join, 1, 0, 0, "not_sold_out"), try(Buy, 1, 101, 1, OK), try(Cancel, 1, 101, 10, OK),
				waiting(Join, 2, 2, 1), waiting(SeePlace, 2, 10.6, 1), served(Leave, 2, 102, 12), try(Cancel, 2, 102, 13, OK), waiting(Join, 2, 15, 4),
				waiting(Join, 3, 3, 2), try(Leave, 3, 0, 8, OK), try(SeePlace, 3, 0, 9, "not_found"),
				waiting(Join, 4, 4, 4), waiting(Join, 4, 9, 3), served(SeePlace, 4, 104, 22),
				waiting(Join, 5, 4.2, 3),
				try(Join, 6, 0, 5, "busy"),
				waiting(Join, 7, 6, 6), waiting(SeePlace, 7, 22, 2),
				try(Buy, 8, 0, 10.2, "sold_out"),
			},
		},
		Books{
			Orders: []Order{
				row(101, 1, cancelled, 0, 1.1), row(102, 2, cancelled, 0, 10.5), row(105, 5, unpaid, 0, 13.5), row(104, 4, unpaid, 0, 20.5),
			},
			Events: []Event{{101, Cancel, unpaid, cancelled, at(10.1)}, {102, Cancel, unpaid, cancelled, at(13.1)}},
		},
	}
}

// give adds a unit at that second, and has the buyer get it at once.
func (s *sale) give(buyer int64, second float64) {
	s.Units, s.Restocks = s.Units+1, append(s.Restocks, Restock{1, at(second)})
	s.Orders = append(s.Orders, row(900+int64(len(s.Orders)), buyer, unpaid, 0, second))
}

// freeUnit lets the order of buyer 5 expire.
func (s *sale) freeUnit(second float64) {
	o := &s.Orders[2]
	o.Status, o.Unit, s.Stock = cancelled, 0, s.Stock+1
	s.Events = append(s.Events, Event{o.ID, expire, unpaid, cancelled, at(second)})
}

func TestWhatALineMayDoPasses(t *testing.T) {
	spoilings{
		"nothing more":                {spoil: func(*sale) {}},
		"a join in doubt is served":   {spoil: func(s *sale) { s.give(6, 30) }},
		"a winner is served again":    {spoil: func(s *sale) { s.give(7, 30); s.give(2, 31) }},
		"two are served in one batch": {spoil: func(s *sale) { s.give(2, 30); s.give(7, 30) }},
		"one who may have left is passed": {spoil: func(s *sale) {
			s.add(try(Leave, 7, 0, 25, "busy"), try(SeePlace, 7, 0, 26, "not_found"))
			s.give(2, 30)
		}},
		"one who left joins again": {spoil: func(s *sale) {
			s.add(waiting(Join, 3, 25, 4))
			s.give(7, 30)
			s.give(2, 30)
			s.give(3, 31)
		}},
		"a racer buys once the line is empty": {spoil: func(s *sale) {
			s.add(try(Leave, 7, 0, 25, OK), try(Leave, 2, 0, 25, OK), try(Buy, 8, 0, 30, "order_pending"))
			s.give(8, 30)
		}},
		"a unit has been free for 10 s":        {spoil: func(s *sale) { s.freeUnit(50) }},
		"a unit is free while a store is down": {spoil: func(s *sale) { s.freeUnit(30); s.Back, s.SoldOut = at(50), at(50) }},
		"a unit is free while nobody waits": {spoil: func(s *sale) {
			s.add(try(Leave, 7, 0, 35, OK), try(Leave, 2, 0, 35, OK))
			s.freeUnit(30)
		}},
	}.run(t, soundLine)
}

func TestBrokenLineBreaksExactlyItsRules(t *testing.T) {
	emptyLine := func(s *sale) { s.add(try(Leave, 7, 0, 25, OK), try(Leave, 2, 0, 25, OK)) }
	lost := try(SeePlace, 7, 0, 30, OK)
	lost.Place.State = Lost
	spoilings{
		"a later buyer is served first":      {func(s *sale) { s.give(7, 20.4) }, []Rule{InTurn}},
		"a buyer is passed over":             {func(s *sale) { s.add(waiting(Join, 9, 1.2, 1)) }, []Rule{InTurn}},
		"a winner keeps their old turn":      {func(s *sale) { s.give(2, 30) }, []Rule{InTurn}},
		"a leaver keeps their old turn":      {func(s *sale) { s.add(waiting(Join, 3, 25, 4)); s.give(3, 30) }, []Rule{InTurn}},
		"a buyer is passed before they left": {func(s *sale) { s.add(try(Leave, 7, 0, 31, OK)); s.give(2, 30) }, []Rule{InTurn}},
		"a racer is told of a unit":          {func(s *sale) { s.add(try(Buy, 8, 904, 30, OK)); s.give(8, 30) }, []Rule{NotSnatched}},
		"a racer in doubt gets a unit":       {func(s *sale) { s.add(try(Buy, 8, 0, 30, "order_pending")); s.give(8, 30) }, []Rule{NotSnatched}},
		"a waiting buyer races to the front": {func(s *sale) { s.add(try(Buy, 7, 904, 30, OK)); s.give(7, 30) }, []Rule{NotSnatched}},
		"a leaver is served":                 {func(s *sale) { emptyLine(s); s.give(3, 30) }, []Rule{LeftForGood, AskedFor, Explained}},
		"a winner is told that they left":    {func(s *sale) { emptyLine(s); s.give(7, 24) }, []Rule{LeftForGood, NotSnatched, AskedFor, Explained}},
		"one place wins twice":               {func(s *sale) { emptyLine(s); s.freeUnit(29); s.give(5, 30) }, []Rule{AskedFor, Explained}},
		"a place vanishes":                   {func(s *sale) { s.add(try(SeePlace, 7, 0, 30, "not_found")) }, []Rule{PlaceKept}},
		"a place is lost":                    {func(s *sale) { s.add(lost) }, []Rule{PlaceKept}},
		"a place shows another's order":      {func(s *sale) { s.add(served(SeePlace, 7, 104, 30)) }, []Rule{Acknowledged, OneOwner}},
		"a position rises":                   {func(s *sale) { s.add(waiting(SeePlace, 7, 30, 3)) }, []Rule{NeverRises}},
		"a repeated join goes to the back":   {func(s *sale) { s.add(waiting(Join, 7, 30, 4)) }, []Rule{NeverRises}},
		"a unit stays free":                  {func(s *sale) { s.freeUnit(49.999) }, []Rule{HandedOn}},
		"an added unit is given late":        {func(s *sale) { s.give(7, 41); s.Restocks[1].By = at(30) }, []Rule{HandedOn}},
		"a waiting list says by_draw":        {func(s *sale) { s.recode(8, "sold_out", "by_draw") }, []Rule{Expected}},
		"a purchase is not found":            {func(s *sale) { s.recode(8, "sold_out", "not_found") }, []Rule{Expected}},
	}.run(t, soundLine)
}

// The figures are from Python's hashlib and hmac.
var (
	soundLot = Lot{
		Seed: "seed", Seen: at(11),
		Commitment: "19b25856e1c150ca834cffc8b59b23adbd0ec0389e58eb22b3b64768098d002b",
		Digest:     "0a1864bf1c37bf353446bcb17bd3010b8ba0a3d56817bb8b95806fb3492081e3",
	}
	drawn = []string{"dog", "cat", "bee", "ant", "eel"}
)

func entered(buyer int64, second float64, ticket string) Try {
	t := try(Join, buyer, 0, second, OK)
	t.Place = Place{State: Drawing, Ticket: ticket}
	return t
}

// soundDraw has 1 unit, and closes at 10. Buyers 1 to 4 are drawn in that order: 1 wins and lets the order expire, 2 leaves
// after the draw, and 3 gets the unit. 5 leaves before the close, 6 comes too late, and 7 never hears of the last ticket.
func soundDraw() *sale {
	return &sale{
		History{
			Units: 1, Limit: 1, Price: 80, Back: at(10), SoldOut: at(11), Ended: at(60),
			Draw: &Draw{at(10), []Lot{{Commitment: soundLot.Commitment, Seen: at(1)}, soundLot, soundLot}, [][]string{drawn, drawn}},
			Tries: []Try{
				entered(4, 1, drawn[3]), entered(3, 2, drawn[2]), entered(2, 3, drawn[1]), entered(1, 4, drawn[0]), entered(1, 5, drawn[0]),
				entered(5, 5, "withdrawn"), try(Leave, 5, 0, 6, OK), try(Buy, 6, 0, 9, "by_draw"), try(Join, 6, 0, 10, "ended"), try(Join, 7, 0, 9, "busy"),
				served(SeePlace, 1, 101, 11), try(Leave, 2, 0, 12, OK),
			},
		},
		Books{
			Orders: []Order{row(101, 1, cancelled, 0, 10.5), row(103, 3, unpaid, 0, 15.5)},
			Events: []Event{{101, expire, unpaid, cancelled, at(15)}},
		},
	}
}

// redraw makes a lot that is right for other tickets.
func (s *sale) redraw(tickets ...string) {
	lot := soundLot
	lot.Digest = Digest(tickets)
	tickets = lot.InOrder(tickets)
	s.Draw.Lots, s.Draw.Lists = []Lot{lot}, [][]string{tickets}
	s.Orders, s.Events, s.Units, s.Tries = nil, nil, 0, s.Tries[:10]
}

func TestSoundDrawPasses(t *testing.T) {
	s := soundDraw()
	assert.Empty(t, Check(s.History, s.Books))
	s.redraw(slices.Clone(drawn[:4])...)
	assert.Empty(t, Check(s.History, s.Books))
}

func TestBrokenDrawBreaksExactlyItsRules(t *testing.T) {
	swapped := slices.Concat(drawn[:3], drawn[4:], drawn[3:4])
	eachLot := func(s *sale, change func(*Lot)) {
		s.Draw.Lots = s.Draw.Lots[1:2]
		change(&s.Draw.Lots[0])
	}
	spoilings{
		"a second seed":             {func(s *sale) { s.Draw.Lots[2].Seed = "other" }, []Rule{OneLot}},
		"a second digest":           {func(s *sale) { s.Draw.Lots[2].Digest = "other" }, []Rule{OneLot}},
		"a second commitment":       {func(s *sale) { s.Draw.Lots[2].Commitment = "other" }, []Rule{OneLot}},
		"a second list":             {func(s *sale) { s.Draw.Lists[1] = swapped }, []Rule{OneLot}},
		"no draw is made":           {func(s *sale) { s.Draw.Lots = s.Draw.Lots[:1] }, []Rule{OneLot}},
		"the seed is shown early":   {func(s *sale) { s.Draw.Lots[1].Seen = at(9.999) }, []Rule{Sealed}},
		"an order before the close": {func(s *sale) { s.Orders[0].Created = at(9.999) }, []Rule{Sealed}},
		"another seed's commitment": {func(s *sale) { eachLot(s, func(l *Lot) { l.Commitment = HexSum("other") }) }, []Rule{Recomputed}},
		"the list is reordered":     {func(s *sale) { s.Draw.Lists = [][]string{swapped} }, []Rule{Recomputed}},
		"the list is cut short":     {func(s *sale) { s.Draw.Lists = [][]string{drawn[:4]} }, []Rule{Recomputed}},
		"a ticket is listed twice":  {func(s *sale) { s.redraw(append(slices.Clone(drawn), drawn[0])...) }, []Rule{Recomputed}},

		"a ticket is left out":          {func(s *sale) { s.redraw(slices.Clone(drawn[1:])...) }, []Rule{InTheLot}},
		"a late leaver's is left out":   {func(s *sale) { s.redraw(slices.Clone(drawn[1:])...); s.add(try(Leave, 1, 0, 12, OK)) }, []Rule{InTheLot}},
		"a withdrawn ticket is drawn":   {func(s *sale) { s.redraw(append(slices.Clone(drawn), "withdrawn")...) }, []Rule{InTheLot}},
		"a ticket is nobody's":          {func(s *sale) { s.redraw(append(slices.Clone(drawn), "stuffed")...) }, []Rule{InTheLot}},
		"a retry gives a second ticket": {func(s *sale) { s.add(entered(4, 7, drawn[4])) }, []Rule{InTheLot}},
		"two buyers have one ticket":    {func(s *sale) { s.add(entered(8, 7, drawn[3])) }, []Rule{InTheLot}},

		"the next is passed over":     {func(s *sale) { s.Orders[1].Buyer = 4 }, []Rule{ByLot}},
		"the next is served too late": {func(s *sale) { s.give(4, 15.4) }, []Rule{ByLot}},
		"a leaver wins":               {func(s *sale) { s.give(5, 30) }, []Rule{ByLot, LeftForGood, AskedFor, Explained}},
		"a winner wins again":         {func(s *sale) { s.give(1, 30) }, []Rule{WinsOnce, AskedFor, Explained}},
		"the winners wait too long":   {func(s *sale) { s.Units, s.Stock = 2, 1; s.Orders[1].Created = at(20).Add(time.Millisecond) }, []Rule{HandedOn}},
		"entries end early":           {func(s *sale) { s.add(try(Join, 8, 0, 9, "ended")) }, []Rule{Expected}},
	}.run(t, soundDraw)
}
