package release_test

import (
	"fmt"
	"maps"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

const keyHeader = "Idempotency-Key"

// keyedCall is a POST that succeeded with an idempotency key.
type keyedCall struct {
	client      *Client // it sends the key
	route, path string
	body        M
	changes     M // each of these fields, alone, makes the body another request
	first       *Reply
}

func (s *scenario) postWithKey(client *Client, body, changes M, route string, values ...any) *Reply {
	s.t.Helper()
	client = client.With(keyHeader, fmt.Sprintf(`收据 "No." %d`, len(s.keyed)))
	path := fill(route, values...)
	first := client.Post(body, path).OK()
	s.keyed = append(s.keyed, keyedCall{client, route, path, body, changes, first})
	return first
}

func with(body, changes M) M {
	changed := maps.Clone(body)
	maps.Copy(changed, changes)
	return changed
}

func (s *scenario) storeKeyedCalls() {
	s.publishWithKeys()
	owner, cashier, shop := s.shop.Owner, s.shop.Cashier, s.shop.ID

	s.postWithKey(owner, M{"delta": 7}, M{"delta": 8}, "/voucher/{id}/stock", s.sale)
	s.postWithKey(owner, M{"delta": -2}, M{"delta": 2}, "/voucher/{id}/stock", s.sale)

	s.postWithKey(cashier, M{"phone": s.buyer.Phone, "amount": 12345}, M{"phone": s.author.Phone, "amount": 12346}, "/shop/{id}/top-up", shop)
	s.postWithKey(owner, M{"phone": "+86 " + s.buyer.Phone, "amount": "-45"}, M{"amount": 45}, "/shop/{id}/top-up", shop)

	s.placed(s.postWithKey(s.buyer, M{"voucherId": s.ordinary}, M{"voucherId": s.shop.Ordinary()}, "/voucher-order"))

	prepaid := func() string { return s.move(s.buy(s.ordinary), "pay").code }
	other := s.buy(s.ordinary)
	s.postWithKey(cashier, M{"code": prepaid()}, M{"code": other.code, "collected": true}, "/shop/{id}/redeem", shop)
	s.postWithKey(cashier, M{"code": prepaid(), "collected": false}, M{"collected": true}, "/shop/{id}/redeem", shop)
	s.postWithKey(cashier, M{"orderId": s.buy(s.ordinary).id, "collected": true}, M{"orderId": other.id, "collected": false}, "/shop/{id}/redeem", shop)
}

// publishWithKeys publishes both types of voucher, each with no optional field and with all of them.
func (s *scenario) publishWithKeys() {
	now := time.Now()
	required := M{"shopId": s.shop.ID, "title": "Plain", "payValue": 0, "actualValue": 100}
	optional := M{
		"title": `“双11” "五折" \ 🎉`, "subTitle": "%d `%s` <&>", "rules": awkwardText, "payValue": "4999",
		"status": 2, "payWithin": 900, "useBy": now.AddDate(1, 0, 0),
	}
	changes := M{
		"title": "Other", "subTitle": "Other", "rules": "Other", "payValue": 1, "actualValue": 101,
		"payWithin": 901, "useBy": now.AddDate(2, 0, 0),
	}
	// A time with no zone is in the business zone.
	window := M{"stock": 3, "beginTime": "2024-11-11 00:00", "endTime": now.AddDate(0, 1, 0)}
	windowChanges := M{"stock": 4, "beginTime": "2024-11-11 00:01", "endTime": now.AddDate(0, 2, 0)}

	publish := func(route string, body, changes M) {
		s.vouchers = append(s.vouchers, s.postWithKey(s.shop.Owner, body, changes, route).Int(""))
	}
	publish("/voucher", required, with(changes, M{"status": 2}))
	publish("/voucher", with(required, optional), with(changes, M{"status": 1}))
	publish("/voucher/seckill", with(required, window), with(changes, windowChanges))
	publish("/voucher/seckill", with(with(required, window), optional), with(changes, windowChanges))
}

func (s *scenario) keyedRoutes() (routes []string) {
	for _, call := range s.keyed {
		routes = append(routes, call.route)
	}
	return routes
}

// replayKeys sends each keyed call again, as it was and with each change. lost compares an answer with the first.
func (s *scenario) replayKeys(on *instance, lost func(first, again *Reply) []string) {
	for _, call := range s.keyed {
		client := call.client.On(on.Server)
		if again := client.Post(call.body, call.path); again.Success {
			assertNone(s.t, lost(call.first, again), fmt.Sprintf("POST %s did not replay its first answer", call.path))
		} else {
			s.t.Errorf("a stored key was not replayed: %s", again)
		}
		for field, value := range call.changes {
			reply := client.Post(with(call.body, M{field: value}), call.path)
			assert.Equal(s.t, []string{"invalid", keyHeader}, []string{reply.Code, reply.Field}, "a stored key with another %s: %s", field, reply)
		}
	}
}
