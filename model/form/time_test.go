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
	"２０２６－１１－１１　１０：００":                            "2026-11-11T02:00:00Z",
	"2026-11-11t10:00:00z":                        "2026-11-11T10:00:00Z",
	"2026-11-11T10:00:00.5-05:30":                 "2026-11-11T15:30:00.5Z",
	"2026-11-11 10:00:00.1239 +0800":              "2026-11-11T02:00:00.123Z",
	"9999-12-31T23:59":                            "9999-12-31T15:59:00Z",
	"9999-12-31":                                  "9999-12-30T16:00:00Z",
	"9999-12-31T23:59:59-03:00":                   "9999-12-31T23:59:59.999Z",
	"1969-12-31T21:00:00-03:00":                   "1970-01-01T00:00:00Z",
	"\u200e2026\u201111\u221211\u00a010:00\ufe0f": "2026-11-11T02:00:00Z",
	"2028-02-29":                                  "2028-02-28T16:00:00Z",

	"": "", "2027-02-29": "", "2026-13-01": "", "11/11/2026": "", "2026-11-11 24:00": "", "2026-11-11 10:60": "",
	"0000-00-00 00:00:00": "", "10000-01-01": "", "1969-12-31 23:59": "", "2026-11-11T10": "", "2026-11-11 10:00+99:00": "", "1798761600": "",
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

func TestATimeThatClocksSkipOrRepeatIsWhenTheyFirstReachIt(t *testing.T) {
	for _, c := range []struct{ zone, typed, want string }{
		{"America/Santiago", "2027-09-04 23:59", "2027-09-04T23:59:00-04:00"},
		{"America/Santiago", "2027-09-05 00:00", "2027-09-05T01:00:00-03:00"},
		{"America/Santiago", "2027-09-05 00:30", "2027-09-05T01:00:00-03:00"},
		{"America/Santiago", "2027-09-05", "2027-09-05T01:00:00-03:00"},
		{"America/Santiago", "2027-04-03 23:30", "2027-04-03T23:30:00-03:00"},
		{"America/Santiago", "2040-12-31 23:30", "2040-12-31T23:30:00-03:00"},
		{"America/Santiago", "2041-01-01 12:00", "2041-01-01T12:00:00-03:00"},
		{"America/New_York", "2027-03-14 02:30", "2027-03-14T03:00:00-04:00"},
		{"America/New_York", "2027-11-07 01:30", "2027-11-07T01:30:00-04:00"},
		{"Europe/Berlin", "2027-03-28 02:30", "2027-03-28T03:00:00+02:00"},
		{"Europe/Berlin", "2027-10-31 02:30", "2027-10-31T02:30:00+02:00"},
		{"Europe/Berlin", "2027-10-31 03:00", "2027-10-31T03:00:00+01:00"},
		{"Australia/Lord_Howe", "2027-10-03 02:15", "2027-10-03T02:30:00+11:00"},
		{"Asia/Amman", "2021-10-29", "2021-10-29T00:00:00+03:00"},
		{"Pacific/Apia", "2011-12-30 12:00", "2011-12-31T00:00:00+14:00"},
	} {
		zone := zoneNamed(t, c.zone)
		parsed, _, _ := ParseTime(c.typed, zone)
		assert.Equal(t, c.want, parsed.In(zone).Format(time.RFC3339), c)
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
		if shown := model.Shown(parsed, zone); shown.Year() >= FirstYear {
			again, _, _ := ParseTime(shown.Format(time.RFC3339Nano), zone)
			assert.Equal(t, parsed, again)
		}
	})
}
