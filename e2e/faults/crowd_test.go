//go:build linux

package faults_test

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// A crowd is paced, so that a late answer is the server's doing and not a full CPU's.
// These are the times between two buyers of the steady sale.
const (
	// briskPace keeps more than one core busy, counting the servers, MySQL and the links.
	briskPace = 20 * time.Millisecond
	// easyPace is for tests that count busy answers, since a server that is short of CPU rightly gives them.
	easyPace = 3 * briskPace
)

const (
	steadyUnits, scarceUnits = 400, 10
	scarceShops              = 5
	// freeUnits is more than scarceUnits, since a free order does not expire.
	freeUnits = 30
	// steadyPerScarce is how many buyers come to the steady sale for each who comes to the scarce ones.
	steadyPerScarce = 8
	// maxVisitors bounds those who are still waiting for an answer: at the steady sale, at the scarce ones together, and at those of several units.
	maxVisitors = 40
)

// crowd keeps several shops' sales busy. The steady one outlasts any fault. The scarce ones hover
// about sold out, while their orders are paid, cancelled, redeemed, refunded and left to expire.
// A buyer comes to all the scarce ones at the same moment, so that batches span shops.
// Two more sales, one of them free, let each buyer have several units.
type crowd struct {
	*rig
	steady     *sale
	closeDoors context.CancelFunc
	visits     sync.WaitGroup
}

// newCrowd returns in mid-sale.
func newCrowd(r *rig, pace time.Duration, seed uint64) *crowd {
	c := &crowd{rig: r, steady: r.newSale(steadyUnits, nil)}
	scarce := make([]*sale, scarceShops)
	for i := range scarce {
		scarce[i] = r.newSale(scarceUnits, harness.M{"payWithin": 1})
	}
	several := []*sale{
		r.newSale(scarceUnits, harness.M{"limitPerBuyer": 3, "payWithin": 1}),
		r.newSale(freeUnits, harness.M{"limitPerBuyer": 2, "payValue": 0}),
	}
	var open context.Context
	open, c.closeDoors = context.WithCancel(r.t.Context())
	r.t.Cleanup(c.visits.Wait)
	// Leaves enough to be bought after the fault, however long that takes.
	c.admit(open, []*sale{c.steady}, pace, steadyUnits-2*rushers, func(v visit) { v.buyTwice() })
	c.admit(open, scarce, steadyPerScarce*pace, population/2, anyPlan(plans, seed))
	c.admit(open, several, steadyPerScarce*pace, population/2, anyPlan(unitPlans, seed))
	r.awaitOrders(30)
	return c
}

func anyPlan(plans []func(visit), seed uint64) func(visit) {
	return func(v visit) {
		plans[rand.New(rand.NewPCG(seed, uint64(v.buyer.id*scarceShops+v.sale.shop%scarceShops))).IntN(len(plans))](v)
	}
}

func (c *crowd) admit(open context.Context, shops []*sale, pace time.Duration, most int64, behave func(visit)) {
	inside := make(chan struct{}, maxVisitors)
	c.visits.Go(func() {
		for shops[0].arrived.Load() < most && pause(open, pace) {
			if len(inside)+len(shops) > maxVisitors {
				continue
			}
			for _, s := range shops {
				inside <- struct{}{}
				v := s.newVisit()
				c.visits.Go(func() {
					behave(v)
					<-inside
				})
			}
		}
	})
}

// recover is called as soon as the stores are back. Each of the instances must
// sell again, since the other would hide one that does not; then they sell the rest.
func (c *crowd) recover(on ...*instance) {
	back := time.Now()
	c.closeDoors()
	require.Positive(c.t, c.steady.stock(), "the fault must end in mid-sale")
	ctx, cancel := context.WithDeadline(c.t.Context(), back.Add(history.Recovery))
	defer cancel()
	for _, in := range on {
		assert.NotZero(c.t, c.steady.win(ctx, in).Order, "instance %d does not sell again", in.index)
	}
	c.sellOut(back, on...)
}

// finish lets every visitor get a final answer, and judges the histories.
func (c *crowd) finish() {
	left := make(chan struct{})
	go func() {
		c.visits.Wait()
		close(left)
	}()
	c.awaitClosed("the last visitor's answer", left)
	c.judge()
}
