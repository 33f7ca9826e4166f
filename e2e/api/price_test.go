package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestBuyerIsNotChargedAPriceThatTheyDidNotSee(t *testing.T) {
	l := startLife(t)
	sale, ordinary := l.shop.Sale(5), l.shop.Ordinary()
	for id, buyAt := range map[int64]func(price any) *Reply{
		sale: func(price any) *Reply { return l.buyer.Post(nil, "/voucher-order/seckill/%d?payValue=%v", sale, price) },
		ordinary: func(price any) *Reply {
			return l.buyer.Post(M{"voucherId": ordinary}, "/voucher-order?payValue=%v", price)
		},
	} {
		l.shop.Owner.Do(http.MethodPatch, M{"payValue": 9000}, "/voucher/%d", id).OK()
		for _, seen := range []int{Price, 9001, 0} {
			assert.EqualValues(t, 9000, buyAt(seen).Refused("price_changed").Int(""))
		}
		for _, unreadable := range []string{"89.9", "-1", "cheap"} {
			buyAt(unreadable).Invalid("payValue")
		}
		assert.Zero(t, l.Orders(id))
		assert.EqualValues(t, 9000, l.view(buyAt(9000).OK().Text("")).Int("payValue"))
	}
	assert.EqualValues(t, 4, l.Stock(sale))
}

func TestRetryFindsItsOrderAtAnyPrice(t *testing.T) {
	l := startLife(t)
	sale, ordinary := l.shop.Sale(5), l.shop.Ordinary()
	grab := func() *Reply { return l.buyer.Post(nil, "/voucher-order/seckill/%d?payValue=%d", sale, Price) }
	buy := func() *Reply {
		return l.buyer.With("Idempotency-Key", "k").Post(M{"voucherId": ordinary}, "/voucher-order?payValue=%d", Price)
	}
	won, bought := grab().OK().Text(""), buy().OK().Text("")
	for _, id := range []int64{sale, ordinary} {
		l.shop.Owner.Do(http.MethodPatch, M{"payValue": 9000}, "/voucher/%d", id).OK()
	}

	assert.Equal(t, won, grab().Refused("already_ordered").Text(""))
	assert.Equal(t, bought, buy().OK().Text(""))
	assert.EqualValues(t, 2, l.rows("tb_voucher_order"))
}

func TestCrowdWithAnOldPriceKeepsNobodyFromAUnit(t *testing.T) {
	const units = 10
	l := startLife(t)
	sale, crowd := l.shop.Sale(units), l.Users(10*units)

	replies := Together(len(crowd), func(i int) *Reply {
		return crowd[i].Post(nil, "/voucher-order/seckill/%d?payValue=%d", sale, Price-i%10)
	})

	for i, reply := range replies {
		if i%10 == 0 {
			reply.OK()
		} else {
			assert.Contains(t, []string{"price_changed", "sold_out"}, reply.Code)
		}
	}
	assert.EqualValues(t, units, l.Orders(sale))
	crowd[1].Post(nil, "/voucher-order/seckill/%d?payValue=1", sale).Refused("sold_out")
}
