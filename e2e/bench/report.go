package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// figures holds each case's value in each round.
type figures map[string][]float64

func (f figures) add(name string, value float64) { f[name] = append(f[name], value) }

func (f figures) last(name string) float64 { return f[name][len(f[name])-1] }

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// row is a line of the table. Its mark is for the ratio or, with nothing beside it, for the figure.
type row struct {
	title, figure, unit string
	beside, besideTitle string
	atLeast, atMost     float64
}

const (
	oneTransaction = "one INCR and one transaction per order"
	emptyGin       = "an empty Gin handler"
	oneVoucher     = "one hot voucher"
)

var rows = []row{
	{title: "committed orders, one hot voucher", figure: "hot", unit: "/s", beside: "baseline", besideTitle: oneTransaction, atLeast: 15},
	{title: "p99 of those purchases", figure: "hot p99", unit: " ms", beside: "baseline p99", besideTitle: "the same", atMost: 1.0 / 15},
	{title: "sold-out answers, buyers logged in", figure: "sold-out", unit: "/s", beside: "empty", besideTitle: emptyGin, atLeast: 0.5},
	{title: "one buyer at a time, median", figure: "lone", unit: " ms", beside: "lone-baseline", besideTitle: oneTransaction, atMost: 2},
	{title: "order IDs, 300 goroutines × 100", figure: "ids", unit: "/s", beside: "incr", besideTitle: "one INCR per ID", atLeast: 15},
	{title: "orders with the large table", figure: "large", unit: "/s", beside: "hot", besideTitle: "an empty table", atLeast: 0.8},
	{title: "the server's peak memory", figure: "memory-empty", unit: " MiB", atMost: 150},
	{title: "`GET /shop/:id`", figure: "shop", unit: "/s", beside: "empty", besideTitle: emptyGin, atLeast: 0.4},
	{title: "`GET /voucher/list/:shopId`, 3 vouchers", figure: "list", unit: "/s", beside: "empty", besideTitle: emptyGin, atLeast: 0.4},
	{title: "`GET /shop/:id`, IDs that do not exist", figure: "missing", unit: "/s", beside: "empty", besideTitle: emptyGin},
	{title: "SQL statements for 1,000 shop reads", figure: "shop sql"},
	{title: "SQL statements for 1,000 list reads", figure: "list sql"},
	{title: "SQL statements for 1,000 missing IDs", figure: "missing sql"},
	{title: "orders, 100 vouchers of 100 shops", figure: "many", unit: "/s", beside: "hot", besideTitle: oneVoucher},
	{title: "orders, tokens not cached", figure: "uncached", unit: "/s", beside: "hot", besideTitle: "tokens cached"},
	{title: "winners retrying", figure: "retry", unit: "/s", beside: "empty", besideTitle: emptyGin},
	{title: "orders on the embedded stores, tokens not cached", figure: "embedded", unit: "/s", beside: "uncached", besideTitle: "MySQL and Redis"},
	{title: "peak memory on the embedded stores", figure: "memory-embedded", unit: " MiB"},
	{title: "nearby shops among the many, median", figure: "nearby", unit: " ms"},
	{title: "name search that reads them all, median", figure: "name", unit: " ms"},
	{title: "an order on disk, with its indexes", figure: "bytes", unit: " bytes"},
	{title: "CSV export of a million orders", figure: "export", unit: " s"},
	{title: "the server's peak memory for that", figure: "memory-export", unit: " MiB"},
	{title: "import of a million orders, half of them paid", figure: "import", unit: " s"},
	{title: "its peak memory", figure: "memory-import", unit: " MiB"},
}

func number(v float64) string {
	digits := 2
	switch {
	case v >= 100:
		digits = 0
	case v >= 10:
		digits = 1
	case v < 0.1:
		digits = 3
	}
	return message.NewPrinter(language.English).Sprintf("%.*f", digits, v)
}

func (b *bench) report() string {
	cpu := "unknown CPU"
	if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(must(os.ReadFile("/proc/cpuinfo"))); m != nil {
		cpu = string(m[1])
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%d cores (%s), %s; %d rounds of %d s; %d connections; large table: %d orders; %d shops\n\n",
		runtime.NumCPU(), cpu, runtime.Version(), b.rounds, b.seconds, connections, b.history, b.shops)
	out.WriteString("| case | voucherd | beside | ratio (range) | mark |\n|---|---|---|---|---|\n")
	for _, r := range rows {
		if values := b.figures[r.figure]; values != nil {
			out.WriteString(r.line(values, b.figures[r.beside]))
		}
	}
	for _, r := range rows {
		if others := b.figures[twinPrefix+r.figure]; others != nil {
			paired := row{title: "paired: " + r.figure, unit: r.unit, besideTitle: "`" + filepath.Base(b.against) + "`"}
			out.WriteString(paired.line(b.figures[r.figure], others))
		}
	}
	return out.String()
}

func (r row) line(values, others []float64) string {
	judged, beside, ratio := median(values), "", ""
	if others != nil {
		ratios := make([]float64, len(values))
		for i := range ratios {
			ratios[i] = values[i] / others[i]
		}
		judged = median(ratios)
		beside = fmt.Sprintf("%s: %s%s", r.besideTitle, number(median(others)), r.unit)
		ratio = fmt.Sprintf("**%s** (%s–%s)", number(judged), number(slices.Min(ratios)), number(slices.Max(ratios)))
	}
	mark, verdict := "", map[bool]string{true: "met", false: "MISSED"}
	switch {
	case r.beside != "" && others == nil:
	case r.atLeast > 0:
		mark = fmt.Sprintf("≥ %g, %s", r.atLeast, verdict[judged >= r.atLeast])
	case r.atMost > 0:
		mark = fmt.Sprintf("≤ %.3g, %s", r.atMost, verdict[judged <= r.atMost])
	}
	return fmt.Sprintf("| %s | %s%s | %s | %s | %s |\n", r.title, number(median(values)), r.unit, beside, ratio, mark)
}
