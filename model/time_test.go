package model

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func zoneNamed(t testing.TB, name string) *time.Location {
	zone, err := time.LoadLocation(name)
	require.NoError(t, err)
	return zone
}

func TestBusinessDaysTileAYearOfClockChanges(t *testing.T) {
	// Santiago and Havana change their clocks at midnight.
	for _, name := range []string{"Asia/Shanghai", "America/New_York", "America/Santiago", "America/Havana", "Asia/Beirut"} {
		zone := zoneNamed(t, name)
		days, err := Period{From: time.Date(2026, 1, 1, 0, 0, 0, 0, zone), To: time.Date(2027, 1, 1, 0, 0, 0, 0, zone)}.Days(time.Time{}, zone)
		require.NoError(t, err)
		require.Len(t, days, 365, name)
		for i, day := range days {
			want := time.Date(2026, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			assert.Equal(t, []string{want, want}, []string{day.Date(), day.End.Add(-time.Second).Format(time.DateOnly)}, name)
		}
	}
}

func TestDefaultReportHasThirtyDaysWhenTheFirstStartsInAGap(t *testing.T) {
	zone := zoneNamed(t, "America/Santiago")
	days, err := Period{}.Days(time.Date(2027, 10, 4, 12, 0, 0, 0, zone), zone)
	require.NoError(t, err)
	assert.Len(t, days, DefaultReportDays)
	assert.Equal(t, "2027-09-05T01:00:00-03:00", days[0].Start.Format(time.RFC3339))
}
