package model

import (
	"fmt"
	"slices"
	"time"
)

// TimeOfDay is a reading of the clock, as the time since 00:00.
type TimeOfDay time.Duration

func timeOfDay(t time.Time) TimeOfDay {
	hour, minute, second := t.Clock()
	return TimeOfDay(time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(t.Nanosecond()))
}

// MarshalText spells it as 09:30.
func (d TimeOfDay) MarshalText() ([]byte, error) {
	minutes := int(time.Duration(d).Minutes())
	return fmt.Appendf(nil, "%02d:%02d", minutes/60, minutes%60), nil
}

// UnmarshalText reads what MarshalText wrote.
func (d *TimeOfDay) UnmarshalText(text []byte) error {
	t, err := time.Parse("15:04", string(text))
	*d = timeOfDay(t)
	return err
}

// Hours start at From on each of the days, where 1 is Monday, and end at the next To.
type Hours struct {
	Days []int64   `json:"days"`
	From TimeOfDay `json:"from"`
	To   TimeOfDay `json:"to"`
}

// include reports whether t, as its own zone shows it, lies within the hours.
func (h Hours) include(t time.Time) bool {
	startOn := func(day time.Weekday) bool { return slices.Contains(h.Days, int64(day+6)%7+1) }
	now, today, yesterday := timeOfDay(t), t.Weekday(), (t.Weekday()+6)%7
	if h.From < h.To {
		return startOn(today) && h.From <= now && now < h.To
	}
	return startOn(today) && h.From <= now || startOn(yesterday) && now < h.To
}

// nextOpening returns the next time after t at which something may open: any of the hours start, a day begins, or the clocks change.
func nextOpening(t time.Time, hours []Hours) time.Time {
	now, next := timeOfDay(t), TimeOfDay(24*time.Hour)
	for _, h := range hours {
		if h.From > now {
			next = min(next, h.From)
		}
	}
	opening := t.Add(time.Duration(next - now))
	if _, change := t.ZoneBounds(); change.After(t) && change.Before(opening) {
		return change
	}
	return opening
}
