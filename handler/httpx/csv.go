package httpx

import (
	"encoding/csv"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/width"

	"github.com/voucherd/voucherd/model"
)

// stallLimit cuts off a client that stops reading an export.
const stallLimit = 30 * time.Second

// errHeadersSent ends an export for HEAD, whose rows would be read only to be thrown away.
var errHeadersSent = errors.New("the headers are sent")

// cutShort is the last row of an export that fails halfway. Its connection is cut too, but some proxies hide that.
var cutShort = model.Text{Zh: "导出中断，文件不完整，请重新下载", En: "The export failed here. This file is incomplete; download it again"}

// Column is one column of a sheet of T.
type Column[T any] struct {
	Zh, En string
	Cell   func(Cells, T) string
}

// Cells writes values so that a spreadsheet shows them as they are.
type Cells struct {
	zone    *time.Location
	English bool
}

// Digits keeps a long number whole, where Excel would round it to 15 digits.
// It is a formula, so it is only for what is known to be digits.
func (Cells) Digits(s string) string { return `="` + s + `"` }

// ID keeps someone else's ID whole, whether or not it is a long number.
func (c Cells) ID(s string) string {
	if s != "" && strings.Trim(s, "0123456789") == "" {
		return c.Digits(s)
	}
	return c.Text(s)
}

// interpreted matches text that a spreadsheet would run, or read as a number, date or truth value.
var interpreted = regexp.MustCompile(`(?i)^(?:[=+\-@#]|[\d\s.,:/%$¥()e+年月日-]+$|true$|false$)`)

// Text keeps a user's text as text.
func (Cells) Text(s string) string {
	if interpreted.MatchString(strings.TrimSpace(width.Fold.String(s))) || strings.IndexAny(s, "\t\r\n") == 0 {
		return "'" + s
	}
	return s
}

// Time writes t in the business zone, or nothing for nil.
func (c Cells) Time(t *time.Time) string {
	if t == nil {
		return ""
	}
	return model.Shown(*t, c.zone).Format(time.DateTime)
}

// Sheet streams the rows that produce writes, as CSV that Excel opens rightly.
// Nothing is sent before the first rows, so an early error is still a JSON refusal.
// fileName goes into a header as it is, so it must not hold a user's text.
func Sheet[T any](fileName string, columns []Column[T], produce func(write func([]T) error) error) Responder {
	return func(r *Request) error {
		c := Cells{r.server.zone, r.english()}
		out := csv.NewWriter(r.Gin.Writer)
		out.UseCRLF = true
		record := make([]string, len(columns))
		write := func(rows []T) error {
			_ = http.NewResponseController(r.Gin.Writer).SetWriteDeadline(time.Now().Add(stallLimit))
			if !r.Gin.Writer.Written() {
				startSheet(r, fileName)
				for i, col := range columns {
					record[i] = model.Text{Zh: col.Zh, En: col.En}.In(c.English)
				}
				_ = out.Write(record) // Error reports it below
			}
			if r.isHead() {
				return errHeadersSent
			}
			for _, row := range rows {
				for i, col := range columns {
					record[i] = col.Cell(c, row)
				}
				_ = out.Write(record)
			}
			out.Flush()
			return out.Error()
		}
		err := produce(write)
		if err == nil {
			err = write(nil)
		}
		if errors.Is(err, errHeadersSent) {
			return nil
		}
		if err != nil && r.Gin.Writer.Written() {
			clear(record)
			record[0] = cutShort.In(c.English)
			_ = out.WriteAll([][]string{record}) // the client may be what failed
			r.Gin.Writer.Flush()
		}
		return err
	}
}

func startSheet(r *Request, fileName string) {
	r.Gin.Header("Content-Type", "text/csv; charset=utf-8")
	r.Gin.Header("Cache-Control", "no-store")
	r.Gin.Header("Content-Disposition", `attachment; filename="`+fileName+`"`)
	// Without the byte order mark Excel reads the file in the local code page.
	_, _ = r.Gin.Writer.WriteString("\uFEFF")
}

// WantsCSV reads the format parameter.
func (r *Request) WantsCSV() bool {
	format := strings.ToLower(r.Query("format"))
	r.Check(format == "" || format == "json" || format == "csv", "format", "必须是 json 或 csv", "must be json or csv")
	return format == "csv"
}
