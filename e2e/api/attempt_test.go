package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// keyedCall is a request that takes an Idempotency-Key, and works each time that it is prepared.
type keyedCall struct {
	who     *Client
	path    string
	prepare func() M
}

func keyedCalls(l *life) map[string]keyedCall {
	shop, sale, ordinary := fmt.Sprint("/shop/", l.shop.ID), l.shop.Sale(5), l.shop.Ordinary()
	same := func(body M) func() M { return func() M { return body } }
	paid := func() M { return M{"code": l.code(l.pay(l.order(ordinary)))} }
	return map[string]keyedCall{
		"buy":         {l.buyer, "/voucher-order", same(M{"voucherId": ordinary})},
		"top-up":      {l.shop.Cashier, shop + "/top-up", same(M{"phone": l.buyer.Phone, "amount": 1})},
		"publish":     {l.shop.Owner, "/voucher/seckill", same(l.shop.SaleBody(1))},
		"restock":     {l.shop.Owner, fmt.Sprintf("/voucher/%d/stock", sale), same(M{"delta": 1})},
		"create-shop": {l.Admin(), "/shop", same(M{"name": "New", "typeId": 1, "address": "2 Test Road"})},
		"redeem":      {l.shop.Cashier, shop + "/redeem", paid},
		"undo": {l.shop.Cashier, shop + "/redeem/undo", func() M {
			return M{"orderId": l.counter("redeem", paid()).OK().Text("id")}
		}},
	}
}

func (l *life) closeAttempt(who *Client, action, key string) *Reply {
	return who.With("Idempotency-Key", key).Post(M{"action": action, "shopId": l.shop.ID}, "/attempts/close")
}

func TestClosingAnAttemptGivesItsReplyOrStopsItForGood(t *testing.T) {
	l := startLife(t)
	for action, call := range keyedCalls(l) {
		send := func(key string) *Reply {
			return call.who.With("Idempotency-Key", key).Post(call.prepare(), "%s", call.path)
		}
		sent := send("arrived").OK()
		for range 2 {
			assert.Equal(t, M{"done": true, "result": sent.Data}, l.closeAttempt(call.who, action, "arrived").OK().Data, action)
			assert.Equal(t, M{"done": false}, l.closeAttempt(call.who, action, "on its way").OK().Data, action)
		}
		send("on its way").Invalid("Idempotency-Key")

		assert.Equal(t, M{"done": false}, l.closeAttempt(l.User(), action, "arrived").OK().Data, "%s: another user's key", action)
		l.closeAttempt(l.User(), action, "free").OK()
		send("free").OK()
	}
}

func TestAttemptThatRacesItsClosingIsToldTruly(t *testing.T) {
	l := startLife(t)
	var done int64
	for round := range 30 {
		key := fmt.Sprint(round)
		replies := Together(2, func(i int) *Reply {
			if i == round%2 {
				return l.closeAttempt(l.shop.Cashier, "top-up", key)
			}
			return l.shop.Cashier.With("Idempotency-Key", key).Post(M{"phone": l.buyer.Phone, "amount": 1}, "/shop/%d/top-up", l.shop.ID)
		})
		closed, sent := replies[round%2].OK(), replies[1-round%2]
		assert.Equal(t, sent.Success, closed.Bool("done"), "%s", sent)
		if sent.Success {
			done++
		}
	}
	assert.Equal(t, done, l.balance())
}

func TestClosingAnAttemptChecksItsInputAndIsLimited(t *testing.T) {
	l := startLife(t)
	assert.Contains(t, l.closeAttempt(l.buyer, "pay", "k").Invalid("action").ErrorMsg, "buy, create-shop, publish")
	l.closeAttempt(l.buyer, "buy", "").Invalid("Idempotency-Key")
	l.closeAttempt(l.buyer, "buy", strings.Repeat("k", 256)).Invalid("Idempotency-Key")
	l.buyer.With("Idempotency-Key", "k").Post(M{"action": "buy"}, "/attempts/close").Invalid("shopId")

	for range 600 {
		l.closeAttempt(l.buyer, "buy", "k").OK()
	}
	l.closeAttempt(l.buyer, "buy", "another").Refused("rate_limited")
	assert.EqualValues(t, 1, l.rows("tb_idempotency"))
}
