//go:build linux

package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// The crowd is paced, so that a late answer is the server's doing and not a full CPU's.
const (
	steadyUnits, steadyPace = 400, 20 * time.Millisecond
	scarceUnits, scarcePace = 25, 40 * time.Millisecond
	// maxVisitors bounds those of one sale who are still waiting for an answer.
	maxVisitors = 40
)

// crowd keeps two sales busy. The steady one outlasts any fault. The scarce one hovers
// about sold out, while its orders are paid, cancelled, redeemed, refunded and left to expire.
type crowd struct {
	*rig
	steady, scarce *sale
	closeDoors     context.CancelFunc
	visits         sync.WaitGroup
}

// newCrowd returns in mid-sale.
func newCrowd(r *rig, seed uint64) *crowd {
	c := &crowd{rig: r, steady: r.newSale(steadyUnits, nil), scarce: r.newSale(scarceUnits, harness.M{"payWithin": 1})}
	var open context.Context
	open, c.closeDoors = context.WithCancel(r.t.Context())
	r.t.Cleanup(c.visits.Wait)
	// Leaves enough to be bought after the fault, however long that takes.
	c.admit(open, c.steady, steadyPace, steadyUnits-2*rushers, func(v visit) { v.buyTwice() })
	c.admit(open, c.scarce, scarcePace, population/2, func(v visit) {
		plans[rand.New(rand.NewPCG(seed, uint64(v.buyer.id))).IntN(len(plans))](v)
	})
	r.awaitOrders(30)
	return c
}

func (c *crowd) admit(open context.Context, s *sale, pace time.Duration, most int64, behave func(visit)) {
	inside := make(chan struct{}, maxVisitors)
	c.visits.Go(func() {
		for s.arrived.Load() < most && pause(open, pace) {
			select {
			case inside <- struct{}{}:
				c.visits.Go(func() {
					behave(visit{s, s.newBuyer()})
					<-inside
				})
			default:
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

// visit is one buyer's dealings with a sale. The admin stands in for the shop's cashier.
type visit struct {
	sale  *sale
	buyer buyer
}

// plans are what a buyer of the scarce sale may do. Few of them use a unit up for good.
var plans = []func(visit){
	func(v visit) { v.buy() },
	func(v visit) { v.buyTwice() },
	func(v visit) { v.with(v.buy(), v.cancel) },
	func(v visit) { v.with(v.buy(), v.cancel); v.with(v.buy(), v.cancel) },
	func(v visit) { v.with(v.buy(), v.topUp, v.pay, v.refund) },
	func(v visit) { v.with(v.buy(), v.topUp, v.pay, v.redeem, v.refund) },
	func(v visit) { v.with(v.buy(), v.notify, v.notify, v.refund) },
	func(v visit) { v.with(v.buy(), v.cancel, v.notify) },
}

func (v visit) ask(q request) answer {
	q.buyer = v.buyer
	return v.sale.insist(v.sale.rig.t.Context(), v.sale.rig.instances[:], q)
}

func (v visit) buy() int64 { return v.ask(v.sale.purchase(v.buyer)).Order }

// buyTwice presses a button that has no lock.
func (v visit) buyTwice() {
	v.buy()
	v.buy()
}

func (v visit) with(order int64, steps ...func(order int64)) {
	for _, step := range steps {
		if order != 0 {
			step(order)
		}
	}
}

func (v visit) moveRequest(action history.Action, order int64) request {
	return request{action: action, buyer: v.buyer, order: order, path: fmt.Sprintf("/voucher-order/%d/%s", order, action)}
}

func (v visit) pay(order int64)    { v.ask(v.moveRequest(history.Pay, order)) }
func (v visit) cancel(order int64) { v.ask(v.moveRequest(history.Cancel, order)) }
func (v visit) refund(order int64) { v.ask(v.moveRequest(history.Refund, order)) }

func (v visit) topUp(int64) {
	v.ask(request{action: history.TopUp, path: fmt.Sprintf("/shop/%d/top-up", v.sale.shop), token: v.sale.rig.admin,
		header: http.Header{"Idempotency-Key": {v.buyer.phone}}, body: harness.M{"phone": v.buyer.phone, "amount": harness.Price}})
}

func (v visit) notify(order int64) {
	id := strconv.FormatInt(order, 10)
	v.ask(request{action: history.Notify, order: order, path: "/payment/notify",
		body: harness.M{"type": "paid", "orderId": id, "transactionId": "T" + id, "amount": harness.Price, "payType": 2}})
}

func (v visit) redeem(order int64) {
	seen, _ := v.ask(request{action: history.Look, order: order, method: http.MethodGet, path: fmt.Sprintf("/voucher-order/%d", order)}).data.(harness.M)
	if code, ok := seen["redeemCode"]; ok {
		v.ask(request{action: history.Redeem, order: order, path: fmt.Sprintf("/shop/%d/redeem", v.sale.shop), token: v.sale.rig.admin,
			body: harness.M{"code": code}})
	}
}
