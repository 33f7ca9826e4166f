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
