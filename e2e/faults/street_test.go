//go:build linux

package faults_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/e2e/faults/history"
)

const (
	streetShops = 5
	// streetUnits is enough for every wave of a test.
	streetUnits = 100
)

// street is shops whose buyers come in waves to one instance, and so share transactions.
type street struct {
	*rig
	in *instance
}

func newStreet(t *testing.T) *street {
	r := newRig(t, "mysql")
	for range streetShops {
		r.newSale(streetUnits, nil).win(t.Context(), r.instances[0])
	}
	return &street{r, r.instances[0]}
}

// errand is a request that is ready to be sent, with the code that it gets when nothing goes wrong.
type errand struct {
	sale *sale
	request
	want string
}

// work prepares what a shop adds to a wave.
type work func(*sale) []errand

func flashPurchases(s *sale) []errand {
	return []errand{{s, s.purchase(s.newBuyer()), history.OK}, {s, s.purchase(s.newBuyer()), history.OK}}
}

func ordinaryPurchases(s *sale) []errand {
	v := s.newVisit()
	return []errand{{s, v.ordinaryRequest("first"), history.OK}, {s, v.ordinaryRequest("second"), history.OK}}
}

// moves has each kind of move that buyers and gateways ask for, and two that are refused.
func moves(s *sale) []errand {
	payer, leaver, regretter, debtor := s.newVisit(), s.newVisit(), s.newVisit(), s.newVisit()
	payer.topUp(0)
	regretted := regretter.buy()
	regretter.with(regretted, regretter.topUp, regretter.pay)
	debtor.notify(debtor.buyOrdinary("paid"))
	return []errand{
		{s, payer.moveRequest(history.Pay, payer.buy()), history.OK},
		{s, debtor.moveRequest(history.Pay, debtor.buy()), "insufficient_balance"},
		{s, leaver.moveRequest(history.Cancel, leaver.buy()), history.OK},
		{s, debtor.notification(debtor.buyOrdinary("unpaid")), "invalid"},
		{s, payer.notification(payer.buyOrdinary("unpaid")), history.OK},
		{s, regretter.moveRequest(history.Refund, regretted), history.OK},
	}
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

// settle asks again, on either instance, until each errand that had no final answer has one.
func (s *street) settle(errands []errand, answers []answer) {
	var all sync.WaitGroup
	for i, e := range errands {
		if !answers[i].final() {
			all.Go(func() { e.sale.insist(s.t.Context(), s.instances[:], e.request) })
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

// The same buyers are at every shop, so a lock that is wider than one shop's rows would show.
func TestStalledRowStopsNoOtherShop(t *testing.T) {
	s := newStreet(t)
	stalled := s.sales[0]
	for _, table := range []string{"tb_seckill_voucher", "tb_voucher_order", "tb_balance"} {
		first, second := prepare(s.sales, everything), prepare(s.sales[1:], everything)
		release := stalled.lockRows(table)
		othersGoOn := func(errands []errand) []answer {
			answers := s.wave(errands)
			for i, e := range errands {
				if e.sale != stalled {
					assert.Equal(t, e.want, answers[i].Code, "%s, while another shop's %s is held", e.action, table)
				}
			}
			return answers
		}
		// The first wave shares its batches with the stalled shop's requests, and the second comes while they are tried again.
		answers := othersGoOn(first)
		assert.True(t, slices.ContainsFunc(answers, func(a answer) bool { return !a.final() }), "nothing waited for %s", table)
		var retries sync.WaitGroup
		t.Cleanup(retries.Wait)
		retries.Go(func() { s.settle(first, answers) })
		othersGoOn(second)
		release()
		retries.Wait()
	}
	s.finish()
}
