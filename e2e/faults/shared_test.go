//go:build linux

package faults_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// severalShops is how many must have rows in a transaction for it to count as shared.
const severalShops = 3

var (
	shopIDs  = regexp.MustCompile(`\b` + shopIDPrefix + `\d{4}\b`)
	orderIDs = regexp.MustCompile(`\d{18,}`)
)

// shopsIn counts the shops that a request to MySQL names. Every write names its shop.
func shopsIn(request []byte) int {
	return len(slices.Compact(slices.Sorted(slices.Values(shopIDs.FindAllString(string(request), -1)))))
}

// struckWave is a wave in which something befell a COMMIT of several shops.
type struckWave struct {
	*street
	began   time.Time
	errands []errand
	answers []answer
	orders  []string // those that the COMMIT was to write
}

// strike sends waves until a COMMIT that matches has the rows of several shops, and calls act for that one.
func (s *street) strike(commit string, w work, act func(*wire)) struckWave {
	const maxWaves = 5
	for range maxWaves {
		wave := struckWave{street: s, errands: prepare(s.sales, w), began: time.Now()}
		var hit atomic.Pointer[string]
		s.in.sql.onEach(commit, func(_ int64, w *wire) {
			missing := slices.ContainsFunc(s.special, func(shop *sale) bool { return !bytes.Contains(w.request, fmt.Append(nil, shop.shop)) })
			if shopsIn(w.request) >= severalShops+len(s.special) && !missing && hit.CompareAndSwap(nil, new(string(w.request))) {
				act(w)
			}
		})
		wave.answers = s.wave(wave.errands)
		s.in.sql.mend()
		if request := hit.Load(); request != nil {
			wave.orders = orderIDs.FindAllString(*request, -1)
			return wave
		}
	}
	require.FailNow(s.t, "no COMMIT had the rows of several shops")
	return struckWave{}
}

// shopsStored counts the shops at which the struck COMMIT has taken effect. A retry of its moves would blur that.
func (w struckWave) shopsStored() int64 {
	return w.Int(w.t, "SELECT COUNT(DISTINCT shop_id) FROM tb_voucher_order WHERE update_time >= ? AND id IN ("+strings.Join(w.orders, ",")+")",
		w.began.Truncate(time.Millisecond))
}

func (w struckWave) awaitStored() {
	w.await("the rows of several shops", func() bool { return w.shopsStored() >= severalShops })
}

// heard requires that each errand got its own answer, or else one of the codes.
func (w struckWave) heard(codes ...string) {
	w.t.Helper()
	for i, e := range w.errands {
		assert.Contains(w.t, append(codes, e.want), w.answers[i].Code, "%s at shop %d", e.action, e.sale.shop)
	}
}

func (w struckWave) retry() { w.settle(w.errands, w.answers, w.instances[:]...) }

// Each shop's history then shows whether its answers were true, and whether a retry took effect again.
func TestCommitOfManyShopsIsInDoubt(t *testing.T) {
	for _, c := range []struct {
		name, commit   string
		work           work
		stored, absent string // what its requests hear when a COMMIT has failed, by what it did
		specialShops   []harness.M
	}{
		{"flash purchases", commitSale, flashPurchases, history.OK, "busy", severalUnits},
		{"ordinary purchases", commitSale, ordinaryPurchases, "order_pending", "order_pending", nil},
		{"moves", commitMove, moves, "busy", "busy", nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newStreet(t, c.specialShops...)

			replyLost := s.strike(c.commit, c.work, func(w *wire) { w.onCommitted(w.hangUp) })
			replyLost.heard(c.stored)
			replyLost.awaitStored()
			replyLost.retry()

			lost := s.strike(c.commit, c.work, (*wire).hangUp)
			lost.heard(c.absent)
			assert.Zero(t, lost.shopsStored())
			lost.retry()

			late := s.strike(c.commit, c.work, (*wire).arriveLate)
			late.heard(c.stored)
			late.retry() // at once, so as to race it
			late.awaitStored()

			killed := s.strike(c.commit, c.work, func(w *wire) { w.onCommitted(func() { s.signal(s.in, syscall.SIGKILL) }) })
			killed.heard(history.NoAnswer)
			killed.awaitStored()
			s.start(s.in)
			killed.retry()

			s.finish()
		})
	}
}

func TestRefusedMovesFailNobodyElse(t *testing.T) {
	s := newStreet(t)
	s.strike(commitMove, func(shop *sale) []errand { return slices.Concat(moves(shop), reusedTransaction(shop)) }, func(*wire) {}).heard()
	s.finish()
}

// The transaction stays open, with its locks, until MySQL ends the session.
func TestFrozenHolderOfManyShopsRowsStrandsNothing(t *testing.T) {
	s := newStreet(t)
	frozen := s.strike(commitMove, everything, func(w *wire) {
		s.signal(s.in, syscall.SIGSTOP)
		w.drop()
	})
	assert.Zero(t, frozen.shopsStored())
	s.settle(frozen.errands, frozen.answers, s.instances[1])
	assert.Positive(t, s.count(func(try history.Try) bool { return try.Instance == 1 && try.Code == "busy" }), "no lock was held")
	s.thaw(s.in)
	s.finish()
}

func TestCommitOfManyShopsOutlivesMySQL(t *testing.T) {
	s := newStreet(t)
	revived := make(chan func(), 1)
	killed := s.strike(commitMove, everything, func(w *wire) {
		w.onCommitted(func() { revived <- s.kill(t, "mysql") })
	})
	require.Len(t, revived, 1, "MySQL did not commit")
	(<-revived)()
	killed.awaitStored()
	killed.retry()
	s.finish()
}
