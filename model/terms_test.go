package model

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func instant(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse("2006-01-02 15:04Z07:00", text)
	require.NoError(t, err)
	return at.UTC()
}

func hoursOf(t *testing.T, from, to string, days ...int64) []Hours {
	t.Helper()
	h := Hours{Days: days}
	require.NoError(t, h.From.UnmarshalText([]byte(from)))
	require.NoError(t, h.To.UnmarshalText([]byte(to)))
	return []Hours{h}
}

// In New York, Sunday 14 March 2027 has no 02:00 to 03:00, and Sunday 7 November has 01:00 to 02:00 twice.
func TestHoursFollowTheWallClockAcrossMidnightAndDaylightSaving(t *testing.T) {
	zone := zoneNamed(t, "America/New_York")
	saturdayNight := Terms{UseHours: hoursOf(t, "22:00", "03:00", 6)}
	closedSunday := Terms{UseHours: saturdayNight.UseHours, ClosedDates: []string{"2027-03-07"}}
	for _, c := range []struct {
		name     string
		terms    Terms
		at, next string
		reason   UseReason
	}{
		{"before the hours", saturdayNight, "2027-03-06 21:59-05:00", "2027-03-06 22:00-05:00", OutsideHours},
		{"past midnight", saturdayNight, "2027-03-07 02:59-05:00", "2027-03-07 02:59-05:00", ""},
		{"the end is left out", saturdayNight, "2027-03-07 03:00-05:00", "2027-03-13 22:00-05:00", OutsideHours},
		{"Saturday's small hours are Friday's", saturdayNight, "2027-03-06 01:00-05:00", "2027-03-06 22:00-05:00", OutsideHours},
		{"Sunday's hours reach into Monday", Terms{UseHours: hoursOf(t, "22:00", "03:00", 7)}, "2027-03-08 01:00-05:00", "2027-03-08 01:00-05:00", ""},
		{"a closed date starts at midnight", closedSunday, "2027-03-07 00:00-05:00", "2027-03-13 22:00-05:00", ClosedDate},
		{"equal times are a whole day", Terms{UseHours: hoursOf(t, "06:00", "06:00", 6)}, "2027-03-07 05:59-05:00", "2027-03-07 05:59-05:00", ""},
		{"the short night ends an hour early", saturdayNight, "2027-03-14 03:00-04:00", "2027-03-20 22:00-04:00", OutsideHours},
		{"the long night lasts an hour more", saturdayNight, "2027-11-07 02:59-05:00", "2027-11-07 02:59-05:00", ""},
		{"a start in the gap", Terms{UseHours: hoursOf(t, "02:30", "04:00", 7)}, "2027-03-14 01:00-05:00", "2027-03-14 03:00-04:00", OutsideHours},
		{"hours within the gap", Terms{UseHours: hoursOf(t, "02:10", "02:50", 7)}, "2027-03-14 01:00-05:00", "2027-03-21 02:10-04:00", OutsideHours},
		{"hours that come twice", Terms{UseHours: hoursOf(t, "01:10", "01:30", 7)}, "2027-11-07 01:45-04:00", "2027-11-07 01:10-05:00", OutsideHours},
		{"lunch after the change", Terms{UseHours: hoursOf(t, "11:00", "14:00", 7)}, "2027-03-13 15:00-05:00", "2027-03-14 11:00-04:00", OutsideHours},
		{"a first day outside the hours", Terms{UseHours: saturdayNight.UseHours, UseFrom: new(instant(t, "2027-03-10 00:00-05:00"))},
			"2027-03-06 23:00-05:00", "2027-03-13 22:00-05:00", NotYet},
	} {
		assert.Equal(t, c.reason, c.terms.Forbids(instant(t, c.at), zone), c.name)
		assert.Equal(t, instant(t, c.next), c.terms.NextUse(instant(t, c.at), zone), c.name)
	}
}

// Santiago and Havana change their clocks at midnight, and Lord Howe by half an hour.
func TestNextUseIsTheFirstTimeThatTheTermsAllow(t *testing.T) {
	const step = 30 * time.Minute
	dice := rand.New(rand.NewPCG(16, 16))
	for _, name := range []string{"America/New_York", "America/Santiago", "America/Havana", "Australia/Lord_Howe"} {
		zone := zoneNamed(t, name)
		_, change := instant(t, "2027-01-01 00:00Z").In(zone).ZoneBounds()
		for range 4 {
			for range 100 {
				at := change.Add(time.Duration(dice.IntN(200)-150) * step)
				var terms Terms
				for range dice.IntN(3) {
					nearMidnight := func() TimeOfDay { return TimeOfDay(time.Duration((44+dice.IntN(12))%48) * step) }
					terms.UseHours = append(terms.UseHours, Hours{[]int64{1 + dice.Int64N(7), 6 + dice.Int64N(2)}, nearMidnight(), nearMidnight()})
				}
				for range dice.IntN(4) {
					terms.ClosedDates = append(terms.ClosedDates, at.AddDate(0, 0, dice.IntN(4)).Format(time.DateOnly))
				}
				slices.Sort(terms.ClosedDates)

				first := at
				for terms.Forbids(first, zone) != "" {
					first = first.Add(step)
				}
				require.Equal(t, first.UTC(), terms.NextUse(at, zone), "%+v from %s", terms, at)
			}
			_, change = change.ZoneBounds()
		}
	}
}

func TestValidDaysAndRepeatsCountDaysNotHours(t *testing.T) {
	zone, terms := zoneNamed(t, "America/New_York"), &Terms{ValidDays: new(int64(2))}
	assert.Equal(t, instant(t, "2027-03-16 00:00-04:00"), *terms.ValidUntil(instant(t, "2027-03-13 23:59-05:00"), zone))
	assert.Equal(t, instant(t, "2027-11-09 00:00-05:00"), *terms.ValidUntil(instant(t, "2027-11-06 00:00-04:00"), zone))

	saturday, monday := instant(t, "2027-03-13 23:30-05:00"), instant(t, "2027-03-15 23:30-04:00")
	assert.Equal(t, monday, AddDays(saturday, 2, zone))
	assert.Equal(t, 2, DaysBetween(saturday, monday, zone))
	assert.Equal(t, -2, DaysBetween(monday, saturday, zone))
}
