package model

import "time"

// LastYear is the last that SQL and RFC 3339 can spell. People use its end to mean "never".
const LastYear = 9999

var lastInstant = time.Date(LastYear, time.December, 31, 23, 59, 59, 999e6, time.UTC)

// Stored returns t as the stores keep it: in UTC, to the millisecond, and no later than LastYear's end.
func Stored(t time.Time) time.Time {
	if t.After(lastInstant) {
		return lastInstant
	}
	return t.UTC().Truncate(time.Millisecond)
}

// Shown returns a stored time in zone, or in UTC if LastYear is over in zone by then.
func Shown(t time.Time, zone *time.Location) time.Time {
	if local := t.In(zone); local.Year() <= LastYear {
		return local
	}
	return t.UTC()
}

// WhenClocksReach returns the first instant at which zone's clocks show the date and time that wall has in UTC.
// If they skip that time, it is the first instant after the gap. time.Date promises neither.
func WhenClocksReach(wall time.Time, zone *time.Location) time.Time {
	const beyondAnyOffset = 24 * time.Hour
	for from := wall.Add(-beyondAnyOffset).In(zone); ; {
		_, offset := from.Zone()
		t := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if t.Before(from) {
			return from
		}
		// With no change ahead, until is zero; on a leap year's last day, Go may give one that has passed.
		_, until := from.ZoneBounds()
		if !until.After(from) || t.Before(until) {
			return t
		}
		from = until
	}
}

// AddDays returns when zone's clocks show the same time of day as at t, some days later.
func AddDays(t time.Time, days int, zone *time.Location) time.Time {
	if days == 0 { // t may be the second of a repeated time
		return t
	}
	return Stored(WhenClocksReach(wallOf(t, zone).AddDate(0, 0, days), zone))
}

// DaysBetween counts the midnights in zone from one time to another.
func DaysBetween(from, to time.Time, zone *time.Location) int {
	const day = 24 * time.Hour
	return int((wallOf(to, zone).Truncate(day).Unix() - wallOf(from, zone).Truncate(day).Unix()) / int64(day.Seconds()))
}

// wallOf returns what zone's clocks show at t, as a time in UTC.
func wallOf(t time.Time, zone *time.Location) time.Time {
	_, offset := t.In(zone).Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// Clock tells the time. Tests and the demo inject their own.
type Clock func() time.Time

// Now is the time as the stores keep it.
func (c Clock) Now() time.Time { return Stored(c()) }

// Day is one business day, from Start up to End.
type Day struct{ Start, End time.Time }

// DayOf returns the business day that holds t.
func DayOf(t time.Time, zone *time.Location) Day { return DayOn(t.In(zone), zone) }

// DayOn returns the business day with date's year, month and day, whatever zone date is in.
func DayOn(date time.Time, zone *time.Location) Day {
	y, m, d := date.Date()
	start := func(d int) time.Time { return WhenClocksReach(time.Date(y, m, d, 0, 0, 0, 0, time.UTC), zone) }
	return Day{start(d), start(d + 1)}
}

// Date is the day as 2026-11-11.
func (d Day) Date() string { return d.Start.Format(time.DateOnly) }

// Period runs from From up to, but not including, To. A zero end is open.
type Period struct{ From, To time.Time }

// Limits of a report by day.
const (
	DefaultReportDays = 30
	MaxReportDays     = 366
)

// Days lists the business days that p touches. An open end is today, and an
// open start is DefaultReportDays before the end.
func (p Period) Days(now time.Time, zone *time.Location) ([]Day, error) {
	if p.To.IsZero() {
		p.To = DayOf(now, zone).End
	}
	if p.From.IsZero() {
		y, m, d := p.To.In(zone).Date()
		p.From = DayOn(time.Date(y, m, d-DefaultReportDays, 0, 0, 0, 0, time.UTC), zone).Start
	}
	if !p.From.Before(p.To) {
		return nil, Invalid("from", "不能晚于 to", "must not be after to")
	}
	var days []Day
	for day := DayOf(p.From, zone); day.Start.Before(p.To); day = DayOf(day.End, zone) {
		if len(days) == MaxReportDays {
			return nil, Invalid("to", "与 from 最多相隔 %d 天", "may be at most %d days after from", MaxReportDays)
		}
		days = append(days, Day{day.Start, Stored(day.End).In(zone)})
	}
	return days, nil
}
