package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestOrdinaryVoucherSellsAgainAndAgainOnTheTermsOfTheMoment(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary(M{"useBy": l.Clock.Now().Add(time.Hour)})
	buy := func(id any) *Reply { return l.buyer.Post(M{"voucherId": id}, "/voucher-order") }
	edit := func(fields M) { l.shop.Owner.Do(http.MethodPatch, fields, "/voucher/%d", voucher).OK() }
	first := l.order(voucher)
	edit(M{"title": "Dearer", "payValue": 9000})
	second := l.order(voucher)

	mine := l.buyer.Get("/voucher-order/of/me").OK()
	assert.Equal(t, []any{second, first}, mine.Each("", "id"))
	assert.Equal(t, []any{9000.0, 8000.0}, mine.Each("", "payValue"))
	assert.Equal(t, []any{"Dearer", "100 yuan voucher"}, mine.Each("", "title"))

	buy(nil).Invalid("voucherId")
	buy(l.shop.Sale(1)).Invalid("voucherId")
	buy(voucher + 1000).Refused("not_found")
	edit(M{"status": 2})
	buy(voucher).Refused("not_on_sale")
	edit(M{"status": 1})
	l.after(time.Hour)
	buy(voucher).Refused("ended")
	assert.EqualValues(t, 2, l.rows("tb_voucher_order"))
}

func TestOrdinaryPurchasesAreLimitedByBuyer(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	l.order(voucher)
	require.NoError(t, l.Redis.IncrBy(t.Context(), l.RedisKeys(t, "limit:purchase:*")[0], 598).Err())

	l.order(voucher)
	l.buyer.Post(M{"voucherId": voucher}, "/voucher-order").Refused("rate_limited")
	l.User().Post(M{"voucherId": voucher}, "/voucher-order").OK()
	assert.EqualValues(t, 3, l.rows("tb_voucher_order"))
}

func TestBalancePaysAndIsRefundedThroughItsLedger(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(1)
	id := l.win(sale)
	l.NewShop().TopUp(l.buyer, 10*Price) // of no use here
	l.shop.TopUp(l.buyer, Price-1)
	assert.Contains(t, l.move(id, "pay").Refused("insufficient_balance").ErrorMsg, "79.99")
	l.move(id, "refund").Refused("wrong_state")
	assert.Zero(t, l.rows("tb_order_event"))

	l.shop.TopUp(l.buyer, 1)
	paid := l.move(id, "pay").OK()
	assert.Equal(t, []int64{isPaid, byBalance, 0}, []int64{paid.Int("status"), paid.Int("payType"), l.Stock(sale)})
	l.move(id, "cancel").Refused("wrong_state")
	l.after(time.Minute)
	refunded := l.move(id, "refund").OK()
	assert.Equal(t, []int64{isRefunded, 1}, []int64{refunded.Int("status"), l.Stock(sale)})
	assert.Equal(t, time.Minute, refunded.Time("refundTime").Sub(refunded.Time("payTime")))

	ledger := l.buyer.Get("/shop/%d/balance", l.shop.ID).OK()
	assert.EqualValues(t, Price, ledger.Int("amount"))
	assert.Equal(t, []any{"refund", "pay", "top_up", "top_up"}, ledger.Each("entries", "kind"))
	assert.Equal(t, []any{8000.0, -8000.0, 1.0, 7999.0}, ledger.Each("entries", "amount"))
	assert.Equal(t, []any{8000.0, 0.0, 8000.0, 7999.0}, ledger.Each("entries", "balance"))
	assert.Equal(t, []any{id, id, nil, nil}, ledger.Each("entries", "orderId"))
	assert.NotEqual(t, id, l.win(sale), "a refund lets the buyer buy again")
}

func TestRacingPaymentsNeverOverdraw(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	var ids []string
	for range 10 {
		ids = append(ids, l.order(voucher))
	}
	payAll := func() map[string]int {
		return Tally(Together(len(ids), func(i int) *Reply { return l.move(ids[i], "pay") }))
	}

	assert.Equal(t, map[string]int{"insufficient_balance": 10}, payAll())
	l.shop.TopUp(l.buyer, 3*Price+5)
	assert.Equal(t, map[string]int{"ok": 3, "insufficient_balance": 7}, payAll())
	assert.EqualValues(t, 5, l.balance())
}

func TestOneMoveMadeManyTimesAtOnceCountsOnce(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(1)
	l.shop.TopUp(l.buyer, 5*Price)
	race := func(id, move string, stock, balance int64) {
		t.Helper()
		assert.Equal(t, map[string]int{"ok": 1, "wrong_state": 4}, Tally(Together(5, func(int) *Reply { return l.move(id, move) })), move)
		assert.Equal(t, []int64{stock, balance}, []int64{l.Stock(sale), l.balance()}, move)
	}

	race(l.win(sale), "cancel", 1, 5*Price)
	id := l.win(sale)
	race(id, "pay", 0, 4*Price)
	race(id, "refund", 1, 5*Price)
}

