package main

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/voucherd/voucherd/model"
)

// Each load here is one thing that visitors do, with the rows that prove that it was done.

func buying(sales vouchers, buyers []buyer) load {
	return load{visitors: len(buyers), proofs: "SELECT id " + sales.orders(), visit: func(c *conn, i int) outcome {
		r := c.call(purchase(sales.of(i), buyers[i].token))
		return outcome{r.code, r.field("data")}
	}}
}

func purchase(sale voucher, token string) request {
	return request{method: "POST", path: sale.buyPath, token: token}
}

// refused has the buyers try the sale again and again.
func refused(sale voucher, buyers []buyer, code string) load {
	l := asking(func(i int) request { return purchase(sale, buyers[i%len(buyers)].token) })
	l.want = code
	return l
}

// buyingOrdinary sends a key and the price with each purchase, as the pages do.
func buyingOrdinary(offers vouchers, buyers []buyer) load {
	path := fmt.Sprint("/voucher-order?payValue=", price)
	return load{visitors: len(buyers), proofs: "SELECT id " + offers.orders(), visit: func(c *conn, i int) outcome {
		r := c.call(request{"POST", path, buyers[i].token, idempotencyKey(), fmt.Sprintf(`{"voucherId":%d}`, offers.of(i).id)})
		return outcome{r.code, r.field("data")}
	}}
}

func idempotencyKey() string { return "Idempotency-Key: " + rand.Text() + "\r\n" }

func (o order) look() request { return request{method: "GET", path: o.path, token: o.buyer.token} }

// looking has each buyer open their order, which must show its stored redeem code.
func looking(w wins) load {
	return load{visitors: len(w.orders), proofs: "SELECT CONCAT(order_id, code) FROM tb_redeem_code", visit: func(c *conn, i int) outcome {
		r := c.call(w.orders[i].look())
		return outcome{r.code, r.field("id") + r.field("redeemCode")}
	}}
}

func lookingAgain(w wins) load {
	return asking(func(i int) request { return w.orders[i%len(w.orders)].look() })
}

// moving sends a request for each order, which must bring it to the status.
func moving(w wins, to model.OrderStatus, requestOf func(i int, o order) request) load {
	return load{visitors: len(w.orders), proofs: w.sales.orderIDs(to), visit: func(c *conn, i int) outcome {
		return outcome{c.call(requestOf(i, w.orders[i])).code, strconv.FormatInt(w.orders[i].id, 10)}
	}}
}

func paying(w wins) load {
	return moving(w, model.Paid, func(_ int, o order) request {
		return request{method: "POST", path: o.path + "/pay", token: o.buyer.token}
	})
}

func cancelling(w wins) load {
	return moving(w, model.Cancelled, func(_ int, o order) request {
		return request{method: "POST", path: o.path + "/cancel", token: o.buyer.token}
	})
}

// paymentSecret is shared by the run's servers and the gateway that it plays.
var paymentSecret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text()))

// notifying has a gateway report the payment of each order.
func notifying(w wins) load {
	gateway := must(standardwebhooks.NewWebhook(paymentSecret))
	return moving(w, model.Paid, func(_ int, o order) request {
		id, now := rand.Text(), time.Now()
		body := fmt.Sprintf(`{"type":"paid","orderId":"%d","transactionId":"%s","amount":%d,"payType":2}`, o.id, id, price)
		signature, _ := gateway.Sign(id, now, []byte(body)) // a wrong one fails the case
		headers := fmt.Sprintf("webhook-id: %s\r\nwebhook-timestamp: %d\r\nwebhook-signature: %s\r\n", id, now.Unix(), signature)
		return request{method: "POST", path: "/payment/notify", headers: headers, body: body}
	})
}

// redeeming has a cashier take each order's money at the counter.
func redeeming(w wins, cashier string) load {
	return moving(w, model.Redeemed, func(i int, o order) request {
		return request{"POST", fmt.Sprintf("/shop/%d/redeem", w.sales.of(i).shopID), cashier, idempotencyKey(), `{"code":"` + o.code + `","collected":true}`}
	})
}

func (b buyer) login() request {
	return request{method: "POST", path: "/user/login", body: `{"phone":"` + b.phone + `","code":"` + loginCode + `"}`}
}

func loggingIn(buyers []buyer) load {
	return load{visitors: len(buyers), proofs: "SELECT hash FROM tb_user_token", visit: func(c *conn, i int) outcome {
		r := c.call(buyers[i].login())
		return outcome{r.code, hashToken(r.field("data"))}
	}}
}

// shopping has each buyer log in, buy, open the order and pay. A buyer who is refused at any step is lost.
func shopping(sales vouchers, buyers []buyer) load {
	return load{visitors: len(buyers), proofs: sales.orderIDs(model.Paid), visit: func(c *conn, i int) outcome {
		r := c.call(buyers[i].login())
		if r.code != codeOK {
			return outcome{code: r.code}
		}
		token := r.field("data")
		if r = c.call(purchase(sales.of(i), token)); r.code != codeOK {
			return outcome{code: r.code}
		}
		id := r.field("data")
		if r = c.call(request{method: "GET", path: "/voucher-order/" + id, token: token}); r.code != codeOK {
			return outcome{code: r.code}
		}
		return outcome{c.call(request{method: "POST", path: "/voucher-order/" + id + "/pay", token: token}).code, id}
	}}
}

// reading asks for the paths in turn, again and again.
func reading(token string, paths ...string) load {
	return asking(func(i int) request { return request{method: "GET", path: paths[i%len(paths)], token: token} })
}
