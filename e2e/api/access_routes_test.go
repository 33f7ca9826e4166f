package api_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// audience is who may call a route, and what the other users hear.
type audience struct {
	callers []string
	refusal string
}

var (
	theOwners    = []string{"owner", "admin"}
	theCashiers  = append([]string{"cashier"}, theOwners...)
	theCustomers = append([]string{"buyer", "stranger", "rival owner", "rival cashier"}, theCashiers...)
	theUsers     = append([]string{"staff with an unknown role", "staff with the role admin"}, theCustomers...)
	theKeys      = []string{"redeem key", "top-up key", "read key", "rival key"} // the last has every scope
	theNobodies  = []string{"visitor", "revoked key"}
	everyCaller  = slices.Concat(theNobodies, theKeys, theUsers)

	forAnyone           = audience{callers: everyCaller}
	forUsers            = audience{callers: theUsers}
	forUsersAndVisitors = audience{callers: slices.Concat(theUsers, theNobodies)}
	forCustomers        = audience{theCustomers, "forbidden"}
	forCashiers         = audience{theCashiers, "forbidden"}
	forOwners           = audience{theOwners, "forbidden"}
	forAdmins           = audience{[]string{"admin"}, "forbidden"}
	forBuyer            = audience{[]string{"buyer"}, "not_found"}
	forBuyerOrOwner     = audience{append([]string{"buyer"}, theOwners...), "not_found"}
	forUploader         = audience{[]string{"buyer"}, "not_found"}
	forNoLogin          = audience{refusal: "unauthorized"}
)

// andKeys also lets in the shop's keys of the scopes.
func (a audience) andKeys(scopes ...string) audience {
	for _, scope := range scopes {
		a.callers = append(slices.Clone(a.callers), scope+" key")
	}
	return a
}

// call is a request that succeeds for a caller who is let in.
type call func(*Client) *Reply

// accessRow is one route. prepare makes whatever one successful call uses up.
type accessRow struct {
	route   string
	who     audience
	prepare func(method, path string) call
}

// sendTo fills the route's parameters with args, in order. Further args are appended to the path.
func sendTo(method, path string, body any, args ...any) call {
	steps := strings.Split(path, "/")
	for i, step := range steps {
		if strings.HasPrefix(step, ":") || strings.HasPrefix(step, "*") {
			steps[i], args = fmt.Sprint(args[0]), args[1:]
		}
	}
	path = strings.Join(steps, "/") + fmt.Sprint(args...)
	return func(c *Client) *Reply { return c.With("Idempotency-Key", rand.Text()).Do(method, body, path) }
}

func with(body any, args ...any) func(string, string) call {
	return func(method, path string) call { return sendTo(method, path, body, args...) }
}

func on(args ...any) func(string, string) call { return with(nil, args...) }

func onNew[ID any](create func() ID) func(string, string) call {
	return func(method, path string) call { return sendTo(method, path, nil, create()) }
}

