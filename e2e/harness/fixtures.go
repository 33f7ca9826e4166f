package harness

import (
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/model"
)

// Users logs in n new users, as `voucherd token` does.
func (s *Server) Users(n int) []*Client {
	s.t.Helper()
	return s.users(n, false)
}

// User logs in a new user.
func (s *Server) User() *Client {
	s.t.Helper()
	return s.Users(1)[0]
}

// Admin is an admin of the platform.
func (s *Server) Admin() *Client {
	s.t.Helper()
	if s.admin == nil {
		s.admin = s.users(1, true)[0]
	}
	return s.admin
}

func (s *Server) users(n int, admin bool) []*Client {
	s.t.Helper()
	first := 13900000001 + s.phones.Add(int64(n)) - int64(n)
	phones := make([]model.Phone, n)
	for i := range phones {
		phones[i] = model.Phone(strconv.FormatInt(first+int64(i), 10))
	}
	var clients []*Client
	for some := range slices.Chunk(phones, 500) {
		tokens, err := s.issuer().LogIn(s.t.Context(), admin, some...)
		require.NoError(s.t, err)
		for i, token := range tokens {
			client := s.WithToken(token)
			client.Phone, clients = string(some[i]), append(clients, client)
		}
	}
	return clients
}

// Shop is a shop with one owner and one cashier.
type Shop struct {
	ID             int64
	Owner, Cashier *Client
	server         *Server
}

// NewShop creates a shop through the API.
func (s *Server) NewShop() *Shop {
	s.t.Helper()
	staff := s.Users(2)
	shop := &Shop{Owner: staff[0], Cashier: staff[1], server: s}
	shop.ID = s.Admin().Post(M{"name": "Test shop", "typeId": 1, "address": "1 Test Road"}, "/shop").OK().Int("")
	s.Admin().Do(http.MethodPut, M{"phone": shop.Owner.Phone, "role": "owner"}, "/shop/%d/staff", shop.ID).OK()
	shop.Owner.Do(http.MethodPut, M{"phone": shop.Cashier.Phone, "role": "cashier"}, "/shop/%d/staff", shop.ID).OK()
	return shop
}

// NewBranch creates a branch of the shop, with staff of its own.
func (shop *Shop) NewBranch(name string) *Shop {
	shop.server.t.Helper()
	branch := shop.server.NewShop()
	shop.server.Admin().Do(http.MethodPut, M{"id": branch.ID, "name": name, "headId": shop.ID}, "/shop").OK()
	return branch
}

// Price is what the fixtures' vouchers cost, in fen.
const Price = 8000

// SaleBody is a flash sale that runs from an hour ago for 30 days, with the given fields changed.
func (shop *Shop) SaleBody(stock int, changes ...M) M {
	now := shop.server.Clock.Now()
	window := M{"stock": stock, "beginTime": now.Add(-time.Hour), "endTime": now.Add(30 * 24 * time.Hour)}
	return shop.voucherBody(append([]M{window}, changes...))
}

func (shop *Shop) voucherBody(changes []M) M {
	body := M{"shopId": shop.ID, "title": "100 yuan voucher", "payValue": Price, "actualValue": 10000}
	for _, change := range changes {
		maps.Copy(body, change)
	}
	return body
}

// Sale publishes SaleBody and returns its ID.
func (shop *Shop) Sale(stock int, changes ...M) int64 {
	shop.server.t.Helper()
	return shop.Owner.Post(shop.SaleBody(stock, changes...), "/voucher/seckill").OK().Int("")
}

// Waitlist publishes a sale that has a waiting list, and 15 minutes to pay.
func (shop *Shop) Waitlist(stock int, changes ...M) int64 {
	shop.server.t.Helper()
	return shop.Sale(stock, append([]M{{"waitlist": true, "payWithin": 900}}, changes...)...)
}

