package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// closeShop has a shop's owner close it, and waits for the work.
func (l *life) closeShop(shop *Shop, body any) *Reply {
	l.t.Helper()
	shop.Owner.Post(body, "/shop/%d/close", shop.ID).OK()
	l.AwaitOutbox()
	return shop.Owner.Get("/shop/%d/close", shop.ID).OK()
}

func TestClosingAShopEndsItsVouchersAndKeepsItsBooks(t *testing.T) {
	l := startLife(t)
	rival, gone := l.NewShop(), l.shop.Ordinary()
	l.withdraw(gone, M{"reason": "Earlier"})
	ordinary, rivals := l.shop.Ordinary(), l.order(rival.Ordinary())
	unpaid, prepaid := l.win(l.lineUp(M{"stock": 2})), l.pay(l.order(ordinary))
	l.queue(l.shop.Waitlist(0), 1)
	l.shop.TopUp(l.buyer, 500)
	publisher, body := l.shop.Owner.With("Idempotency-Key", "k"), l.shop.SaleBody(1)
	published := publisher.Post(body, "/voucher/seckill").OK().Int("")
	assert.Equal(t, M{
		"state": "open", "unpaid": booked(2), "unused": booked(1), "refunding": booked(0), "waiting": 1.0,
		"vouchers": 4.0, "balances": M{"count": 1.0, "amount": 500.0},
	}, l.shop.Owner.Get("/shop/%d/close", l.shop.ID).OK().Data)

	l.closeShop(l.shop, M{"reason": "Moving away"})
	l.moveLines()
	closeTime := l.Clock.Now().Format(time.RFC3339)
	l.Clock.Advance(time.Second)

	assert.Equal(t, M{
		"state": "done", "unpaid": booked(0), "unused": booked(0), "refunding": booked(0), "waiting": 0.0,
		"vouchers": 0.0, "balances": M{"count": 1.0, "amount": Price + 500.0},
		"atStart": M{"unpaid": booked(2), "unused": booked(1)}, "startTime": closeTime, "reason": "Moving away",
	}, l.closeShop(l.shop, nil).Data)
	assert.Equal(t, []int64{isCancelled, isRefunded, isUnpaid}, l.statuses(unpaid, prepaid, rivals))
	assert.Equal(t, []string{"Earlier", "Moving away"}, []string{l.withdrawal(gone).Text("reason"), l.withdrawal(ordinary).Text("reason")})
	assert.Equal(t, closeTime, l.buyer.Get("/shop/%d", l.shop.ID).OK().Text("closeTime"))
	logged := l.shop.Owner.Get("/shop/%d/changes?subject=shop", l.shop.ID).OK()
	assert.Equal(t, []any{"close", "add"}, logged.Each("", "action"))
	assert.Equal(t, []any{M{"field": "closeTime", "to": closeTime}, M{"field": "reason", "to": "Moving away"}}, logged.At("0.fields"))

	l.shop.Owner.Post(body, "/voucher/seckill").Refused("shop_closed")
	assert.Equal(t, published, publisher.Post(body, "/voucher/seckill").OK().Int(""))
	assert.Equal(t, booked(1), l.statement(l.today()).At("0.refunded"))
	l.topUp(l.shop.Owner, "back", -Price-500).OK()
	assert.Equal(t, booked(0), l.shop.Owner.Get("/shop/%d/close", l.shop.ID).OK().At("balances"))
}

func TestClosedShopLeavesTheListsAndAnEditDoesNotReopenIt(t *testing.T) {
	l := startLife(t)
	open := l.NewShop()
	l.shop.Sale(1)
	found := func(path string) []any { return l.Anonymous().Get("%s", path).OK().Each("", "id") }
	both := []any{float64(l.shop.ID), float64(open.ID)}
	lists := []string{"/shop/of/type?typeId=1", "/shop/of/type?typeId=1&x=0&y=0", "/shop/of/name?name=test", "/shop/of/name?name="}
	for _, list := range lists {
		assert.Equal(t, both, found(list), list)
	}
	assert.Len(t, found("/voucher/deals"), 1)

	l.closeShop(l.shop, nil)
	l.shop.Owner.Do(http.MethodPut, M{"id": l.shop.ID, "area": "Old town", "closeTime": nil}, "/shop").OK()

	for _, list := range lists {
		assert.Equal(t, both[1:], found(list), list)
	}
	assert.Empty(t, found("/voucher/deals"))
	assert.Equal(t, both, found("/shop/of/name?name=test&closed=true"))
	assert.Equal(t, both, found("/shop/of/name?closed=true"))
	l.Anonymous().Get("/shop/of/name?closed=perhaps").Invalid("closed")
}

func TestClosingOneShopOfAChainLeavesTheOthers(t *testing.T) {
	l := startLife(t)
	east, west := l.shop.NewBranch("East"), l.shop.NewBranch("West")
	own := west.Ordinary()
	shared, local := l.order(l.shop.Ordinary(M{"allBranches": true})), l.order(own)
	listed := func(shop *Shop) []any { return l.buyer.Get("/voucher/list/%d", shop.ID).OK().Each("", "id") }
	assert.Len(t, listed(east), 1)

	l.closeShop(east, nil)
	assert.Empty(t, listed(east))
	assert.Equal(t, []any{"West"}, l.buyer.Get("/shop/%d/branches", l.shop.ID).OK().Each("", "name"))
	atCounter(east, "redeem", M{"orderId": shared, "collected": true}).Refused("shop_closed")
	assert.Equal(t, isUnpaid, l.status(shared))

	west.Owner.Post(nil, "/shop/%d/close", l.shop.ID).Refused("forbidden")
	l.closeShop(l.shop, nil)
	assert.Equal(t, []int64{isCancelled, isUnpaid}, l.statuses(shared, local))
	assert.Equal(t, []any{float64(own)}, listed(west))
	l.Admin().Post(M{"name": "North", "typeId": 1, "address": "3 Test Road", "headId": l.shop.ID}, "/shop").Invalid("headId")
}

func TestClosingWithdrawsEveryVoucherAndOneThatWasPublishedBehindIt(t *testing.T) {
	l := startLife(t)
	for range 4 { // more than the request and the first stretch take together
		l.shop.Sale(1, M{"endTime": l.Clock.Now().Add(time.Hour), "repeat": M{"every": "day", "times": 26}})
	}
	late := l.shop.Ordinary()
	assert.Equal(t, "done", l.closeShop(l.shop, nil).Text("state"))

	// This stands for a publication that looked before the shop closed, and committed after the walk.
	l.Exec(t, "DELETE FROM tb_ending WHERE shop_id = ? AND voucher_id = ?", l.shop.ID, late)
	l.Exec(t, "UPDATE tb_voucher SET status = 1 WHERE shop_id = ? AND id = ?", l.shop.ID, late)
	order := l.order(late)
	assert.Equal(t, "working", l.shop.Owner.Get("/shop/%d/close", l.shop.ID).OK().Text("state"))
	l.Clock.Advance(recheckAfter)
	l.AwaitOutbox()

	assert.Zero(t, l.rows("tb_voucher WHERE status <> 3"))
	assert.Equal(t, isCancelled, l.status(order))
}
