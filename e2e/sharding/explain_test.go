package sharding_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

var (
	routed = regexp.MustCompile(`^(SELECT|INSERT|UPDATE|DELETE) `)
	// The sweep, the lines and the outbox look for work by the clock, whatever the request.
	looks = regexp.MustCompile(`WHERE due_time <=|FROM tb_outbox GROUP BY|ix_sale_(waiting|draw)`)
)

// routedStatements picks the statements that Vitess must route for a request.
func routedStatements(queries []string) []string {
	statements := strings.Split(strings.Join(queries, ";"), ";") // no value in these tests has one
	return slices.DeleteFunc(statements, func(s string) bool { return !routed.MatchString(s) || looks.MatchString(s) })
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
	var tape Tape
	s := startSharded(t, tape.Attach)
	shop, buyer, loser := s.NewShop(), s.User(), s.User()
	sale, earlier := shop.Sale(1), shop.Sale(1)
	shop.TopUp(buyer, Price)
	// explain runs a request, and returns the routes of each statement that reaches the sharded keyspace.
	explain := func(request func()) (routes []string) {
		tape.Take()
		request()
		for _, statement := range routedStatements(tape.Take()) {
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
	assert.Equal(t, []string{"Route EqualUnique"}, explain(func() { loser.Buy(sale).Refused("sold_out") }))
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
