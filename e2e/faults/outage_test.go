//go:build linux

package faults_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// redisOutages last until the test ends them.
var redisOutages = map[string]func(*rig) (end func()){
	"dead":   func(r *rig) func() { return r.kill(r.t, "redis") },
	"frozen": func(r *rig) func() { return r.freeze(r.t, "redis") },
	"cut off from one instance": func(r *rig) func() {
		r.instances[0].redis.parted.Store(true)
		return mend(r.redisLinks())
	},
	"flapping": func(r *rig) func() {
		// Each instance's link is silent for 0.8 s in every 2.4 s, at its own times. That is long enough to leave Redis and to come back.
		tick := 0
		stop := r.every(400*time.Millisecond, func() {
			for i, l := range r.redisLinks() {
				l.parted.Store((tick+6-i)%6 < 2)
			}
			tick++
		})
		r.await("a relapse on each instance", func() bool { return r.metric("voucherd_redis_outages_total") >= 4 })
		return func() {
			stop()
			mend(r.redisLinks())()
		}
	},
}

func TestEverythingIsSoldWhileRedisIs(t *testing.T) {
	for name, begin := range redisOutages {
		t.Run(name, func(t *testing.T) {
			c := newCrowd(newRig(t, "mysql"), easyPace, uint64(len(name)))
			began := time.Now()
			end := begin(c.rig)
			time.Sleep(time.Until(began.Add(outage)))
			c.recover(c.instances[:]...)
			c.winnersAskAgain()

			end()
			c.finishOutage()
			c.await("the day's counter", func() bool { return c.issued() >= c.Int(t, "SELECT COUNT(*) FROM tb_voucher_order") })
			assert.Less(t, c.issued()-c.Int(t, "SELECT COUNT(*) FROM tb_voucher_order"), int64(c.metric(fallbackIDs))/2, "IDs were counted twice")
			if name != "flapping" { // whose 2 s start again with each relapse
				assert.Zero(t, c.count(func(try history.Try) bool { return unanswered(try) && try.Start.After(began.Add(2*time.Second)) }))
			}
		})
	}
}

// The other crowds are paced. This one has every stage full at the moment when Redis goes silent.
func TestARushGoesOnWhenRedisFreezes(t *testing.T) {
	const buyersAtOnce = 64
	c := &crowd{rig: newRig(t, "mysql"), closeDoors: func() {}}
	c.steady = c.newSale(population/2, nil)
	var rush sync.WaitGroup
	for range buyersAtOnce {
		rush.Go(func() {
			for c.steady.arrived.Load() < population-2*buyersAtOnce {
				c.steady.newVisit().buy()
			}
		})
	}
	t.Cleanup(rush.Wait)
	for c.steady.arrived.Load() < 3*buyersAtOnce { // joining the rush keeps this goroutine in step with it
		c.steady.newVisit().buy()
	}
	thaw := c.freeze(t, "redis")
	rush.Wait()
	c.sellOut(time.Now(), c.instances[:]...)
	thaw()
	c.finishOutage()
}

// The second instance has spent part of its time waiting for the stock row, which the first one held while it waited for IDs.
func TestASaleGoesOnWhenInstancesWaitForIDsInTurn(t *testing.T) {
	c := &crowd{rig: newRig(t, "mysql")}
	c.steady = c.newSale(steadyUnits, nil)
	var open context.Context
	open, c.closeDoors = context.WithCancel(t.Context())
	t.Cleanup(c.visits.Wait)
	c.admit(open, []*sale{c.steady}, easyPace, steadyUnits-2*rushers, func(v visit) { v.buy() })
	c.awaitOrders(30)
	for _, l := range c.redisLinks() {
		c.awaitClosed("a draw of IDs", l.onNext(drawIDs, func(*wire) { l.parted.Store(true) }))
	}
	c.await("both instances to leave Redis", func() bool { return c.metric(harness.RedisUp) == 0 })
	c.recover(c.instances[:]...)
	mend(c.redisLinks())()
	c.finishOutage()
}

const fallbackIDs = "voucherd_fallback_ids_total"

var unanswered = gave("busy", "order_pending", history.NoAnswer)

// soldWithoutRedis is the evidence of an outage.
func (r *rig) soldWithoutRedis() bool { return r.metric(fallbackIDs) > 0 }

// winnersAskAgain has each holder of the steady sale buy once more, on the instance that did not sell to them.
func (c *crowd) winnersAskAgain() {
	byID := map[int64]buyer{}
	for _, b := range c.buyers {
		byID[b.id] = b
	}
	var all errgroup.Group
	all.SetLimit(rushers)
	for _, won := range c.steady.history().Tries {
		if !bought(won) {
			continue
		}
		all.Go(func() error {
			again := c.steady.insist(c.t.Context(), c.instances[1-won.Instance:][:1], c.steady.purchase(byID[won.Buyer]))
			if again.Code != "already_ordered" || again.Order != won.Order {
				return fmt.Errorf("the holder of order %d was told %s, with order %d", won.Order, again.Code, again.Order)
			}
			return nil
		})
	}
	require.NoError(c.t, all.Wait())
}

// finishOutage is finish for a crowd that Redis's outage must not have disturbed. The instances must go back to Redis by themselves.
func (c *crowd) finishOutage() {
	// Counted first, since the questions that follow would thin the share out.
	tries, failed := c.count(func(try history.Try) bool { return try.Code != "already_ordered" }), c.count(unanswered)
	c.t.Logf("%d of %d tries got no definite answer; %v IDs came from SQL", failed, tries, c.metric(fallbackIDs))
	assert.Less(c.t, 100*failed, tries)
	require.True(c.t, c.soldWithoutRedis())

	c.await("both instances to use Redis", func() bool { return c.metric(harness.RedisUp) == 2 })
	c.winnersAskAgain()
	c.finish()
	assert.Zero(c.t, c.metric("voucherd_id_clashes_total"))
}
