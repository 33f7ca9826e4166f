//go:build linux

package faults_test

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// visit is one buyer's dealings with a shop. The admin stands in for the shop's cashier.
type visit struct {
	sale  *sale
	buyer buyer
	on    []*instance
}

func (s *sale) newVisit() visit { return visit{s, s.newBuyer(), s.rig.instances[:]} }

// elsewhere is the same buyer on a second device, whose first try goes to the other instance.
func (v visit) elsewhere() visit {
	v.on = []*instance{v.on[1], v.on[0]}
	return v
}

// plans are what a buyer of a scarce sale may do. Few of them use a unit up for good.
var plans = []func(visit){
	func(v visit) { v.buy() },
	func(v visit) { v.buyTwice() },
	func(v visit) { v.with(v.buy(), v.cancel) },
	func(v visit) { v.with(v.buy(), v.cancel); v.with(v.buy(), twice(v.cancel)) },
	func(v visit) { v.with(v.buy(), v.pay, v.topUp, twice(v.pay), v.refund) },
	func(v visit) { v.with(v.buy(), v.topUp, v.pay, v.redeem, v.refund) },
	func(v visit) { v.with(v.buy(), twice(v.notify), v.notify, twice(v.refund)) },
	func(v visit) { v.with(v.buy(), v.cancel, v.notify) },
	func(v visit) { v.with(v.buy(), v.topUp, atOnce(v.pay, v.notify, v.cancel), v.refund) },
	// The next two have money for only one of their orders.
	func(v visit) { v.topUp(0); v.withTwoOrders(v.pay) },
	func(v visit) { v.withTwoOrders(v.notify) },
}

// unitPlans are for a sale with a limit above 1. They move no money, so they suit a free one too.
var unitPlans = []func(visit){
	func(v visit) { v.with(v.buy(), func(int64) { v.buyUnit(1) }, v.cancel) },
	func(v visit) { v.buyUnit(2); v.with(v.buyUnit(2), v.pay, v.pay, v.refund) },
	func(v visit) { v.buyOnTwoDevices(1) },
	func(v visit) { v.with(v.buyOnTwoDevices(2)[0], v.cancel) },
	func(v visit) {
		for _, order := range v.buyOnTwoDevices(v.sale.limit + 1) {
			v.with(order, v.cancel)
		}
	},
	func(v visit) { v.keepOneOfTwo(1, 2) },
	func(v visit) { v.keepOneOfTwo(2, 1) },
}

func (v visit) ask(q request) answer {
	q.buyer = v.buyer
	return v.sale.insist(v.sale.rig.t.Context(), v.on, q)
}

func (v visit) buy() int64 { return v.ask(v.sale.purchase(v.buyer)).Order }

// buyTwice presses a button that has no lock.
func (v visit) buyTwice() {
	v.buy()
	v.buy()
}

func (v visit) buyUnit(unit int) int64 { return v.ask(v.sale.purchaseOfUnit(v.buyer, unit)).Order }

// buyOnTwoDevices asks each instance for each of the first units, all at once. It returns the orders that one device was told of.
func (v visit) buyOnTwoDevices(units int) []int64 {
	wanted := make([]int, units)
	for i := range wanted {
		wanted[i] = i + 1
	}
	return inParallel([]visit{v, v.elsewhere()}, func(device visit) []int64 { return inParallel(wanted, device.buyUnit) })[0]
}

// keepOneOfTwo asks for the kept unit again after each thing that might make the gate forget its holder.
func (v visit) keepOneOfTwo(kept, dropped int) {
	v.buyUnit(kept)
	v.with(v.buyUnit(dropped), v.cancel)
	v.elsewhere().buyUnit(kept)
	v.buyUnit(v.sale.limit + 1)
	v.with(v.buyUnit(kept), v.cancel)
}

func (v visit) buyOrdinary(key string) int64 { return v.ask(v.ordinaryRequest(key)).Order }

func (v visit) with(order int64, steps ...func(order int64)) {
	for _, step := range steps {
		if order != 0 {
			step(order)
		}
	}
}

// withTwoOrders buys the ordinary voucher under two keys, one of them sent twice, and takes a step with each order, all at once.
func (v visit) withTwoOrders(step func(order int64)) {
	var all sync.WaitGroup
	all.Go(func() { v.buyOrdinary("first") })
	all.Go(func() { v.with(v.buyOrdinary("first"), step) })
	all.Go(func() { v.with(v.buyOrdinary("second"), step) })
	all.Wait()
}

// atOnce makes one step of several that race, and so may meet in a batch.
func atOnce(steps ...func(order int64)) func(order int64) {
	return func(order int64) {
		var all sync.WaitGroup
		for _, step := range steps {
			all.Go(func() { step(order) })
		}
		all.Wait()
	}
}

func twice(step func(order int64)) func(order int64) { return atOnce(step, step) }

func (v visit) pay(order int64)    { v.ask(v.moveRequest(history.Pay, order)) }
func (v visit) cancel(order int64) { v.ask(v.moveRequest(history.Cancel, order)) }
func (v visit) refund(order int64) { v.ask(v.moveRequest(history.Refund, order)) }
func (v visit) notify(order int64) { v.ask(v.notification(order)) }

func (v visit) topUp(int64) {
	v.ask(request{action: history.TopUp, path: fmt.Sprintf("/shop/%d/top-up", v.sale.shop), token: v.sale.rig.admin,
		header: http.Header{"Idempotency-Key": {v.buyer.phone}}, body: harness.M{"phone": v.buyer.phone, "amount": v.sale.price}})
}

func (v visit) redeem(order int64) {
	seen, _ := v.ask(request{action: history.Look, order: order, method: http.MethodGet, path: fmt.Sprintf("/voucher-order/%d", order)}).data.(harness.M)
	if code, ok := seen["redeemCode"]; ok {
		v.ask(request{action: history.Redeem, order: order, path: fmt.Sprintf("/shop/%d/redeem", v.sale.shop), token: v.sale.rig.admin,
			body: harness.M{"code": code}})
	}
}

func (v visit) moveRequest(action history.Action, order int64) request {
	return request{action: action, buyer: v.buyer, order: order, path: fmt.Sprintf("/voucher-order/%d/%s", order, action)}
}

func (v visit) ordinaryRequest(key string) request {
	return request{action: history.BuyOrdinary, buyer: v.buyer, key: key, path: "/voucher-order",
		header: http.Header{"Idempotency-Key": {key}}, body: harness.M{"voucherId": v.sale.ordinary}}
}

// notification has one transaction ID for each buyer. That is a reuse on their second order in a shop, but not in another shop.
func (v visit) notification(order int64) request {
	transaction := "T" + v.buyer.phone
	return request{action: history.Notify, buyer: v.buyer, order: order, key: transaction, path: "/payment/notify",
		body: harness.M{"type": "paid", "orderId": strconv.FormatInt(order, 10), "transactionId": transaction, "amount": v.sale.price, "payType": 2}}
}
