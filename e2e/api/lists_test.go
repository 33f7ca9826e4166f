package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestBuyersOrdersNarrowToAVoucherOrAShop(t *testing.T) {
	l := startLife(t)
	sale, ordinary, other := l.shop.Sale(5), l.shop.Ordinary(), l.NewShop()
	cancelled := l.win(sale)
	l.move(cancelled, "cancel").OK()
	held, bought, elsewhere := l.win(sale), l.order(ordinary), l.order(other.Ordinary())
	l.User().Buy(sale).OK()
	mine := func(query string, args ...any) []any {
		reply := l.buyer.Get("/voucher-order/of/me?"+query, args...).OK()
		assert.Equal(t, reply.Len(""), reply.Total)
		return reply.Each("", "id")
	}

	assert.Equal(t, []any{held, cancelled}, mine("voucherId=%d", sale))
	assert.Equal(t, []any{held}, mine("voucherId=%d&status=1", sale))
	assert.Equal(t, []any{bought, held, cancelled}, mine("shopId=%d", l.shop.ID))
	assert.Equal(t, []any{elsewhere}, mine("shopId=%d", other.ID))
	assert.Empty(t, mine("shopId=%d&voucherId=%d", other.ID, sale))
	l.buyer.Get("/voucher-order/of/me?voucherId=tea").Invalid("voucherId")
}

func TestOrderShowsEveryPaymentThatCameForIt(t *testing.T) {
	l := startLife(t)
	id := l.order(l.shop.Ordinary())
	assert.Zero(t, l.view(id).Len("payments"))
	l.notify("paid", id, "T1").OK()
	l.notify("paid", id, "T2", M{"payType": byWeChat}).OK()

	for _, view := range []*Reply{l.view(id), l.shop.Owner.Get("/voucher-order/%s", id).OK()} {
		assert.Equal(t, []any{"T1", "T2"}, view.Each("payments", "transactionId"))
		assert.Equal(t, []any{1.0, 2.0}, view.Each("payments", "status"))
		assert.Equal(t, []any{nil, "second"}, view.Each("payments", "reason"))
	}
}

func TestStaffCanListRunningSalesFirst(t *testing.T) {
	l := startLife(t)
	in := func(hours int) time.Time { return l.Clock.Now().Add(time.Duration(hours) * time.Hour) }
	for _, sale := range []M{
		{"title": "running"}, {"title": "next", "beginTime": in(1)}, {"title": "ended", "beginTime": in(-2), "endTime": in(-1)},
		{"title": "later", "beginTime": in(2)},
	} {
		l.shop.Sale(1, sale)
	}
	l.shop.Ordinary(M{"title": "ordinary"})
	l.shop.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d", l.shop.Sale(1, M{"title": "paused"})).OK()
	titles := func(query string) []any {
		return l.shop.Cashier.Get("/shop/%d/vouchers?%s", l.shop.ID, query).OK().Each("", "title")
	}

	assert.Equal(t, []any{"running", "ordinary", "next", "later", "paused", "ended"}, titles("sort=running"))
	assert.Equal(t, []any{"next", "later"}, titles("sort=running&size=2&current=2"))
	assert.Equal(t, []any{"paused", "ordinary", "later", "ended", "next", "running"}, titles(""))
}

func TestRunningSaleStaysOnTheBuyersListHoweverManyFollowIt(t *testing.T) {
	l := startLife(t)
	running := l.shop.Sale(1)
	for range 200 {
		l.shop.Sale(1, M{"beginTime": l.Clock.Now().Add(time.Hour)})
	}

	list := l.Anonymous().Get("/voucher/list/%d", l.shop.ID).OK()
	assert.Equal(t, 200, list.Len(""))
	assert.Equal(t, running, list.Int("0.id"))
}
