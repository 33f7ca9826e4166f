package httpx

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/service/idempotency"
)

// Request is one call of an endpoint. Its readers record the first bad value
// in Form, so an endpoint reads all that it needs and then checks Err once.
type Request struct {
	form.Form
	Gin *gin.Context
	Ctx context.Context

	// The route's access rule sets these, as far as it has checked them.
	UserID int64 // or an API key's ActorID
	Actor  model.Actor
	Order  *model.Order

	server  *Server
	body    []byte // once it has been read
	bodyErr error
}

// PathID reads a positive number from the path.
func (r *Request) PathID(name string) int64 {
	id, ok := parseInt(r.Gin.Param(name))
	if !ok || id <= 0 {
		r.Check(false, name, "必须是正整数", "must be a positive whole number")
	}
	return id
}

// Query returns a parameter, or "" if it is missing.
func (r *Request) Query(name string) string {
	if r.Gin.Request.URL.RawQuery == "" { // for which Gin would still build a map
		return ""
	}
	return strings.TrimSpace(r.Gin.Query(name))
}

// QueryInt reads a number from 0 to high; a missing one is 0.
func (r *Request) QueryInt(name string, high int64) int64 {
	text := r.Query(name)
	if text == "" {
		return 0
	}
	n, ok := parseInt(text)
	r.Check(ok, name, "%s", "%s", wholeNumber)
	r.Int(name, form.Give(n), &n, 0, high)
	return n
}

// QueryID reads an ID; a missing one is 0.
func (r *Request) QueryID(name string) int64 { return r.QueryInt(name, math.MaxInt64) }

// QueryActorID reads a user's ID, or an API key's with a minus sign; a missing one is 0.
func (r *Request) QueryActorID(name string) int64 {
	text := r.Query(name)
	id, ok := parseInt(text)
	r.Check(ok || text == "", name, "%s", "%s", wholeNumber)
	return id
}

// QueryFloat reads a number from -limit to limit; a missing one is 0.
func (r *Request) QueryFloat(name string, limit float64) (value float64) {
	if text := r.Query(name); text != "" {
		n, ok := parseFloat(text)
		r.Check(ok, name, "%s", "%s", aNumber)
		r.Float(name, form.Give(n), &value, -limit, limit)
	}
	return value
}

// QueryFlag reads true or false; a missing one is false.
func (r *Request) QueryFlag(name string) bool {
	text := strings.ToLower(r.Query(name))
	r.Check(text == "" || text == "true" || text == "false", name, "必须是 true 或 false", "must be true or false")
	return text == "true"
}

// Page is PageOf with the usual size.
func (r *Request) Page() model.Page { return r.PageOf(model.DefaultPageSize) }

// PageOf reads current and size. A 0 is the default too, since some clients send their zero values.
func (r *Request) PageOf(defaultSize int) model.Page {
	page := model.Page{
		Current: int(max(r.QueryInt("current", model.MaxPage), 1)),
		Size:    int(min(r.QueryInt("size", math.MaxInt32), model.MaxPageSize)),
	}
	if page.Size == 0 {
		page.Size = defaultSize
	}
	return page
}

// Period reads from and to. A date alone in to takes in that whole day.
func (r *Request) Period() model.Period {
	read := func(name string) (time.Time, bool) {
		text := r.Query(name)
		if text == "" {
			return time.Time{}, false
		}
		t, dateOnly, ok := form.ParseTime(text, r.server.zone)
		if i := strings.LastIndexByte(text, ' '); !ok && i > 0 { // the + of an offset, if not escaped, arrives as a space
			t, dateOnly, ok = form.ParseTime(text[:i]+"+"+text[i+1:], r.server.zone)
		}
		r.Check(ok, name, "%s", "%s", aTime)
		return t, dateOnly
	}
	from, _ := read("from")
	to, dateOnly := read("to")
	if dateOnly {
		to = model.Stored(model.DayOf(to, r.server.zone).End)
	}
	r.Check(from.IsZero() || to.IsZero() || from.Before(to), "from", "不能晚于 to", "must not be after to")
	return model.Period{From: from, To: to}
}

// Token is the Authorization header, bare or after "Bearer ".
func (r *Request) Token() string {
	const scheme = "bearer "
	token := r.Gin.GetHeader("Authorization")
	if len(token) > len(scheme) && strings.EqualFold(token[:len(scheme)], scheme) {
		token = token[len(scheme):]
	}
	return strings.TrimSpace(token)
}

// Origin is the way that the request came.
func (r *Request) Origin() model.Origin {
	forwarded := strings.Join(r.Gin.Request.Header.Values("X-Forwarded-For"), ",")
	return append(strings.Split(forwarded, ","), r.Gin.Request.RemoteAddr)
}

// SiteURL is the site's address as the client named it. It lacks any prefix that a proxy has stripped.
func (r *Request) SiteURL() string {
	const maxHost = 260 // a name in the DNS, and a port
	scheme, host := "http://", r.Gin.Request.Host
	if r.Gin.GetHeader("X-Forwarded-Proto") == "https" {
		scheme = "https://"
	}
	r.Check(len(host) <= maxHost, "Host", "最多 %d 个字符", "may have at most %d characters", maxHost)
	return scheme + host
}

// IdempotencyKey returns the key, or "".
func (r *Request) IdempotencyKey() string { return r.Gin.GetHeader(idempotency.Header) }
