package handler

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service"
)

// request is one call of an endpoint. Its readers record the first bad value
// in Form, so an endpoint reads all that it needs and then checks Err once.
type request struct {
	model.Form
	h      *Handler
	gin    *gin.Context
	ctx    context.Context
	userID int64       // on routes that need a login
	actor  model.Actor // on routes under /shop/:id
}

func (r *request) pathID(name string) int64 {
	id, ok := parseInt(r.gin.Param(name))
	if !ok || id <= 0 {
		r.Check(false, name, "必须是正整数", "must be a positive whole number")
	}
	return id
}

func (r *request) orderID() model.OrderID { return model.OrderID(r.pathID("id")) }

// query returns a parameter, or "" if it is missing.
func (r *request) query(name string) string { return strings.TrimSpace(r.gin.Query(name)) }

// queryInt reads a number from 0 to high; a missing one is 0.
func (r *request) queryInt(name string, high int64) int64 {
	text := r.query(name)
	if text == "" {
		return 0
	}
	n, ok := parseInt(text)
	r.Check(ok, name, "%s", "%s", wholeNumber)
	r.Int(name, model.Give(n), &n, 0, high)
	return n
}

func (r *request) queryID(name string) int64 { return r.queryInt(name, math.MaxInt64) }

func (r *request) queryStatus() model.OrderStatus {
	return model.OrderStatus(r.queryInt("status", int64(model.Refunded)))
}

func (r *request) page() model.Page { return r.pageOf(model.DefaultPageSize) }

// pageOf reads current and size. A 0 is the default too, since some clients send their zero values.
func (r *request) pageOf(defaultSize int) model.Page {
	page := model.Page{
		Current: int(max(r.queryInt("current", model.MaxPage), 1)),
		Size:    int(min(r.queryInt("size", math.MaxInt32), model.MaxPageSize)),
	}
	if page.Size == 0 {
		page.Size = defaultSize
	}
	return page
}

// period reads from and to. A date alone in to takes in that whole day.
func (r *request) period() model.Period {
	read := func(name string) (time.Time, bool) {
		text := r.query(name)
		if text == "" {
			return time.Time{}, false
		}
		t, dateOnly, ok := model.ParseTime(text, r.h.cfg.Zone)
		if i := strings.LastIndexByte(text, ' '); !ok && i > 0 { // the + of an offset, if not escaped, arrives as a space
			t, dateOnly, ok = model.ParseTime(text[:i]+"+"+text[i+1:], r.h.cfg.Zone)
		}
		r.Check(ok, name, "%s", "%s", aTime)
		return t, dateOnly
	}
	from, _ := read("from")
	to, dateOnly := read("to")
	if dateOnly {
		to = model.DayOf(to, r.h.cfg.Zone).End.UTC()
	}
	r.Check(from.IsZero() || to.IsZero() || from.Before(to), "from", "不能晚于 to", "must not be after to")
	return model.Period{From: from, To: to}
}

func (r *request) idempotencyKey() string { return r.gin.GetHeader(service.KeyHeader) }

// parseInt reads a whole number as people and forms write it: "100", " １００ ", "100.0".
func parseInt(text string) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		whole, fraction, _ := strings.Cut(model.Narrow(text), ".")
		if strings.Trim(fraction, "0") != "" {
			return 0, false
		}
		n, err = strconv.ParseInt(whole, 10, 64)
	}
	return n, err == nil
}

func parseFloat(text string) (float64, bool) {
	n, err := strconv.ParseFloat(model.Narrow(text), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}