// Draw publishes a draw that takes entries for another hour, and gives 15 minutes to pay.
func (shop *Shop) Draw(stock int, changes ...M) int64 {
	shop.server.t.Helper()
	return shop.Sale(stock, append([]M{{"mode": "draw", "payWithin": 900, "endTime": shop.server.Clock.Now().Add(time.Hour)}}, changes...)...)
}

// Ordinary publishes a type 0 voucher and returns its ID.
func (shop *Shop) Ordinary(changes ...M) int64 {
	shop.server.t.Helper()
	return shop.Owner.Post(shop.voucherBody(changes), "/voucher").OK().Int("")
}

// TopUp has the cashier add to the buyer's balance.
func (shop *Shop) TopUp(buyer *Client, fen int64) {
	shop.server.t.Helper()
	shop.Cashier.With("Idempotency-Key", rand.Text()).Post(M{"phone": buyer.Phone, "amount": fen}, "/shop/%d/top-up", shop.ID).OK()
}

// Buy tries a flash sale.
func (c *Client) Buy(voucherID int64) *Reply {
	c.server.t.Helper()
	return c.Post(nil, "/voucher-order/seckill/%d", voucherID)
}

// BuyUnit tries for one of the buyer's units of a flash sale.
func (c *Client) BuyUnit(voucherID int64, unit int) *Reply {
	c.server.t.Helper()
	return c.Post(nil, "/voucher-order/seckill/%d?unit=%d", voucherID, unit)
}

// Join asks for a place in a sale's line.
func (c *Client) Join(voucherID int64) *Reply {
	c.server.t.Helper()
	return c.Do(http.MethodPut, nil, "/voucher/%d/line", voucherID)
}

// Place looks at it.
func (c *Client) Place(voucherID int64) *Reply {
	c.server.t.Helper()
	return c.Get("/voucher/%d/line", voucherID)
}

// Leave gives it up.
func (c *Client) Leave(voucherID int64) *Reply {
	c.server.t.Helper()
	return c.Do(http.MethodDelete, nil, "/voucher/%d/line", voucherID)
}

// Stock reads a sale's stock from SQL.
func (s *Server) Stock(voucherID int64) int64 {
	s.t.Helper()
	return s.Int(s.t, "SELECT stock FROM tb_seckill_voucher WHERE voucher_id = ?", voucherID)
}

// Orders counts a voucher's rows in SQL.
func (s *Server) Orders(voucherID int64) int64 {
	s.t.Helper()
	return s.Int(s.t, "SELECT COUNT(*) FROM tb_voucher_order WHERE voucher_id = ?", voucherID)
}

// Sign returns the Standard Webhooks headers of a notification that is sent at the given time.
func Sign(body []byte, at time.Time) http.Header {
	webhook, err := webhooks.NewWebhook(PaymentSecret)
	if err != nil {
		panic(err)
	}
	id := "msg_" + rand.Text()
	signature, err := webhook.Sign(id, at, body)
	if err != nil {
		panic(err)
	}
	return http.Header{"Webhook-Id": {id}, "Webhook-Timestamp": {strconv.FormatInt(at.Unix(), 10)}, "Webhook-Signature": {signature}}
}

// Notify sends a rightly signed gateway notification.
func (s *Server) Notify(notification M) *Reply {
	s.t.Helper()
	body, gateway := encode(notification), s.Anonymous()
	gateway.header = Sign(body, time.Now())
	return gateway.Post(body, "/payment/notify")
}

// Together makes n calls at once and returns their replies in order.
func Together(n int, call func(i int) *Reply) []*Reply {
	replies := make([]*Reply, n)
	start := make(chan struct{})
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() {
			<-start
			replies[i] = call(i)
		})
	}
	close(start)
	calls.Wait()
	return replies
}

// Tally counts replies by code; a success counts as "ok".
func Tally(replies []*Reply) map[string]int {
	counts := map[string]int{}
	for _, r := range replies {
		if r.Success {
			counts["ok"]++
		} else {
			counts[r.Code]++
		}
	}
	return counts
}
