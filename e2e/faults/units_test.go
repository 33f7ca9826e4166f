//go:build linux

package faults_test

import (
	"fmt"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// severalUnits are the terms of two sales in which a buyer who wants two units has room for another.
var severalUnits = []harness.M{{"limitPerBuyer": 3}, {"limitPerBuyer": 3, "payValue": 0}}

// mishap is what befalls an instance's next request that matches.
type mishap struct {
	name   string
	link   *link
	match  string
	act    func(*wire)
	killed bool
	heard  string
}

func (r *rig) mishapsOfAPurchase(in *instance) []mishap {
	kill := func() { r.signal(in, syscall.SIGKILL) }
	return []mishap{
		{"the gate's reply is lost", in.redis, gateScript(r.t), (*wire).loseReply, false, history.OK},
		{"the reply to COMMIT is lost", in.sql, commitSale, func(w *wire) { w.onCommitted(w.hangUp) }, false, history.OK},
		{"COMMIT is lost", in.sql, commitSale, (*wire).hangUp, false, "busy"},
		{"COMMIT is late", in.sql, commitSale, (*wire).arriveLate, false, history.OK},
		{"a kill under the lock", in.sql, lockSale, func(*wire) { kill() }, true, history.NoAnswer},
		{"a kill after COMMIT", in.sql, commitSale, func(w *wire) { w.onCommitted(kill) }, true, history.NoAnswer},
	}
}

// The crowds meet these by chance. Here each one hits a second unit, while the limit and the stock would allow a third.
func TestRetriesGiveOnlyTheUnitsThatWereAskedFor(t *testing.T) {
	r := newRig(t, "mysql")
	in := r.instances[0]
	mishaps := r.mishapsOfAPurchase(in)
	for _, terms := range severalUnits {
		s := r.newSale(int64(2*len(mishaps)+1), terms)
		for _, m := range mishaps {
			v := s.newVisit()
			first := v.buy()
			sprung := m.link.onNext(m.match, m.act)
			heard := s.try(in, s.purchaseOfUnit(v.buyer, 2))
			r.awaitClosed(m.name, sprung)
			assert.Equal(t, m.heard, heard.Code, m.name)
			if m.killed {
				r.start(in)
			}

			orders := v.buyOnTwoDevices(2)
			require.NoError(t, r.redis.FlushAll(t.Context()).Err())
			assert.Equal(t, orders, v.buyOnTwoDevices(2), m.name)
			assert.Equal(t, first, orders[0], m.name)
			assert.Equal(t, orders, harness.Column[int64](t, r.SQL,
				"SELECT id FROM tb_voucher_order WHERE user_id = ? AND voucher_id = ? ORDER BY live", v.buyer.id, s.voucher), m.name)
		}
	}
	r.sellOut(time.Now(), r.instances[:]...)
	r.judge()
}

// The gate has one mark for a buyer, however many units they hold. Neither a cancellation nor a refusal may cost them that.
func TestHolderHearsOfTheKeptUnitAfterCancellingAnother(t *testing.T) {
	r := newRig(t, "mysql")
	for _, c := range []struct {
		name  string
		upset func()
	}{
		{"Redis is well", func() {}},
		{"Redis is emptied", func() { require.NoError(t, r.redis.FlushAll(t.Context()).Err()) }},
		{"Redis is cut off from one instance", func() { r.instances[0].redis.parted.Store(true) }},
		{"Redis is cut off from both", func() { r.instances[1].redis.parted.Store(true) }},
	} {
		for i, terms := range severalUnits {
			s, kept, dropped := r.newSale(2, terms), 1+i, 2-i
			holder, stranger := s.newVisit(), s.newVisit()
			order := holder.buyUnit(kept)
			holder.cancel(holder.buyUnit(dropped))
			require.NotZero(t, s.win(t.Context(), r.instances[:]...).Order)
			for _, in := range r.instances {
				for _, refused := range []errand{
					{s, s.purchase(stranger.buyer), "sold_out"},
					{s, s.purchaseOfUnit(holder.buyer, dropped), "sold_out"},
					{s, s.purchaseOfUnit(holder.buyer, s.limit+1), "limit_reached"},
				} {
					c.upset()
					assert.Equal(t, refused.want, s.insist(t.Context(), []*instance{in}, refused.request).Code, c.name)
					again := s.insist(t.Context(), []*instance{in}, s.purchaseOfUnit(holder.buyer, kept))
					assert.Equal(t, []any{"already_ordered", order}, []any{again.Code, again.Order}, "%s, after %s", c.name, refused.path)
				}
			}
		}
	}
	mend(r.redisLinks())()
	r.sellOut(time.Now(), r.instances[:]...)
	r.judge()
}

// A buyer with no order is refused on one instance and wins on the other, before Redis hears of the refusal.
func TestLateRefusalDoesNotCostAWinnerTheirMark(t *testing.T) {
	r := newRig(t, "mysql")
	slow, other := r.instances[0], r.instances[1]
	s := r.newSale(2, severalUnits[0])
	s.win(t.Context(), slow)
	b := s.newBuyer()
	var won answer
	overtake := sync.OnceFunc(func() {
		won = s.try(other, s.purchase(b))
		for range 3 { // they make the gate count again, and read the winners from SQL
			s.try(other, s.purchase(s.newBuyer()))
		}
	})
	slow.redis.onNext(fmt.Sprintf(unmarkOne, b.id), func(*wire) { overtake() })
	require.Equal(t, "limit_reached", s.try(slow, s.purchaseOfUnit(b, s.limit+1)).Code)
	overtake() // in case the instance left the mark alone

	require.Equal(t, history.OK, won.Code)
	assert.Equal(t, "already_ordered", s.try(other, s.purchase(b)).Code)
	r.sellOut(time.Now(), r.instances[:]...)
	r.judge()
}
