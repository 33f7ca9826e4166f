package release_test

import (
	"bytes"
	"crypto/rand"
	"image"
	"image/png"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// An order's states and pay types, as the API numbers them.
const (
	unpaid, paid, redeemed, cancelled, refunding, refunded int64 = 1, 2, 3, 4, 5, 6
	byBalance, byAlipay, byWeChat, atCounter               int64 = 1, 2, 3, 4
)

const (
	password = ` 密码 "pass" 🔑 `
	// awkwardText has characters that Go, JSON, SQL, CSV and HTML each escape differently.
	awkwardText = "满100减20, \"双11\" 'it\\s' <b>&</b> 100% 🎉\n第二行\t\u2028é"
)

// scenario is a little of everything, stored through one instance.
type scenario struct {
	t      *testing.T
	writer *instance

	shop                           *Shop
	admin, buyer, author           *Client
	loggedIn, loggedOut            *Client // the buyer's other logins, both by password
	buyerID, authorID              int64
	ordinary, sale                 int64
	vouchers                       []int64
	orders                         []string // all are the buyer's
	unpaidInSale, paidByBalance    order
	paidByGateway, awaitingPayback order
	awaitingGateway, undoable      order
	blog                           int64
	picture                        string
	keyed                          []keyedCall
}

// order is an order's ID and the code that it was given.
type order struct{ id, code string }

func storeScenario(t *testing.T, writer *instance) *scenario {
	s := &scenario{t: t, writer: writer}
	s.shop, s.admin = writer.newShop()
	s.storeLogins()
	s.storeVouchers()
	s.storeOrders()
	s.storeGatewayOrders()
	s.storeCommunity()
	s.storeKeyedCalls()
	return s
}

func (s *scenario) storeLogins() {
	users := s.writer.newUsers(2)
	s.buyer, s.author = users[0], users[1]
	s.buyerID, s.authorID = s.buyer.Get("/user/me").OK().Int("id"), s.author.Get("/user/me").OK().Int("id")
	s.buyer.Do(http.MethodPut, M{"password": password}, "/user/password").OK()
	s.loggedIn, s.loggedOut = s.logIn(s.writer), s.logIn(s.writer)
	s.loggedOut.Post(nil, "/user/logout").OK()
}

func (s *scenario) logIn(on *instance) *Client {
	s.t.Helper()
	return on.WithToken(on.Anonymous().Post(M{"phone": s.buyer.Phone, "password": password}, "/user/login").OK().Text(""))
}

func (s *scenario) storeVouchers() {
	s.ordinary = s.shop.Ordinary(M{"title": `=代金券, "100" 🎟`, "subTitle": "周一至周五", "rules": awkwardText})
	s.sale = s.shop.Sale(5, M{"payWithin": 3600, "useBy": time.Now().AddDate(1, 0, 0)})
	paused := s.shop.Sale(1)
	s.shop.Owner.Do(http.MethodPatch, M{"status": 2, "subTitle": "暂停"}, "/voucher/%d", paused).OK()
	s.vouchers = append(s.vouchers, s.ordinary, s.sale, paused)
	s.shop.TopUp(s.buyer, 20*Price)
}

// placed notes the order that a purchase made.
func (s *scenario) placed(purchase *Reply) order {
	s.t.Helper()
	id := purchase.OK().Text("")
	s.orders = append(s.orders, id)
	code, _ := s.buyer.Get("/voucher-order/%s", id).OK().At("redeemCode").(string) // none if it has just expired
	return order{id, code}
}

func (s *scenario) buy(voucher int64) order {
	s.t.Helper()
	return s.placed(s.buyer.Post(M{"voucherId": voucher}, "/voucher-order"))
}

func (s *scenario) move(o order, moves ...string) order {
	s.t.Helper()
	for _, move := range moves {
		s.buyer.Post(nil, "/voucher-order/%s/%s", o.id, move).OK()
	}
	return o
}

func (s *scenario) redeem(o order) order {
	s.t.Helper()
	s.shop.Cashier.Post(M{"code": o.code, "collected": true}, "/shop/%d/redeem", s.shop.ID).OK()
	return o
}

func (s *scenario) status(on *instance, o order) int64 {
	s.t.Helper()
	return s.buyer.On(on.Server).Get("/voucher-order/%s", o.id).OK().Int("status")
}

func (s *scenario) storeOrders() {
	s.move(s.placed(s.buyer.Buy(s.sale)), "cancel")
	s.move(s.placed(s.buyer.Buy(s.sale)), "pay", "refund")
	s.unpaidInSale = s.placed(s.buyer.Buy(s.sale))
	s.paidByBalance = s.move(s.buy(s.ordinary), "pay")
	s.redeem(s.move(s.buy(s.ordinary), "pay"))
	s.undoable = s.redeem(s.buy(s.ordinary))
	undone := s.redeem(s.buy(s.ordinary))
	s.shop.Cashier.Post(M{"code": undone.code}, "/shop/%d/redeem/undo", s.shop.ID).OK()
}

// notification is a gateway's word about the one payment that an order is meant to get.
func notification(kind string, o order, payType int64) M {
	return M{"type": kind, "orderId": o.id, "transactionId": "交易-" + o.id, "amount": Price, "payType": payType}
}

func (s *scenario) payByGateway(o order, payType int64) order {
	s.t.Helper()
	s.writer.Notify(notification("paid", o, payType)).OK()
	return o
}

func (s *scenario) storeGatewayOrders() {
	// This comes first, while its payment is the only one owed.
	s.move(s.payByGateway(s.buy(s.ordinary), byAlipay), "refund")
	owed := s.shop.Owner.Get("/shop/%d/refunds-owed", s.shop.ID).OK().Int("0.id")
	s.shop.Owner.Post(nil, "/shop/%d/refunds-owed/%d/sent", s.shop.ID, owed).OK()

	s.awaitingGateway = s.buy(s.ordinary)
	s.paidByGateway = s.payByGateway(s.buy(s.ordinary), byAlipay)
	s.redeem(s.payByGateway(s.buy(s.ordinary), byWeChat))
	s.awaitingPayback = s.move(s.payByGateway(s.buy(s.ordinary), byWeChat), "refund")
	s.writer.Notify(notification("refunded", s.payByGateway(s.buy(s.ordinary), byWeChat), byWeChat)).OK()

	s.payByGateway(s.move(s.buy(s.ordinary), "cancel"), byAlipay) // late
	second, tooLittle := notification("paid", s.paidByGateway, byWeChat), notification("paid", s.awaitingGateway, byAlipay)
	second["transactionId"] = rand.Text()
	tooLittle["transactionId"], tooLittle["amount"] = rand.Text(), 1
	s.writer.Notify(second).OK()
	s.writer.Notify(tooLittle).OK()
}

// storeExpiredOrders lets an unpaid order and a paid one pass their deadlines, which takes seconds.
func (s *scenario) storeExpiredOrders() {
	neverPaid := s.buy(s.shop.Ordinary(M{"payWithin": 1}))
	var neverUsed order
	beatDeadline(s.t, func(seconds int) bool {
		voucher := s.shop.Ordinary(M{"useBy": time.Now().Add(time.Duration(seconds) * time.Second)})
		purchase := s.buyer.Post(M{"voucherId": voucher}, "/voucher-order")
		if !purchase.Success {
			return false
		}
		neverUsed = s.placed(purchase)
		return s.buyer.Post(nil, "/voucher-order/%s/pay", neverUsed.id).Success
	})
	await(s.t, "the orders to expire", func() bool {
		return s.status(s.writer, neverPaid) == cancelled && s.status(s.writer, neverUsed) == refunded
	})
}

func (s *scenario) storeCommunity() {
	var picture bytes.Buffer
	require.NoError(s.t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 3, 2))))
	s.picture = s.author.Upload(picture.Bytes()).OK().Text("")

	adminID := s.admin.Get("/user/me").OK().Int("id")
	s.buyer.Do(http.MethodPut, nil, "/follow/%d/true", s.authorID).OK()
	s.buyer.Do(http.MethodPut, nil, "/follow/%d/true", adminID).OK()
	s.author.Do(http.MethodPut, nil, "/follow/%d/true", adminID).OK()

	s.author.Post(M{"shopId": s.shop.ID, "title": "Plain"}, "/blog").OK()
	s.blog = s.author.Post(M{"shopId": s.shop.ID, "title": `探店 "好吃" 😋`, "content": awkwardText, "images": "/imgs" + s.picture}, "/blog").OK().Int("")
	s.buyer.Do(http.MethodPut, nil, "/blog/like/%d", s.blog).OK()
	s.admin.Do(http.MethodPut, nil, "/blog/like/%d", s.blog).OK()
	s.buyer.Post(nil, "/user/sign").OK()
}

// requireEveryKindOfOrder keeps the scenario from losing a case unnoticed.
func (s *scenario) requireEveryKindOfOrder() {
	var states, payTypes, moves []any
	for _, id := range s.orders {
		view := s.buyer.Get("/voucher-order/%s", id).OK()
		states, moves = append(states, view.Int("status")), append(moves, view.Each("events", "move")...)
		if view.At("payType") != nil {
			payTypes = append(payTypes, view.Int("payType"))
		}
	}
	require.Subset(s.t, states, []int64{unpaid, paid, redeemed, cancelled, refunding, refunded})
	require.Subset(s.t, payTypes, []int64{byBalance, byAlipay, byWeChat, atCounter})
	require.Subset(s.t, moves, []string{"place", "pay", "cancel", "expire", "redeem", "undo", "refund", "refund_sent"})
	require.ElementsMatch(s.t, []string{"refund", "late", "second", "wrong_amount"},
		s.shop.Owner.Get("/shop/%d/refunds-owed", s.shop.ID).OK().Each("", "reason"))
}
