package handler

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// answerWithin keeps an answer inside 1.5 s; the hm-dianping client gives up after 2.
	answerWithin = 1400 * time.Millisecond
	// shareFor is how long arriving requests share one deadline, which saves a timer for each.
	shareFor = 20 * time.Millisecond
	// reportWithin is for the owner's reports, which may read millions of rows, and for passwords.
	reportWithin = 25 * time.Second
)

// deadlines gives requests their contexts. A client that hangs up does not
// end one: a write is better finished than left in doubt.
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
		shared.ctx, shared.stop = context.WithDeadline(context.Background(), now.Add(answerWithin))
		d.current.Store(shared)
	}
	return shared.ctx
}

// slow gives an endpoint reportWithin, for as long as its client waits.
func slow(e endpoint) endpoint {
	return func(r *request) (any, error) {
		ctx, cancel := context.WithTimeout(r.gin.Request.Context(), reportWithin)
		defer cancel()
		r.ctx = ctx
		return e(r)
	}
}
