package form

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/model"
)

var timeSpellings = map[string]string{
	"2026-11-11T00:00:00": "2026-11-10T16:00:00Z",
	"2026-11-11 00:00":    "2026-11-10T16:00:00Z",
	" 2026/11/11 ":        "2026-11-10T16:00:00Z",
	"20261111":            "2026-11-10T16:00:00Z",
	"2026.1.2 9:05":       "2026-01-02T01:05:00Z",
	"2026年1月2日 9：05":      "2026-01-02T01:05:00Z",
	"２０２６－１１－１１　１０：００":               "2026-11-11T02:00:00Z",
	"2026-11-11t10:00:00z":           "2026-11-11T10:00:00Z",
	"2026-11-11T10:00:00.5-05:30":    "2026-11-11T15:30:00.5Z",
	"2026-11-11 10:00:00.1239 +0800": "2026-11-11T02:00:00.123Z",
	"2028-02-29":                     "2028-02-28T16:00:00Z",

	"": "", "2027-02-29": "", "2026-13-01": "", "11/11/2026": "", "2026-11-11 24:00": "", "2026-11-11 10:60": "",
	"0000-00-00 00:00:00": "", "9999-12-31": "", "2026-11-11T10": "", "2026-11-11 10:00+99:00": "", "1798761600": "",
	"2026-1-110:00": "", "2026-11-11 10:00 PM": "",
}

func zoneNamed(t testing.TB, name string) *time.Location {
	zone, err := time.LoadLocation(name)
	require.NoError(t, err)
	return zone
}

func TestParseTimeReadsWhatPeopleTypeAndGuessesNothing(t *testing.T) {
	for typed, want := range timeSpellings {
		got := ""
		if parsed, _, ok := ParseTime(typed, zoneNamed(t, "Asia/Shanghai")); ok {
			got = parsed.Format(time.RFC3339Nano)
		}
		assert.Equal(t, want, got, typed)
	}
}

func FuzzParseTime(f *testing.F) {
	for typed := range timeSpellings {
		f.Add(typed)
	}
	zone := zoneNamed(f, "Asia/Shanghai")
	f.Fuzz(func(t *testing.T, typed string) {
		parsed, _, ok := ParseTime(typed, zone)
		if !ok {
			return
		}
		if standard, err := time.Parse(time.RFC3339, typed); err == nil {
			assert.Equal(t, model.Stored(standard), parsed)
		}
		if year := parsed.In(zone).Year(); minYear <= year && year <= maxYear {
			again, _, _ := ParseTime(parsed.In(zone).Format(time.RFC3339Nano), zone)
			assert.Equal(t, parsed, again)
		}
	})
}
