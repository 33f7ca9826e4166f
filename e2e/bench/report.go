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

type section struct {
	title string
	rows  []row
}

// row is a line of a table. Its target is for the ratio or, with nothing beside it, for the figure.
type row struct {
	title, figure, unit string
	beside              yardstick
	target              target
}

// yardstick is a figure that others are divided by.
type yardstick struct{ figure, title string }

type target struct {
	text string
	met  func(float64) bool
}

func atLeast(least float64) target {
	return target{fmt.Sprintf("≥ %.3g", least), func(v float64) bool { return v >= least }}
}

func atMost(most float64) target {
	return target{fmt.Sprintf("≤ %.3g", most), func(v float64) bool { return v <= most }}
}

func under(limit float64) target {
	return target{fmt.Sprintf("< %g", limit), func(v float64) bool { return v < limit }}
}

var none = target{"none", func(v float64) bool { return v == 0 }}

// toward adds what to aim for once the target is met.
func (t target) toward(aim float64) target {
	t.text += fmt.Sprintf(" (toward %g)", aim)
	return t
}

func number(v float64) string {
	digits := 2
	switch {
	case v >= 100 || v == 0:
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
	info, _ := os.ReadFile("/proc/cpuinfo")
	if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); m != nil {
		cpu = string(m[1])
	}
	text := fmt.Sprintf("%d cores (%s), %s; %d rounds of %d s; %d connections unless stated; %d buyers; a big shop of %d orders; a large draw of %d entries\n",
		runtime.NumCPU(), cpu, runtime.Version(), b.rounds, b.seconds, connections, b.buyers, b.grown, b.entries)
	ours := b.builds[0].figures
	for _, s := range sections {
		text += table(s.title, "| case | voucherd | beside | ratio (range) | target |", s.rows, ours.line)
	}
	for _, other := range b.builds[1:] {
		var rows []row
		for _, s := range sections {
			rows = append(rows, s.rows...)
		}
		name := "`" + filepath.Base(other.program) + "`"
		text += table("Paired with "+name, "| figure | voucherd | "+name+" | ratio (range) |", rows, pairedLines(ours, other.figures))
	}
	return text
}

// table leaves out the rows without a line, and is empty if all are.
func table(title, heading string, rows []row, line func(row) string) string {
	var lines strings.Builder
	for _, r := range rows {
		lines.WriteString(line(r))
	}
	if lines.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("\n### %s\n\n%s\n%s|\n%s", title, heading, strings.Repeat("|---", strings.Count(heading, "|")-1), lines.String())
}

func (f figures) line(r row) string {
	samples := f[r.figure]
	if samples == nil {
		return ""
	}
	judged, beside, ratio, verdict := median(values(samples)), "", "", r.target.text
	quotients, divisors := ratios(samples, f[r.beside.figure])
	if quotients != nil {
		judged, ratio = median(quotients), spread(quotients)
		beside = fmt.Sprintf("%s: %s%s", r.beside.title, number(median(divisors)), r.unit)
	}
	if r.target.met != nil && (quotients != nil || r.beside.figure == "") {
		verdict += map[bool]string{true: ", met", false: ", MISSED"}[r.target.met(judged)]
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s |\n", r.title, f.cell(r), beside, ratio, verdict)
}

// cell is a figure's median, with the mean share of wrong answers if there were any.
func (f figures) cell(r row) string {
	text, wrong := number(median(values(f[r.figure])))+r.unit, 0.0
	for _, s := range f[r.figure+" wrong"] {
		wrong += s.value / float64(len(f[r.figure+" wrong"]))
	}
	if wrong > 0 {
		text += fmt.Sprintf(" (%s%% wrong)", number(wrong))
	}
	return text
}

func spread(quotients []float64) string {
	text := "**" + number(median(quotients)) + "**"
	if len(quotients) > 1 {
		text += fmt.Sprintf(" (%s–%s)", number(slices.Min(quotients)), number(slices.Max(quotients)))
	}
	return text
}

// pairedLines gives one line for each figure that both builds have.
func pairedLines(ours, theirs figures) func(row) string {
	shown := map[string]bool{}
	return func(r row) string {
		a, b := ours[r.figure], theirs[r.figure]
		if a == nil || b == nil || shown[r.figure] {
			return ""
		}
		shown[r.figure] = true
		ratio := ""
		if quotients, _ := ratios(a, b); quotients != nil {
			ratio = spread(quotients)
		}
		return fmt.Sprintf("| %s | %s | %s | %s |\n", r.figure, ours.cell(r), theirs.cell(r), ratio)
	}
}
