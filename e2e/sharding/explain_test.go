package sharding_test

import (
	"context"
	"encoding/json"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// tape keeps the statements that the server really sends.
type tape struct {
	mu         sync.Mutex
	statements []string
}

type tapedConn struct {
	net.Conn
	tape *tape
}

var (
	routed = regexp.MustCompile(`^(SELECT|INSERT|UPDATE|DELETE) `)
	sweep  = regexp.MustCompile(`WHERE due_time <=`) // runs every second, whatever the request
)

func (c tapedConn) Write(packet []byte) (int, error) {
	const header, comQuery = 4, 3
	if len(packet) > header && packet[header] == comQuery {
		c.tape.mu.Lock()
		for statement := range strings.SplitSeq(string(packet[header+1:]), ";") { // no value in these tests has one
			if routed.MatchString(statement) && !sweep.MatchString(statement) {
				c.tape.statements = append(c.tape.statements, statement)
			}
		}
		c.tape.mu.Unlock()
	}
	return c.Conn.Write(packet)
}

func (tp *tape) attach(cfg *config.Config) {
	mysql.RegisterDialContext("taped", func(ctx context.Context, addr string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", addr)
		return tapedConn{conn, tp}, err
	})
	cfg.Database.DSN = strings.Replace(cfg.Database.DSN, "@tcp(", "@taped(", 1)
}

func (tp *tape) take() []string {
	tp.mu.Lock()
	defer tp.mu.Unlock()
	taken := tp.statements
	tp.statements = nil
	return taken
}

type plan struct {
	OperatorType, Variant string
	Keyspace              struct{ Name string }
	Inputs                []plan
}

// routes lists how a plan reaches the sharded keyspace, as "Route EqualUnique".
func (p plan) routes() (routes []string) {
	if p.Keyspace.Name == "shops" {
		routes = append(routes, p.OperatorType+" "+p.Variant)
	}
	for _, input := range p.Inputs {
		routes = append(routes, input.routes()...)
	}
	return routes
}

func TestPurchaseRedemptionAndStatementEachTouchOneShard(t *testing.T) {
	var tp tape
	s := startSharded(t, tp.attach)
	shop, buyer, loser := s.NewShop(), s.User(), s.User()
	sale, earlier := shop.Sale(1), shop.Sale(1)
	shop.TopUp(buyer, Price)
	// explain runs a request, and returns the routes of each statement that reaches the sharded keyspace.
	explain := func(request func()) (routes []string) {
		tp.take()
		request()
		for _, statement := range tp.take() {
			var p plan
			require.NoError(t, json.Unmarshal(Column[[]byte](t, s.SQL, "VEXPLAIN PLAN "+statement)[0], &p))
			routes = append(routes, p.routes()...)
		}
		return slices.Compact(slices.Sorted(slices.Values(routes)))
	}
	// An INSERT's rows all carry one shop_id, or the transaction mode would refuse it.
	oneShard := []string{"Insert Sharded", "Route EqualUnique", "Update EqualUnique"}

	// The day's first ID counts the day's orders on all shards.
	assert.Contains(t, explain(func() { buyer.Buy(earlier).OK() }), "Route Scatter")

	var id, code string
	assert.Equal(t, oneShard, explain(func() { id = buyer.Buy(sale).OK().Text("") }))
	assert.Equal(t, []string{"Route EqualUnique", "Update EqualUnique"}, explain(func() { loser.Buy(sale).Refused("sold_out") }))
	assert.Contains(t, explain(func() { code = buyer.Get("/voucher-order/%s", id).Text("redeemCode") }), "Route Scatter")
	buyer.Post(nil, "/voucher-order/%s/pay", id).OK()
	assert.Equal(t, oneShard, explain(func() {
		shop.Cashier.With("Idempotency-Key", "k").Post(M{"code": code}, "/shop/%d/redeem", shop.ID).OK()
	}))
	for _, report := range []string{"/shop/%d/statement", "/shop/%d/orders", "/shop/%d/vouchers", "/voucher/list/%d"} {
		assert.Equal(t, []string{"Route EqualUnique"}, explain(func() { shop.Owner.Get(report, shop.ID).OK() }), report)
	}
	assert.Contains(t, explain(func() { buyer.Get("/voucher-order/of/me").OK() }), "Route Scatter")
}
