package importer

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

// sourceRow is a row of hm-dianping's, as text by column. A NULL is absent, a time is Unix
// milliseconds or what a clock in the business zone showed, and "id" names the row whatever its key is called.
type sourceRow map[string]string

// Gone reports whether the source lacks this row, although other rows refer to it.
func (s sourceRow) Gone() bool { return s["gone"] == "1" }

// record is a row to import.
type record struct {
	Table  string
	ShopID int64 // 0 in a global table
	Cells  map[string]any
}

// converter turns hm-dianping's rows into voucherd's, and reports what it has
// to decide. It reads neither the clock nor the target, so a dry run, a first
// run and a resumed one all decide alike.
type converter struct {
	Report *report
	Zone   *time.Location // the business zone
	// Credited is the fen that buyers have been given to spend.
	Credited int64
	// Stranded is the paid and unused orders in stand-in shops.
	Stranded model.Sum

	phones               map[model.Phone]bool // those that several users may claim, and whether one has
	lastFollow, lastSign [2]string
	buyer                buyerSoFar
}

// undated stands in for the times of a row that has none: the start of the order IDs' era.
var undated = time.Date(2022, 1, 1, 0, 0, 0, 0, time.UTC)

// rowReader is one source row on its way through the converter.
type rowReader struct {
	sourceRow
	table  string
	zone   *time.Location
	report *report // nil for a row that is reported elsewhere
}

func (c *converter) read(table string, row sourceRow) rowReader {
	return rowReader{row, table, c.Zone, c.Report}
}

// decide notes in the report what was done about something odd in this row.
func (r rowReader) decide(text string) {
	if r.report != nil {
		r.report.decide(r.table, r.sourceRow["id"], text)
	}
}

func (r rowReader) asRecord(cells map[string]any) []record {
	return []record{{Table: r.table, Cells: cells}}
}

// dated is asRecord for a table that has both create_time and update_time.
func (r rowReader) dated(cells map[string]any) []record {
	cells["create_time"], cells["update_time"] = r.times()
	return r.asRecord(cells)
}

// integer is a column's whole number, or 0.
func (r rowReader) integer(column string) int64 {
	n, err := strconv.ParseInt(r.sourceRow[column], 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// cell returns a column's text, or reports a NULL and what it becomes instead.
func (r rowReader) cell(column, instead string) (string, bool) {
	value, ok := r.sourceRow[column]
	if !ok && !r.Gone() {
		r.decide(column + " is NULL: now " + instead)
	}
	return value, ok
}

func (r rowReader) text(column string, maxChars int) string {
	value, _ := r.cell(column, "empty")
	if !utf8.ValidString(value) {
		r.decide(column + " is not UTF-8: the stray bytes are replaced")
		value = strings.ToValidUTF8(value, "\uFFFD")
	}
	if utf8.RuneCountInString(value) <= maxChars {
		return value
	}
	r.decide(column + " is too long: cut to " + strconv.Itoa(maxChars) + " characters")
	return string([]rune(value)[:maxChars])
}

// number reads a count, an amount or an enum. It can go through a float, since every limit is exact as one.
func (r rowReader) number(column string, highest int64) int64 {
	value := r.decimal(column, 0, float64(highest))
	if value != math.Round(value) {
		r.decide(column + " is not whole: rounded")
	}
	return int64(math.Round(value))
}

func (r rowReader) decimal(column string, lowest, highest float64) float64 {
	text, ok := r.cell(column, "0")
	if !ok {
		return 0
	}
	value, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(value):
		r.decide(column + " is not a number: now 0")
		return 0
	case value < lowest:
		r.decide(column + " is below " + strconv.FormatFloat(lowest, 'f', -1, 64) + ": raised to that")
	case value > highest:
		r.decide(column + " is above " + strconv.FormatFloat(highest, 'f', -1, 64) + ": lowered to that")
	}
	return min(max(value, lowest), highest)
}

// reference reads another row's ID. A bad one becomes 0, which no row will ever have.
func (r rowReader) reference(column string) int64 {
	id, err := strconv.ParseInt(r.sourceRow[column], 10, 64)
	if err != nil || id <= 0 {
		r.decide(column + " is no ID: the row is kept, with 0 there")
		return 0
	}
	return id
}

// optionalReference is reference for a column in which 0 means none.
func (r rowReader) optionalReference(column string) int64 {
	if r.Gone() || r.sourceRow[column] != "" && strings.Trim(r.sourceRow[column], "0") == "" {
		return 0
	}
	return r.reference(column)
}

// instant is the zero Time for a NULL, a zero date, an impossible one and one before 1970.
func (r rowReader) instant(column string) (t time.Time) {
	text := r.sourceRow[column]
	if millis := r.integer(column); millis > 0 {
		t = model.Stored(time.UnixMilli(millis))
	} else if text != "" {
		t, _, _ = form.ParseTime(text, r.zone)
	}
	return t
}

// noTime says why a column's instant is the zero Time.
func (r rowReader) noTime(column string) string {
	if strings.Trim(r.sourceRow[column], "0-:. ") == "" {
		return column + " is NULL or a zero date"
	}
	return column + " is before 1970 or no real date"
}

func (r rowReader) timeOr(column string, instead time.Time) time.Time {
	t := r.instant(column)
	if t.IsZero() && !r.Gone() {
		r.decide(r.noTime(column) + ": now another of the row's times, or else 2022-01-01")
	}
	return cmp.Or(t, instead, undated)
}

func (r rowReader) times() (created, updated time.Time) {
	created = r.timeOr("create_time", r.instant("update_time"))
	return created, r.timeOr("update_time", created)
}
