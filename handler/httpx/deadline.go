package httpx

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// AnswerWithin keeps an answer inside 1.5 s; the hm-dianping client gives up after 2.
	AnswerWithin = 1400 * time.Millisecond
	// shareFor is how long arriving requests share one deadline, which saves a timer for each.
	shareFor = 20 * time.Millisecond
	// SlowWithin is for the owner's reports, which may read millions of rows, and for passwords.
	SlowWithin = 25 * time.Second
)

// deadlines gives requests their contexts. A client that hangs up does not
// cancel its request: a write is better finished than left in doubt.
type deadlines struct {
	current atomic.Pointer[deadline]
}

type deadline struct {
	ctx   context.Context
	stop  context.CancelFunc // never called, since others may share ctx; it ends by itself
	until time.Time
}

func (d *deadlines) from(now time.Time) context.Context {
	shared := d.current.Load()
	if shared == nil || now.After(shared.until) {
		shared = &deadline{until: now.Add(shareFor)}
		shared.ctx, shared.stop = context.WithDeadline(context.Background(), now.Add(AnswerWithin))
		d.current.Store(shared)
	}
	return shared.ctx
}

// Slow gives an endpoint SlowWithin to answer, and cancels it if its client hangs up.
func Slow(e Endpoint) Endpoint {
	return func(r *Request) (any, error) {
		ctx, cancel := context.WithTimeout(r.Gin.Request.Context(), SlowWithin)
		defer cancel()
		r.Ctx = ctx
		return e(r)
	}
}