// accessRows says who may call each route. It is written apart from the router, so that the two can disagree.
func accessRows(l *life) []accessRow {
	shop, buyerID := l.shop.ID, accountID(l.buyer)
	sale, ordinary, blog := l.shop.Sale(100), l.shop.Ordinary(), publishBlog(l.buyer, l.shop)
	soldOut, drawn := l.shop.Waitlist(0), l.shop.Draw(1, M{"endTime": l.Clock.Now()})
	l.moveLines()
	coming := l.shop.Sale(1, M{"beginTime": l.Clock.Now().Add(time.Hour)})
	author := accountID(l.User())
	paid := func() string { return l.pay(l.order(ordinary)) }
	picture := func() string { return l.buyer.Upload(uploadPNG).OK().Text("") }
	unpaid := func() string { return l.order(ordinary) }
	category := func() int64 { return l.Admin().Do(http.MethodPost, M{"name": rand.Text()}, "/shop-type").OK().Int("") }

	return slices.Concat(endingRows(l), peopleRows(l), []accessRow{
		{"GET /healthz", forAnyone, on()},
		{"GET /readyz", forAnyone, on()},
		{"GET /meta", forAnyone, on()},
		{"GET /openapi.yaml", forAnyone, on()},
		{"GET /", forAnyone, on()},
		{"GET /app/*file", forAnyone, on("")},
		{"GET /admin/*file", forAnyone, on("")},
		{"GET /shared/*file", forAnyone, on("api.js")},
		{"GET /docs/*file", forAnyone, on("")},

		{"POST /user/code", forAnyone, func(method, path string) call { return sendTo(method, path, nil, "?phone=", l.User().Phone) }},
		{"POST /user/login", forAnyone, func(method, path string) call {
			phone := l.User().Phone
			return sendTo(method, path, M{"phone": phone, "code": codeFromLog(l.t, l.Server, phone)})
		}},
		{"GET /user/me", forUsers, on()},
		{"PUT /user/password", forUsers, with(M{"password": "a long password"})},

		{"GET /shop-type/list", forAnyone, on()},
		{"POST /shop-type", forAdmins, with(M{"name": rand.Text()})},
		{"PUT /shop-type/:id", forAdmins, with(M{"sort": 99}, category())},
		{"DELETE /shop-type/:id", forAdmins, onNew(category)},
		{"GET /shop/:id", forAnyone, on(shop)},
		{"GET /shop/:id/branches", forAnyone, on(shop)},
		{"GET /shop/of/type", forAnyone, on()},
		{"GET /shop/of/name", forAnyone, on()},
		{"POST /shop", forAdmins, with(M{"name": "New", "typeId": 1, "address": "2 Test Road"})},
		{"PUT /shop", forOwners, with(M{"id": shop, "name": "Renamed"})},
		{"GET /shop/:id/accounts", forAdmins, on(shop)},
		{"GET /shop/:id/staff", forOwners, on(shop)},
		{"PUT /shop/:id/staff", forOwners, with(M{"phone": "13700000001", "role": "cashier"}, shop)},
		{"DELETE /shop/:id/staff/:userId", forOwners, func(method, path string) call {
			hired := l.shop.Owner.Do(http.MethodPut, M{"phone": "13700000002", "role": "cashier"}, "/shop/%d/staff", shop).OK().Int("")
			return sendTo(method, path, nil, shop, hired)
		}},

		{"GET /shop/:id/keys", forOwners, on(shop)},
		{"POST /shop/:id/keys", forOwners, func(method, path string) call {
			return sendTo(method, path, M{"name": rand.Text(), "scopes": []string{"read"}}, shop)
		}},
		{"DELETE /shop/:id/keys/:keyId", forOwners, func(method, path string) call {
			return sendTo(method, path, nil, shop, l.newKey(l.shop, "read").id)
		}},

		{"PUT /voucher/:id/line", forUsers, on(soldOut)},
		{"GET /voucher/:id/line", forUsers, func(method, path string) call {
			return func(c *Client) *Reply {
				c.Join(soldOut)
				return sendTo(method, path, nil, soldOut)(c)
			}
		}},
		{"DELETE /voucher/:id/line", forUsers, on(soldOut)},
		{"GET /line/of/me", forUsers, on()},
		{"GET /voucher/:id/draw", forAnyone, on(drawn)},
		{"GET /voucher/:id/draw/tickets", forAnyone, on(drawn)},

		{"GET /voucher/list/:shopId", forAnyone, on(shop)},
		{"GET /voucher/:id", forAnyone, on(sale)},
		{"GET /voucher/deals", forAnyone, on()},
		{"GET /voucher/:id/qr", forAnyone, on(sale)},
		{"POST /voucher", forOwners, with(M{"shopId": shop, "title": "New", "payValue": 1, "actualValue": 2})},
		{"POST /voucher/seckill", forOwners, with(l.shop.SaleBody(1))},
		{"PATCH /voucher/:id", forOwners, with(M{"title": "Renamed", "endTime": l.Clock.Now().Add(time.Hour)}, sale)},
		{"PATCH /voucher/:id/series", forOwners, with(M{"title": "Renamed"}, l.shop.Sale(1, M{"repeat": M{"every": "day", "times": 2}}))},
		{"POST /voucher/:id/stock", forOwners, with(M{"delta": 1}, sale)},
		{"GET /voucher/:id/progress", forCashiers.andKeys("read"), on(sale)},
		{"GET /shop/:id/vouchers", forCashiers.andKeys("read"), on(shop)},

		{"PUT /voucher/:id/reminder", forUsers, on(coming)},
		{"GET /voucher/:id/reminder", forUsers, on(coming)},
		{"DELETE /voucher/:id/reminder", forUsers, on(coming)},
		{"GET /voucher/:id/calendar", forAnyone, on(coming)},

		{"POST /voucher-order/seckill/:id", forUsers, on(sale)},
		{"POST /voucher-order", forUsers, with(M{"voucherId": ordinary})},
		{"GET /voucher-order/of/me", forUsers, on()},
		{"GET /voucher-order/:id", forBuyerOrOwner.andKeys("read"), onNew(unpaid)},
		{"GET /voucher-order/:id/qr", forBuyer, onNew(unpaid)},
		{"POST /voucher-order/:id/pay", forBuyer, onNew(func() string { l.shop.TopUp(l.buyer, Price); return unpaid() })},
		{"POST /voucher-order/:id/checkout", forBuyer, func(method, path string) call {
			return sendTo(method, path, M{"payType": byAlipay, "channel": "h5"}, unpaid())
		}},
		{"POST /voucher-order/:id/checkout/check", forBuyer, onNew(unpaid)},
		{"POST /voucher-order/:id/cancel", forBuyerOrOwner, onNew(unpaid)},
		{"POST /voucher-order/:id/refund", forBuyerOrOwner, onNew(paid)},

		// No login stands in for the gateway's signature.
		{"POST /payment/wechat/notify", forNoLogin, with(M{"event_type": "TRANSACTION.SUCCESS"})},
		{"POST /payment/alipay/notify", forNoLogin, with("trade_status=TRADE_SUCCESS")},
		{"POST /payment/notify", forNoLogin, func(method, path string) call {
			return sendTo(method, path, M{"type": "paid", "orderId": unpaid(), "transactionId": "T", "amount": Price, "payType": byAlipay})
		}},
		{"GET /payment/return/:id", forAnyone, on(1)},
		{"GET /shop/:id/balance", forCustomers, on(shop)},
		{"POST /shop/:id/top-up", forCashiers.andKeys("top-up"), with(M{"phone": l.buyer.Phone, "amount": 1}, shop)},
		{"GET /shop/:id/top-ups", forCashiers.andKeys("top-up", "read"), on(shop)},
		{"POST /shop/:id/redeem/preview", forCashiers.andKeys("redeem"), with(M{"code": l.code(paid())}, shop)},
		{"POST /shop/:id/redeem", forCashiers.andKeys("redeem"), func(method, path string) call {
			return sendTo(method, path, M{"code": l.code(paid())}, shop)
		}},
		{"POST /shop/:id/redeem/undo", forCashiers.andKeys("redeem"), func(method, path string) call {
			code := M{"code": l.code(paid())}
			l.counter("redeem", code).OK()
			return sendTo(method, path, code, shop)
		}},
		{"GET /shop/:id/redemptions", forCashiers.andKeys("redeem"), on(shop)},
		{"POST /attempts/close", forUsers.andKeys("redeem", "top-up"), with(M{"action": "buy", "shopId": shop})},

		{"GET /shop/:id/orders", forOwners.andKeys("read"), on(shop)},
		{"GET /shop/:id/statement", forOwners.andKeys("read"), on(shop, "?from=", l.today())},
		{"GET /shop/:id/balances", forOwners.andKeys("read"), on(l.shop.ID)},
		{"GET /shop/:id/changes", forOwners, on(l.shop.ID)},
		{"GET /shop/:id/payments", forOwners.andKeys("read"), on(shop)},
		{"GET /shop/:id/refunds-owed", forOwners.andKeys("read"), on(shop)},
		{"POST /shop/:id/refunds-owed/:paymentId/sent", forOwners, func(method, path string) call {
			l.notify("paid", paid(), rand.Text()).OK()
			return sendTo(method, path, nil, shop, l.owed().Int("0.id"))
		}},
		{"GET /stats/daily", forAdmins, on("?from=", l.today())},
		{"GET /site/search", forAdmins, on("?q=", l.buyer.Phone)},
		{"GET /site/statement", forAdmins, on()},
		{"GET /site/changes", forAdmins, on()},
		{"GET /site/refunds", forAdmins, on()},
		{"GET /site/reconciliations", forAdmins, on()},
		{"GET /site/outbox", forAdmins, on()},
		{"POST /site/outbox/retry", forAdmins, with(M{"shopId": shop, "kind": "refund_wechat", "subject": "1_1"})},

		{"GET /user/:id", forUsers, on(buyerID)},
		{"GET /user/info/:id", forUsers, on(buyerID)},
		{"POST /user/sign", forUsers, on()},
		{"GET /user/sign/count", forUsers, on()},
		{"POST /blog", forUsers, with(M{"shopId": shop, "title": "A visit"})},
		{"GET /blog/hot", forUsersAndVisitors, on()},
		{"GET /blog/:id", forUsers, on(blog)},
		{"GET /blog/of/me", forUsers, on()},
		{"GET /blog/of/user", forUsers, on("?id=", buyerID)},
		{"GET /blog/of/follow", forUsers, on()},
		{"PUT /blog/like/:id", forUsers, on(blog)},
		{"GET /blog/likes/:id", forUsers, on(blog)},
		{"PUT /follow/:id/:isFollow", forUsers, on(author, true)},
		{"GET /follow/or/not/:id", forUsers, on(author)},
		{"GET /follow/common/:id", forUsers, on(author)},

		{"POST /upload/blog", forUsers, func(string, string) call { return func(c *Client) *Reply { return c.Upload(uploadPNG) } }},
		{"GET /upload/blog/delete", forUploader, onNew(func() string { return "?name=" + picture() })},
		{"GET /imgs/*file", forAnyone, on(strings.TrimPrefix(picture(), "/"))},

		// Last, since it ends everyone's login.
		{"POST /user/logout", forUsers, on()},
	})
}
