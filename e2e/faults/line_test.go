//go:build linux

package faults_test

import (
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
)

// What traps look for in a line's requests to MySQL.
const (
	commitTurn  = `(?s)INSERT INTO tb_voucher_order .*INSERT INTO tb_line_entry .*;COMMIT$`
	commitPlace = `(?s)INSERT INTO tb_line_page .*;COMMIT$` // a join or a leave
	writeLot    = `INSERT IGNORE INTO tb_line_page `
	publishLot  = `UPDATE tb_draw SET digest`
)

var lineFaults = []fault{
	{"servers killed as a turn and a place commit", 0, func(r *rig) struck {
		for _, pattern := range []string{commitTurn, commitPlace} {
			r.start(r.awaitHit(r.onEither(pattern, 1, r.killOnceCommitted)))
		}
		return struck{func() {}, r.saw(history.NoAnswer)}
	}},
	{"replies to COMMIT lost and Redis emptied", 0, func(r *rig) struck {
		lost, emptied := r.loseReplies(r.sqlLinks(), `(?s)tb_line_.*;COMMIT$`), emptyRedis(r)
		return struck{func() { lost.end(); emptied.end() }, func() bool { return lost.shown() && emptied.shown() }}
	}},
	{"Redis killed", 0, func(r *rig) struck { return struck{r.kill(r.t, "redis"), r.soldWithoutRedis} }},
}

// The draw closes while the fault lasts, unless that is over in a moment.
func TestLinesServeInTurn(t *testing.T) {
	const drawUnits, planted = 10, 200 // these let their orders expire, and outlast the test
	for _, f := range lineFaults {
		t.Run(f.name, func(t *testing.T) {
			q := newQueues(newRig(t, "mysql"), drawUnits, planted, 1)
			closes := q.draw.closeIn(time.Second)
			s := f.begin(q.rig)
			time.Sleep(time.Until(closes.Add(time.Second)))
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
	stored := func(table string) int64 {
		return q.Int(t, "SELECT COUNT(*) FROM "+table+" WHERE voucher_id = ?", q.draw.voucher)
	}
	hit := q.onEither(writeLot, 2, func(in *instance, w *wire, done func()) {
		q.signal(in, syscall.SIGKILL)
		w.hangUp()
		done()
	})
	q.draw.closeIn(time.Second / 2)
	first := q.awaitHit(hit)
	died := time.Now()
	hit = q.onEither(publishLot, 1, q.killOnceCommitted)
	require.Positive(t, stored("tb_line_page"), "the draw had not begun")
	require.Zero(t, stored("tb_voucher_order"), "the draw was over")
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

func (r *rig) killOnceCommitted(in *instance, w *wire, done func()) {
	w.onCommitted(func() {
		r.signal(in, syscall.SIGKILL)
		done()
	})
}

// onEither strikes whichever instance first sends its nth request that matches. The channel then gives that instance.
func (r *rig) onEither(pattern string, nth int64, strike blow) <-chan *instance {
	hit := make(chan *instance, 1)
	var once sync.Once
	for _, in := range r.instances {
		in.sql.onEach(pattern, func(n int64, w *wire) {
			if n == nth {
				once.Do(func() { strike(in, w, func() { hit <- in }) })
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
