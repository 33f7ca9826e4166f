package handler

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
)

// stallLimit cuts off a client that stops reading an export.
const stallLimit = 30 * time.Second

// column is one column of a sheet of T.
type column[T any] struct {
	zh, en string
	cell   func(cells, T) string
}

// cells writes values so that a spreadsheet shows them as they are.
type cells struct {
	zone    *time.Location
	english bool
}

// digits keeps a long number whole, where Excel would round it to 15 digits.
// It is a formula, so it is only for digits that the server made.
func (cells) digits(s string) string { return `="` + s + `"` }

// interpreted matches text that a spreadsheet would run, or read as a number, date or truth value.
var interpreted = regexp.MustCompile(`(?i)^(?:[=+\-@#]|[\d\s.,:/%$¥()e+年月日-]+$|true$|false$)`)

// text keeps a user's text as text.
func (cells) text(s string) string {
	if interpreted.MatchString(model.Narrow(s)) || strings.IndexAny(s, "\t\r\n") == 0 {
		return "'" + s
	}
	return s
}

func (c cells) time(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.In(c.zone).Format(time.DateTime)
}

// sheet streams the rows that produce writes, as CSV that Excel opens rightly.
// Nothing is sent before the first rows, so an early error is still a JSON refusal.
func sheet[T any](name string, columns []column[T], produce func(write func([]T) error) error) responder {
	return func(r *request) error {
		c := cells{r.h.cfg.Zone, r.english()}
		out := csv.NewWriter(r.gin.Writer)
		out.UseCRLF = true
		record := make([]string, len(columns))
		write := func(rows []T) error {
			_ = http.NewResponseController(r.gin.Writer).SetWriteDeadline(time.Now().Add(stallLimit))
			if !r.gin.Writer.Written() {
				startSheet(r, name)
				for i, col := range columns {
					record[i] = model.Text{Zh: col.zh, En: col.en}.In(c.english)
				}
				_ = out.Write(record) // Error reports it below
			}
			for _, row := range rows {
				for i, col := range columns {
					record[i] = col.cell(c, row)
				}
				_ = out.Write(record)
			}
			out.Flush()
			return out.Error()
		}
		if err := produce(write); err != nil {
			return err
		}
		return write(nil)
	}
}

func startSheet(r *request, name string) {
	r.gin.Header("Content-Type", "text/csv; charset=utf-8")
	r.gin.Header("Cache-Control", "no-store")
	r.gin.Header("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-shop%d-%s.csv"`,
		name, r.actor.ShopID, r.h.Now().In(r.h.cfg.Zone).Format(time.DateOnly)))
	// Without the byte order mark Excel reads the file in the local code page.
	_, _ = r.gin.Writer.WriteString("\uFEFF")
}