func TestEveryMoveShowsInTheOrdersHistory(t *testing.T) {
	l := startLife(t)
	id := l.order(l.shop.Ordinary())
	l.notify("paid", id, "T1").OK()
	l.counter("redeem", M{"code": l.code(id)}).OK()
	l.counter("redeem/undo", M{"code": l.code(id)}).OK()
	l.after(time.Second)
	l.shop.Owner.Post(nil, "/voucher-order/%s/refund", id).OK()
	l.markSent(l.owed().Int("0.id")).OK()

	name := func(c *Client) any { return c.Get("/user/me").Text("nickName") }
	cashier, owner := name(l.shop.Cashier), name(l.shop.Owner)
	for _, reader := range []*Client{l.buyer, l.shop.Owner} {
		order := reader.Get("/voucher-order/%s", id).OK()
		assert.Equal(t, []any{"place", "pay", "redeem", "undo", "refund", "refund_sent"}, order.Each("events", "move"))
		assert.Equal(t, []any{1.0, 2.0, 3.0, 2.0, 5.0, 6.0}, order.Each("events", "to"))
		assert.Equal(t, []any{name(l.buyer), nil, cashier, cashier, owner, owner}, order.Each("events", "actorName"))
		assert.True(t, l.Clock.Now().Equal(order.Time("events.5.time")))
	}
}

func TestAnOrderExistsOnlyForItsBuyerAndItsShopsOwner(t *testing.T) {
	l := startLife(t)
	voucher, other := l.shop.Ordinary(), l.NewShop()
	unpaid, paid := l.order(voucher), l.pay(l.order(voucher))
	buyersAlone := []string{"GET " + paid + "/qr", "POST " + unpaid + "/pay"}
	ownersToo := []string{"GET " + paid, "POST " + unpaid + "/cancel", "POST " + paid + "/refund"}
	call := func(c *Client, route string) *Reply {
		method, path, _ := strings.Cut(route, " ")
		return c.Do(method, nil, "/voucher-order/%s", path)
	}

	for _, route := range append(buyersAlone, ownersToo...) {
		call(l.Anonymous(), route).Refused("unauthorized")
		for _, outsider := range []*Client{l.shop.Cashier, other.Owner, other.Cashier} {
			call(outsider, route).Refused("not_found")
		}
	}
	for _, route := range buyersAlone {
		call(l.shop.Owner, route).Refused("not_found")
		call(l.Admin(), route).Refused("not_found")
	}
	require.Equal(t, []int64{isUnpaid, isPaid}, []int64{l.status(unpaid), l.status(paid)})
	for _, route := range ownersToo {
		call(l.shop.Owner, route).OK()
	}
	assert.Equal(t, []int64{isCancelled, isRefunded, Price}, []int64{l.status(unpaid), l.status(paid), l.balance()})
}

func TestCounterAndBooksNeedTheirRoleAtThatShop(t *testing.T) {
	l := startLife(t)
	other := l.NewShop()
	// Each may do what the ones before may.
	ranks := []*Client{l.buyer, l.shop.Cashier, l.shop.Owner, l.Admin()}
	for route, need := range map[string]int{
		"GET balance": 0, "POST top-up": 1, "GET top-ups": 1, "GET vouchers": 1,
		"POST redeem": 1, "POST redeem/preview": 1, "POST redeem/undo": 1,
		"GET orders": 2, "GET orders?format=csv": 2, "GET statement": 2, "GET statement?format=csv": 2,
		"GET refunds-owed": 2, "POST refunds-owed/1/sent": 2,
	} {
		method, path, _ := strings.Cut(route, " ")
		status := func(c *Client) int { return c.Do(method, M{}, "/shop/%d/%s", l.shop.ID, path).Status }
		want := map[bool]int{true: http.StatusOK, false: http.StatusForbidden}
		assert.Equal(t, http.StatusUnauthorized, status(l.Anonymous()), route)
		assert.Equal(t, want[need == 0], status(other.Owner), route)
		for rank, c := range ranks {
			assert.Equal(t, want[rank >= need], status(c), "%s as rank %d", route, rank)
		}
	}
	l.shop.Owner.Get("/stats/daily").Refused("forbidden")
	sale := l.shop.Sale(1)
	l.buyer.Get("/voucher/%d/progress", sale).Refused("forbidden")
	other.Owner.Get("/voucher/%d/progress", sale).Refused("forbidden")
}

func TestStaffSeeNeitherCodeNorWholePhone(t *testing.T) {
	l := startLife(t)
	id := l.order(l.shop.Ordinary())
	code, owner, shop := l.code(id), l.shop.Owner, l.shop.ID
	assert.Equal(t, code, l.buyer.Get("/voucher-order/of/me").Text("0.redeemCode"))

	for _, reply := range []*Reply{
		owner.With("Idempotency-Key", "k").Post(M{"phone": l.buyer.Phone, "amount": 1}, "/shop/%d/top-up", shop),
		owner.Get("/shop/%d/top-ups", shop), owner.Get("/shop/%d/orders", shop), owner.Get("/shop/%d/orders?format=csv", shop),
		owner.Get("/voucher-order/%s", id), l.Admin().Get("/voucher-order/%s", id),
		l.counter("redeem/preview", M{"phone": l.buyer.Phone}), l.counter("redeem/preview", M{"orderId": id}),
		l.counter("redeem", M{"orderId": id, "collected": true}), l.counter("redeem/undo", M{"orderId": id}),
	} {
		assert.Contains(t, string(reply.Body), l.buyer.Phone[:3]+"****"+l.buyer.Phone[7:], "%s", reply)
		assert.NotContains(t, string(reply.Body), l.buyer.Phone, "%s", reply)
		assert.NotContains(t, string(reply.Body), code, "%s", reply)
	}
	assert.NotContains(t, l.Log.String(), code)
}
