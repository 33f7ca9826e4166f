package model

import (
	"math/rand/v2"
	"slices"
	"testing"
	"testing/cryptotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// unfairness makes many draws, and returns the chi-squared statistic of the wins over the order of entering.
func unfairness(order func(*Draw, []Entrant)) (chiSquared float64) {
	const draws, entries, units = 2000, 50, 10
	var wins [entries]float64
	for range draws {
		draw, entrants := NewDraw(&Voucher{}), make([]Entrant, entries)
		for i := range entrants {
			entrants[i] = NewEntrant(int64(i), NewTicket())
		}
		order(&draw, entrants)
		for _, winner := range entrants[:units] {
			wins[winner.UserID]++
		}
	}
	const chance = float64(units) / entries
	for _, n := range wins {
		chiSquared += (n - draws*chance) * (n - draws*chance) / (draws * chance * (1 - chance))
	}
	return chiSquared * (entries - 1) / entries // since a draw's winners are all different
}

func TestEnteringEarlyOrLateGivesNoAdvantage(t *testing.T) {
	const beyondChance = 85.4 // with 49 degrees of freedom, one fair run in a thousand exceeds it
	cryptotest.SetGlobalRandom(t, 1)

	assert.Less(t, unfairness((*Draw).Order), beyondChance)
	assert.Greater(t, unfairness(func(d *Draw, entrants []Entrant) {
		d.Order(entrants)
		if first := slices.IndexFunc(entrants, func(e Entrant) bool { return e.UserID == 0 }); first < 15 {
			entrants[0], entrants[first] = entrants[first], entrants[0]
		}
	}), beyondChance, "the test would notice if the first to enter had 30% in place of 20%")
}

func TestPagesGiveThePositionsOfAPlainList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const places = 3*PagePlaces + 7
	pages := make([]LinePage, PageOf(places)+1)
	var line []int64 // buyers are numbered by their places
	for place := range int64(places) {
		page := &pages[PageOf(place)]
		page.Page, page.Buyers, line = PageOf(place), append(page.Buyers, place), append(line, place)
	}
	for front := int64(0); len(line) > 0; {
		positionOf := Positions(pages[PageOf(front):], front)
		for i, place := range line {
			if got := positionOf(place); got != int64(i+1) {
				require.FailNow(t, "wrong position", "place %d is at %d, not %d", place, i+1, got)
			}
		}
		if i := random.IntN(len(line)); random.IntN(4) > 0 {
			pages[PageOf(line[i])].Leave(line[i])
			line = slices.Delete(line, i, i+1)
			continue
		}
		var served []LineEntry
		served, front = pages[PageOf(front)].Next(front, 1+random.Int64N(20))
		for _, e := range served {
			require.Equal(t, []int64{line[0], line[0]}, []int64{e.UserID, e.Place})
			line = line[1:]
		}
	}
}
