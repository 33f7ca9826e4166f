package api_test

import (
	"slices"
	"time"

	. "github.com/voucherd/voucherd/e2e/harness"
)

const (
	// paperTick divides every time in the model, so that a search can simply try each one.
	paperTick = 5 * time.Minute
	// paperHorizon is longer than terms without a useBy can keep a voucher waiting.
	paperHorizon = 30 * 24 * time.Hour
	paperClock   = "15:04"
)

// paperTerms are what an order keeps of its voucher. A zero value is a term that is not set.
// Every time given to its methods is in the business zone.
type paperTerms struct {
	price            int64
	payWithin        time.Duration
	useFrom, useBy   time.Time
	rules            string
	limit, validDays int
	hours            []paperHours
	closedDates      []string
	allBranches      bool
}

type paperHours struct {
	days     []int // 1 is Monday
	from, to string
}

func weekday(t time.Time) int { return (int(t.Weekday())+6)%7 + 1 }

// daysLater is a noon, which no change of the clocks moves to another day.
func daysLater(t time.Time, days int) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day()+days, 12, 0, 0, 0, t.Location())
}

func (h paperHours) coverFromToday(t time.Time) bool {
	clock := t.Format(paperClock)
	return slices.Contains(h.days, weekday(t)) && h.from <= clock && (clock < h.to || h.to <= h.from)
}

func (h paperHours) coverFromYesterday(t time.Time) bool {
	return slices.Contains(h.days, weekday(daysLater(t, -1))) && h.to <= h.from && t.Format(paperClock) < h.to
}

// obstacle is the reason for which the terms forbid redeeming at t, or "".
func (terms paperTerms) obstacle(t time.Time) string {
	switch {
	case t.Before(terms.useFrom):
		return "not_yet"
	case slices.Contains(terms.closedDates, t.Format(time.DateOnly)):
		return "closed_date"
	case terms.hours != nil && !slices.ContainsFunc(terms.hours, func(h paperHours) bool { return h.coverFromToday(t) || h.coverFromYesterday(t) }):
		return "outside_hours"
	}
	return ""
}

func (terms paperTerms) expired(t time.Time) bool {
	return !terms.useBy.IsZero() && !t.Before(terms.useBy)
}

// first is the first tick from t on that matches, or zero if useBy comes before it.
func (terms paperTerms) first(t time.Time, match func(obstacle string) bool) time.Time {
	for end := t.Add(paperHorizon); t.Before(end) && !terms.expired(t); t = t.Add(paperTick) {
		if match(terms.obstacle(t)) {
			return t
		}
	}
	return time.Time{}
}

func (terms paperTerms) nextUse(t time.Time) time.Time {
	return terms.first(t, func(obstacle string) bool { return obstacle == "" })
}

func (terms paperTerms) nextChange(t time.Time) time.Time {
	present := terms.obstacle(t)
	return terms.first(t, func(obstacle string) bool { return obstacle != present })
}

func (terms paperTerms) useByIfPaid(t time.Time) time.Time {
	if terms.validDays == 0 {
		return terms.useBy
	}
	lastDay := daysLater(t, terms.validDays).Format(time.DateOnly)
	for t.Format(time.DateOnly) <= lastDay && !terms.expired(t) {
		t = t.Add(paperTick)
	}
	return t
}

// json has every term as the API shows it, with nil for one that is left out.
func (terms paperTerms) json() M {
	fields := M{
		"payValue": float64(terms.price), "payWithin": unlessZero(terms.payWithin.Seconds()),
		"useFrom": paperTime(terms.useFrom), "useBy": paperTime(terms.useBy), "validDays": unlessZero(float64(terms.validDays)),
		"rules": terms.rules, "limitPerBuyer": unlessZero(float64(terms.limit)), "allBranches": unlessZero(terms.allBranches),
		"closedDates": paperList(terms.closedDates, func(date string) any { return date }),
	}
	fields["useHours"] = paperList(terms.hours, func(h paperHours) any {
		return M{"days": paperList(h.days, func(day int) any { return float64(day) }), "from": h.from, "to": h.to}
	})
	return fields
}

func unlessZero[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

func paperTime(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func paperList[T any](items []T, show func(T) any) any {
	if len(items) == 0 {
		return nil
	}
	var list []any
	for _, item := range items {
		list = append(list, show(item))
	}
	return list
}
