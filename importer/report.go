package importer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// maxExamples keeps a report short, however many rows are odd.
const maxExamples = 5

// report counts what an import read and wrote, and all that it decided.
type report struct {
	Read    map[string]int64 // rows by source table
	Written map[string]int64 // rows by target table

	decisions map[decision]*tally
	remarks   []string
}

type decision struct{ table, text string }

type tally struct {
	rows     int64
	examples []string
}

// newReport starts the report on a source with the given rows by table.
func newReport(read map[string]int64) *report {
	return &report{Read: read, Written: map[string]int64{}, decisions: map[decision]*tally{}}
}

// decide counts one row under a text, which must not vary with the row.
func (r *report) decide(table, id, text string) {
	key := decision{table, text}
	t := r.decisions[key]
	if t == nil {
		t = &tally{}
		r.decisions[key] = t
	}
	if t.rows++; t.rows <= maxExamples {
		t.examples = append(t.examples, id)
	}
}

// Remark adds a line about the import as a whole.
func (r *report) Remark(format string, args ...any) {
	r.remarks = append(r.remarks, fmt.Sprintf(format, args...))
}

// RemarkOn adds a line about the names, if there are any.
func (r *report) RemarkOn(text string, names []string) {
	const maxNames = 30
	if more := len(names) - maxNames; more > 0 {
		names = append(names[:maxNames:maxNames], fmt.Sprintf("and %d more", more))
	}
	if len(names) > 0 {
		r.Remark("%s: %s", text, strings.Join(names, ", "))
	}
}

func (r *report) String() string {
	var out strings.Builder
	columns := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "table\tread\twritten")
	tables := maps.Clone(r.Written)
	maps.Copy(tables, r.Read)
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		fmt.Fprintf(columns, "%s\t%d\t%d\n", table, r.Read[table], r.Written[table])
	}
	_ = columns.Flush()

	table := ""
	for _, d := range slices.SortedFunc(maps.Keys(r.decisions), func(a, b decision) int {
		return cmp.Or(cmp.Compare(a.table, b.table), cmp.Compare(a.text, b.text))
	}) {
		if d.table != table {
			table = d.table
			fmt.Fprintf(&out, "\nDecided in %s:\n", table)
		}
		t := r.decisions[d]
		examples := strings.Join(t.examples, ", ")
		if t.rows > maxExamples {
			examples += ", ..."
		}
		fmt.Fprintf(&out, "%9d  %s [%s]\n", t.rows, d.text, examples)
	}
	out.WriteString("\n")
	for _, remark := range r.remarks {
		out.WriteString(remark + "\n")
	}
	return out.String()
}
