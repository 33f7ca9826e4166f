//go:build linux

package faults_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

const (
	streetShops = 5
	// streetUnits is enough for every wave of a test.
	streetUnits = 60
)

// street is shops whose buyers come in waves to one instance, and so share transactions.
type street struct {
	*rig
	in *instance
	// special are the shops with terms of their own. A COMMIT is struck only if it has their rows too.
	special []*sale
}

// newStreet has a special shop for each of the terms. They stand in the middle, since those at the ends tend to go ahead of a wave.
func newStreet(t *testing.T, special ...harness.M) *street {
	r := newRig(t, "mysql")
	for _, terms := range slices.Insert(make([]harness.M, streetShops), streetShops/2, special...) {
		r.newSale(streetUnits, terms).win(t.Context(), r.instances[0])
	}
	return &street{r, r.instances[0], r.sales[streetShops/2:][:len(special)]}
}

// errand is a request that is ready to be sent, with the code that it gets when nothing goes wrong.
type errand struct {
	sale *sale
	request
	want string
}

// work prepares what a shop adds to a wave.
type work func(*sale) []errand

// flashPurchases takes two buyers at every shop. One that fell behind would get buyers whose tokens are cached, and go ahead of the wave.
func flashPurchases(s *sale) []errand {
	first, second := s.newBuyer(), s.newBuyer()
	if s.limit == 1 {
		return []errand{{s, s.purchase(first), history.OK}, {s, s.purchase(second), history.OK}}
	}
	return []errand{
		{s, s.purchase(first), history.OK}, {s, s.purchaseOfUnit(first, 2), history.OK},
		{s, s.purchaseOfUnit(second, s.limit+1), "limit_reached"},
	}
}

func ordinaryPurchases(s *sale) []errand {
	v := s.newVisit()
	return []errand{{s, v.ordinaryRequest("first"), history.OK}, {s, v.ordinaryRequest("second"), history.OK}}
}

// moves has each kind of move that buyers and gateways ask for, and one that is refused.
func moves(s *sale) []errand {
	payer, leaver, regretter, debtor := s.newVisit(), s.newVisit(), s.newVisit(), s.newVisit()
	payer.topUp(0)
	regretted := regretter.buy()
	regretter.with(regretted, regretter.topUp, regretter.pay)
	return []errand{
		{s, payer.moveRequest(history.Pay, payer.buy()), history.OK},
		{s, debtor.moveRequest(history.Pay, debtor.buy()), "insufficient_balance"},
		{s, leaver.moveRequest(history.Cancel, leaver.buy()), history.OK},
		{s, payer.notification(payer.buyOrdinary("unpaid")), history.OK},
		{s, regretter.moveRequest(history.Refund, regretted), history.OK},
	}
}

// reusedTransaction is a notification that only a unique key can refuse.
func reusedTransaction(s *sale) []errand {
	v := s.newVisit()
	v.notify(v.buyOrdinary("paid"))
	return []errand{{s, v.notification(v.buyOrdinary("unpaid")), "invalid"}}
}

// inParallel maps items, each in a goroutine of its own.
func inParallel[I, O any](items []I, f func(I) O) []O {
	results := make([]O, len(items))
	var all sync.WaitGroup
	for i, item := range items {
		all.Go(func() { results[i] = f(item) })
	}
	all.Wait()
	return results
}

func prepare(shops []*sale, w work) []errand { return slices.Concat(inParallel(shops, w)...) }

// wave sends each errand once, all at the same moment. The link is slowed meanwhile, so that they queue behind the first.
func (s *street) wave(errands []errand) []answer {
	s.in.sql.delay.Store(int64(10 * time.Millisecond))
	defer s.in.sql.delay.Store(0)
	return inParallel(errands, func(e errand) answer { return e.sale.try(s.in, e.request) })
}

// settle asks again until each errand has a final answer, which must come in good time.
func (s *street) settle(errands []errand, answers []answer, on ...*instance) {
	ctx, cancel := context.WithTimeout(s.t.Context(), history.Recovery)
	defer cancel()
	var all sync.WaitGroup
	for i, e := range errands {
		if !answers[i].final() {
			all.Go(func() {
				assert.True(s.t, e.sale.insist(ctx, on, e.request).final(), "%s at shop %d is stuck", e.action, e.sale.shop)
			})
		}
	}
	all.Wait()
}

func (s *street) finish() {
	s.sellOut(time.Now(), s.instances[:]...)
	s.judge()
}

func everything(s *sale) []errand {
	return slices.Concat(moves(s), flashPurchases(s), ordinaryPurchases(s))
}

// stalls are what a stuck transaction may hold of a shop, which is about to get the errands.
var stalls = map[string]func(*sale, []errand) (release func()){
	"stock":    func(s *sale, _ []errand) func() { return s.lock() },
	"orders":   func(s *sale, _ []errand) func() { return s.lockRows("tb_voucher_order") },
	"balances": func(s *sale, _ []errand) func() { return s.lockRows("tb_balance") },
	"a key": func(s *sale, errands []errand) func() {
		e := errands[slices.IndexFunc(errands, func(e errand) bool { return e.sale == s && e.action == history.BuyOrdinary })]
		return s.rig.hold(`INSERT INTO tb_idempotency (shop_id, user_id, route, request_key, request_hash, reply, create_time)
			VALUES (?, ?, 'buy', ?, '', '', NOW())`, s.shop, e.buyer.id, e.key)
	},
}

// The same buyers are at every shop, so a lock that is wider than one shop's rows would show.
func TestStalledRowStopsNoOtherShop(t *testing.T) {
	for name, stall := range stalls {
		t.Run(name, func(t *testing.T) {
			s := newStreet(t)
			stalled := s.sales[streetShops/2]
			first, second := prepare(s.sales, everything), prepare(s.sales, everything)
			release := stall(stalled, first)
			othersGoOn := func(errands []errand) []answer {
				answers := s.wave(errands)
				for i, e := range errands {
					if e.sale != stalled {
						assert.Equal(t, e.want, answers[i].Code, "%s at shop %d", e.action, e.sale.shop)
					}
				}
				return answers
			}
			// The first wave shares its batches with the stalled requests, and the second comes while they are tried again.
			answers := othersGoOn(first)
			assert.True(t, slices.ContainsFunc(answers, func(a answer) bool { return !a.final() }), "nothing had to wait")
			var retries sync.WaitGroup
			t.Cleanup(retries.Wait)
			retries.Go(func() { s.settle(first, answers, s.in) })
			othersGoOn(slices.DeleteFunc(second, func(e errand) bool { return e.sale == stalled }))
			release()
			retries.Wait()
			s.finish()
		})
	}
}
