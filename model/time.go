package model

import "time"

// Stored returns t as the stores keep it: in UTC, to the millisecond.
func Stored(t time.Time) time.Time { return t.UTC().Truncate(time.Millisecond) }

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
	start := func(d int) time.Time {
		t := time.Date(y, m, d, 0, 0, 0, 0, zone)
		if t.Hour() == 23 { // the clocks skipped midnight
			return t.Add(time.Hour)
		}
		return t
	}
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
		p.From = p.To.In(zone).AddDate(0, 0, -DefaultReportDays)
	}
	if !p.From.Before(p.To) {
		return nil, Invalid("from", "不能晚于 to", "must not be after to")
	}
	var days []Day
	for day := DayOf(p.From, zone); day.Start.Before(p.To); day = DayOf(day.End, zone) {
		if len(days) == MaxReportDays {
			return nil, Invalid("to", "与 from 最多相隔 %d 天", "may be at most %d days after from", MaxReportDays)
		}
		days = append(days, day)
	}
	return days, nil
}
