package form

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
)

// The year always comes first, so day and month cannot be confused.
var timePattern = regexp.MustCompile(`^(\d{4})(?:\s*[-/.年]\s*(\d{1,2})\s*[-/.月]\s*(\d{1,2})|(\d\d)(\d\d))` +
	`(?:(?:T|\s+)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?\s*(Z|[+-]\d\d:?\d\d)?)?$`)

var daySuffixes = strings.NewReplacer("日", " ", "号", " ")

// FirstYear keeps out zero dates and slips of the finger.
const FirstYear = 1970

// ParseTime reads RFC 3339 and the year-first spellings that people type, such
// as "2026/11/11 0:00" or "2026年11月11日". With no offset the time is in zone,
// and with no time of day it is that day's start, which dateOnly reports.
// model.WhenClocksReach decides a time that the zone skips or repeats.
func ParseTime(s string, zone *time.Location) (t time.Time, dateOnly, ok bool) {
	m := timePattern.FindStringSubmatch(strings.ToUpper(Narrow(daySuffixes.Replace(s))))
	if m == nil {
		return time.Time{}, false, false
	}
	year, month, day := digits(m[1]), digits(m[2]+m[4]), digits(m[3]+m[5])
	hour, minute, second, milli := digits(m[6]), digits(m[7]), digits(m[8]), digits((m[9] + "000")[:3])
	if offset := strings.ReplaceAll(m[10], ":", ""); offset != "" {
		parsed, err := time.Parse("Z0700", offset)
		if err != nil {
			return time.Time{}, false, false
		}
		_, seconds := parsed.Zone()
		zone = time.FixedZone("", seconds)
	}
	// time.Date would turn 30 February into a day in March.
	wall := time.Date(year, time.Month(month), day, hour, minute, second, milli*1e6, time.UTC)
	if int(wall.Month()) != month || wall.Day() != day || hour > 23 || minute > 59 || second > 59 {
		return time.Time{}, false, false
	}
	t = model.Stored(model.WhenClocksReach(wall, zone))
	if max(year, t.Year()) < FirstYear {
		return time.Time{}, false, false
	}
	return t, m[6] == "", true
}

// digits reads what a pattern matched as a few digits; no match is 0.
func digits(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}
