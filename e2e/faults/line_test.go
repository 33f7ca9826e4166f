//go:build linux

package faults_test

import (
	"regexp"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/pkg/seq"
)

// What traps look for in a line's requests to MySQL.
const (
	writeJoin  = `(?s)INSERT INTO tb_line_entry .*;COMMIT$`
	writeTurn  = `INSERT INTO tb_line_entry [^;]*$` // a turn sends its statements one by one
	writeLeave = `DELETE FROM tb_line_entry `
	writeLot   = `INSERT IGNORE INTO tb_line_page `
	publishLot = `UPDATE tb_draw SET digest`
)

var lineFaults = []fault{
	{"servers killed as a turn and a join commit", 0, func(r *rig) struck {
		for _, pattern := range []string{writeTurn, writeJoin} {
			r.start(r.awaitHit(r.onEither(pattern, 1, r.killOnceCommitted)))
		}
		return struck{func() {}, r.saw(history.NoAnswer)}
	}},
	{"replies to COMMIT lost and Redis emptied", 0, func(r *rig) struck {
		lost, emptied := r.loseCommitReplies(writeJoin, writeTurn, writeLeave, publishLot), emptyRedis(r)
		return struck{func() { lost.end(); emptied.end() }, func() bool { return lost.shown() && emptied.shown() }}
	}},
	{"Redis killed", 0, func(r *rig) struck { return struck{r.kill(r.t, "redis"), r.soldWithoutRedis} }},
	{"MySQL killed", 0, func(r *rig) struck {
		restart := r.kill(r.t, "mysql")
		r.await("a refusal", r.saw("busy"))
		restart()
		return struck{func() {}, r.saw("busy")}
	}},
	{"a stalled instance finishes a draw that the other has made", 0, func(r *rig) struck {
		hit := r.onEither(writeLot, 1, r.stallUntilDrawn)
		return struck{mend(r.sqlLinks()), func() bool { return len(hit) > 0 }}
	}},
}

// The draw is made while the fault lasts, unless that is a kill.
func TestLinesServeInTurn(t *testing.T) {
	const drawUnits, planted = 10, 200 // these let their orders expire, and outlast the test
	for _, f := range lineFaults {
		t.Run(f.name, func(t *testing.T) {
			q := newQueues(newRig(t, "mysql"), drawUnits, planted, 1)
			s := f.begin(q.rig)
			q.draw.closeIn(time.Second)
			q.await("the draw's first units to be passed on", func() bool { return q.draw.rowsIn("tb_voucher_order") > drawUnits })
			q.await("evidence of the fault", s.shown)
			s.end()
			q.finish(time.Now())
		})
	}
}

// The first instance dies with a part of the lot stored. The one that takes over dies with only a part of the winners served.
func TestDrawIsMadeOnceThoughTwoInstancesDieInIt(t *testing.T) {
	const units, planted, payWithin = 1200, 25_000, 600
	q := newQueues(newRig(t, "mysql"), units, planted, payWithin)
	hit := q.onEither(writeLot, 2, q.killAtOnce)
	q.draw.closeIn(time.Second)
	first := q.awaitHit(hit)
	died := time.Now()
	hit = q.onEither(publishLot, 1, q.killOnceCommitted)
	require.Positive(t, q.draw.rowsIn("tb_line_page"), "the draw had not begun")
	require.Zero(t, q.draw.rowsIn("tb_voucher_order"), "the draw was over")
	q.start(first)

	second := q.awaitHit(hit)
	back := time.Now()
	assert.Less(t, back.Sub(died), history.Recovery, "the draw was taken over late")
	q.start(second)
	q.draw.restock(units / 10)
	q.finish(back)
}

// blow is what befalls an instance at a request. It calls done when it has.
type blow func(in *instance, w *wire, done func())

func (r *rig) killAtOnce(in *instance, w *wire, done func()) {
	r.signal(in, syscall.SIGKILL)
	w.hangUp()
	done()
}

func (r *rig) killOnceCommitted(in *instance, w *wire, done func()) {
	w.atCommit(func() {
		w.onCommitted(func() {
			r.signal(in, syscall.SIGKILL)
			done()
		})
	})
}

// stallUntilDrawn holds a request back, and lifts its instance's claim on the draw so that the other need not wait for that to run out.
func (r *rig) stallUntilDrawn(_ *instance, _ *wire, done func()) {
	_, err := r.SQL.Exec("UPDATE tb_draw SET busy_until = NULL")
	drawn := false
	for err == nil && !drawn && pause(r.t.Context(), 20*time.Millisecond) {
		err = r.SQL.QueryRow("SELECT draw_time IS NOT NULL FROM tb_draw").Scan(&drawn)
	}
	if drawn {
		done()
	}
}

// loseCommitReplies loses the reply for every third transaction that makes each of the writes, from the first on.
// It does so by hanging up and by silence in turn.
func (r *rig) loseCommitReplies(writes ...string) struck {
	seen, lost := make([]atomic.Int64, len(writes)), make([]atomic.Bool, len(writes))
	patterns := seq.Map(writes, regexp.MustCompile)
	for _, l := range r.sqlLinks() {
		l.onEach("tb_line_entry|tb_draw", func(_ int64, w *wire) {
			i := slices.IndexFunc(patterns, func(p *regexp.Regexp) bool { return p.Match(w.request) })
			if i < 0 {
				return
			}
			if lose := map[int64]func(){1: w.loseReply, 4: w.swallowReply}[seen[i].Add(1)%6]; lose != nil {
				w.atCommit(func() {
					lose()
					lost[i].Store(true)
				})
			}
		})
	}
	return struck{mend(r.sqlLinks()), func() bool {
		for i := range lost {
			if !lost[i].Load() {
				return false
			}
		}
		return true
	}}
}

// onEither strikes whichever instance first sends its nth request that matches. The channel then gives that instance.
func (r *rig) onEither(pattern string, nth int64, strike blow) <-chan *instance {
	hit := make(chan *instance, 1)
	var sprung atomic.Bool
	for _, in := range r.instances {
		in.sql.onEach(pattern, func(n int64, w *wire) {
			if n == nth && !sprung.Swap(true) {
				strike(in, w, func() { hit <- in })
			}
		})
	}
	return hit
}

func (r *rig) awaitHit(hit <-chan *instance) *instance {
	r.t.Helper()
	r.await("the trap to spring", func() bool { return len(hit) > 0 })
	return <-hit
}
