package history

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The rules of a draw. Those who did not win at once are in a line, so the rules of line.go hold for them too.
const (
	OneLot     Rule = "a draw shows one seed, digest and list, whoever is asked"
	Sealed     Rule = "nothing is shown or given before entries close"
	Recomputed Rule = "the lot follows from its commitment and its tickets"
	InTheLot   Rule = "the lot has the ticket of each buyer who entered and stayed, and no other"
	ByLot      Rule = "orders follow the drawn order"
	WinsOnce   Rule = "nobody wins twice in a draw"
)

// Draw is what anyone could see of a draw.
type Draw struct {
	Closes time.Time
	Lots   []Lot
	Lists  [][]string // each is the tickets, as they were given
}

// Lot is one answer about a draw. Before the draw it has only the commitment.
type Lot struct {
	Commitment, Seed, Digest string
	Seen                     time.Time
}

// Digest is that of a draw with these tickets.
func Digest(tickets []string) string {
	return HexSum(strings.Join(slices.Sorted(slices.Values(tickets)), "\n"))
}

// HexSum is the SHA-256 of a text, which for a seed is its commitment.
func HexSum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// Verify recomputes the lot as a buyer would, and says what is wrong with it.
func (l Lot) Verify(tickets []string) error {
	if HexSum(l.Seed) != l.Commitment {
		return fmt.Errorf("the seed %q is not the one of the commitment %s", l.Seed, l.Commitment)
	}
	if digest := Digest(tickets); digest != l.Digest {
		return fmt.Errorf("the %d tickets have the digest %s, not %s", len(tickets), digest, l.Digest)
	}
	last := ""
	for i, ticket := range tickets {
		score := l.score(ticket)
		if score <= last {
			return fmt.Errorf("ticket %d, %s, is out of order", i+1, ticket)
		}
		last = score
	}
	return nil
}

// InOrder returns the tickets in the order that the lot's seed and digest give.
func (l Lot) InOrder(tickets []string) []string {
	scores := make(map[string]string, len(tickets))
	for _, ticket := range tickets {
		scores[ticket] = l.score(ticket)
	}
	return slices.SortedFunc(slices.Values(tickets), func(a, b string) int { return strings.Compare(scores[a], scores[b]) })
}

func (l Lot) score(ticket string) string {
	mac := hmac.New(sha256.New, []byte(l.Seed))
	mac.Write([]byte(l.Digest + ":" + ticket))
	return fmt.Sprintf("%x", mac.Sum(nil))
}

func (j *judge) draw() {
	if j.Draw == nil {
		return
	}
	lot := j.agreedLot()
	if lot.Seed == "" || len(j.Draw.Lists) == 0 {
		j.require(false, OneLot, "the draw was never shown")
		return
	}
	list, rankOf := j.Draw.Lists[0], map[string]int{}
	for _, other := range j.Draw.Lists {
		j.require(slices.Equal(other, list), OneLot, "two lists differ, of %d and %d tickets", len(list), len(other))
	}
	err := lot.Verify(list)
	j.require(err == nil, Recomputed, "%v", err)
	for i, ticket := range list {
		rankOf[ticket] = i + 1
	}
	j.tickets(rankOf)
	j.winners(rankOf)
}

func (j *judge) agreedLot() (first Lot) {
	for _, lot := range j.Draw.Lots {
		first.Commitment = cmp.Or(first.Commitment, lot.Commitment)
		first.Seed, first.Digest = cmp.Or(first.Seed, lot.Seed), cmp.Or(first.Digest, lot.Digest)
		undrawn := lot.Seed == "" && lot.Digest == ""
		j.require(lot.Commitment == first.Commitment && (undrawn || lot.Seed == first.Seed && lot.Digest == first.Digest), OneLot, "%+v came after %+v", lot, first)
		j.require(lot.Seed == "" || !lot.Seen.Before(j.Draw.Closes), Sealed, "the seed was shown at %s", stamp(lot.Seen))
	}
	return first
}

// tickets allows one ticket that nobody was shown for each buyer whose entry is in doubt.
func (j *judge) tickets(rankOf map[string]int) {
	owners, inDoubt := map[string]int64{}, 0
	for buyer, tries := range j.triesOf {
		drawn := map[string]bool{}
		doubtful := slices.ContainsFunc(tries, func(t Try) bool { return t.Action == Join && t.Outcome() == Unknown })
		for _, seen := range tries {
			ticket := seen.Place.Ticket
			if ticket == "" {
				continue
			}
			owners[ticket] = cmp.Or(owners[ticket], buyer)
			j.require(owners[ticket] == buyer, InTheLot, "buyers %d and %d were shown %s", owners[ticket], buyer, ticket)
			if rankOf[ticket] == 0 {
				// A leave that was sent before the close can take effect after it, but one that was sent later cannot change the lot.
				j.require(j.mayLeaveAt(seen).Before(j.Draw.Closes), InTheLot, "%s of buyer %d is missing", ticket, buyer)
				continue
			}
			drawn[ticket] = true
			j.require(doubtful || !j.withdrew(seen), InTheLot, "buyer %d left, and %s is in it", buyer, ticket)
		}
		j.require(len(drawn) <= 1, InTheLot, "buyer %d has the tickets %v", buyer, drawn)
		if doubtful && len(drawn) == 0 {
			inDoubt++
		}
	}
	strangers := 0
	for ticket := range rankOf {
		if owners[ticket] == 0 {
			strangers++
		}
	}
	j.require(strangers <= inDoubt, InTheLot, "%d tickets are nobody's, and %d entries are in doubt", strangers, inDoubt)
}

// withdrew reports whether the buyer was told before the close that they had left, and did not enter again.
func (j *judge) withdrew(seen Try) bool {
	tries := j.triesOf[seen.Buyer]
	return slices.ContainsFunc(tries, func(leave Try) bool {
		return leave.left() && !leave.Start.Before(seen.End) && leave.End.Before(j.Draw.Closes) &&
			!slices.ContainsFunc(tries, func(t Try) bool { return t.Action == Join && t.mayActAfter(leave.Start) })
	})
}

func (j *judge) winners(rankOf map[string]int) {
	// longest[r] is the wait that ended last among those of the first r tickets.
	longest := make([]wait, len(j.Draw.Lists[0])+1)
	for _, w := range j.waits {
		if r := rankOf[w.seen.Place.Ticket]; r > 0 && w.until.After(longest[r].until) {
			longest[r] = w
		}
	}
	for r := 1; r < len(longest); r++ {
		if longest[r-1].until.After(longest[r].until) {
			longest[r] = longest[r-1]
		}
	}
	for buyer, orders := range j.byBuyer {
		j.require(len(orders) == 1, WinsOnce, "buyer %d won %+v", buyer, orders)
		o, rank, doubtful := orders[0], 0, false
		j.require(!o.Created.Before(j.Draw.Closes), Sealed, "order %d was placed at %s", o.ID, stamp(o.Created))
		for _, try := range j.triesOf[buyer] {
			rank, doubtful = max(rank, rankOf[try.Place.Ticket]), doubtful || try.Action == Join && try.Outcome() == Unknown
		}
		if j.require(rank > 0 || doubtful, ByLot, "buyer %d won %d with no ticket in the lot", buyer, o.ID); rank > 0 {
			ahead := longest[rank-1]
			j.require(!ahead.until.After(o.Created), ByLot, "buyer %d, drawn as number %d, won %d at %s, while buyer %d, number %d, waited",
				buyer, rank, o.ID, stamp(o.Created), ahead.seen.Buyer, rankOf[ahead.seen.Place.Ticket])
		}
	}
}
