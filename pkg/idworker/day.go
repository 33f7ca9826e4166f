package idworker

import (
	"sort"
	"time"
)

// day is one business day: the Unix seconds [from, to).
type day struct {
	date     string
	from, to int64
}

// dayOf searches for the day's ends, because time.Date is ambiguous in zones
// where daylight saving skips or repeats midnight.
func dayOf(second int64, zone *time.Location) day {
	const reach = 48 * 60 * 60
	dateAt := func(s int64) string { return time.Unix(s, 0).In(zone).Format("2006:01:02") }
	date := dateAt(second)
	before := sort.Search(reach, func(i int) bool { return dateAt(second-int64(i)) != date })
	after := sort.Search(reach, func(i int) bool { return dateAt(second+int64(i)) != date })
	return day{date: date, from: second - int64(before) + 1, to: second + int64(after)}
}

func (d day) holds(second int64) bool { return d.from <= second && second < d.to }

func (d day) counterKey(prefix string) string { return "icr:" + prefix + ":" + d.date }

// keys returns the counter's key and that of the day's state. The state's hash tag is the
// counter's whole name, which puts both in one Cluster slot.
func (d day) keys(prefix string) []string {
	counter := d.counterKey(prefix)
	return []string{counter, "{" + counter + "}:second"}
}
