package api_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestServerExpiresAnUnpaidOrderAndSellsItsUnitAgain(t *testing.T) {
	l := startLife(t)
	sale, next := l.shop.Sale(1, M{"payWithin": 60}), l.User()
	id, held := l.win(sale), l.win(l.shop.Sale(1))
	l.after(time.Minute - time.Millisecond)
	next.Buy(sale).Refused("sold_out")

	l.Clock.Advance(time.Millisecond)

	l.counter("redeem", M{"orderId": id, "collected": true}).Refused("wrong_state") // swept or not
	// The server's own sweep does it; the metric moves once the gate has been told.
	l.AwaitMetric(`voucherd_order_moves_total{move="expire"}`, 1)
	next.Buy(sale).OK()
	l.buyer.Buy(sale).Refused("sold_out")
	assert.Equal(t, []any{"place", "expire"}, l.view(id).Each("events", "move"))
	l.after(72 * time.Hour)
	assert.Equal(t, []int64{isCancelled, isUnpaid}, []int64{l.status(id), l.status(held)})
}

func TestUseByCancelsOrRefundsAllButTheRedeemed(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary(M{"useBy": l.Clock.Now().Add(5 * time.Minute), "payWithin": 3600})
	ids := []string{l.order(voucher), l.pay(l.order(voucher)), l.pay(l.order(voucher)), l.order(voucher), l.pay(l.order(voucher))}
	l.notify("paid", ids[3], "T1").OK()
	used := M{"code": l.code(ids[4])}
	l.counter("redeem", used).OK()

	l.after(5 * time.Minute)

	for i, want := range []int64{isCancelled, isRefunded, isRefunded, isRefunding, isRedeemed} {
		assert.Equal(t, want, l.status(ids[i]), "order %d", i)
	}
	assert.EqualValues(t, 2*Price, l.balance())
	assert.Equal(t, []any{ids[3]}, l.owed().Each("", "orderId"))
	assert.False(t, l.counter("redeem/undo", used).OK().Bool("redeemable"))
	l.after(0)
	assert.Equal(t, []int64{isRefunded, 3 * Price}, []int64{l.status(ids[4]), l.balance()})
}

func TestPayRacesExpiry(t *testing.T) {
	l := startLife(t)
	sale, buyers := l.shop.Sale(16, M{"payWithin": 60}), l.Users(16)
	var ids []string
	for _, buyer := range buyers {
		l.shop.TopUp(buyer, Price)
		ids = append(ids, buyer.Buy(sale).OK().Text(""))
	}
	deadline := l.Clock.Now().Add(time.Minute)

	// Time runs out when the first payment returns, with the others under way. So one payment
	// surely beats the expiry. The last buyer waits for a sweep, so the expiry surely beats one too.
	swept := make(chan struct{})
	markSwept := sync.OnceFunc(func() { close(swept) })
	replies := Together(len(ids), func(i int) *Reply {
		if i == len(ids)-1 {
			<-swept
		}
		reply := buyers[i].Post(nil, "/voucher-order/%s/pay", ids[i])
		l.Clock.Set(deadline)
		assert.NoError(t, l.App.Sweeper.Sweep(t.Context()))
		markSwept()
		return reply
	})

	assert.Positive(t, Tally(replies)["ok"], "no payment won")
	assert.Positive(t, Tally(replies)["wrong_state"], "the expiry never won")
	for i, reply := range replies {
		want := []int64{isPaid, 0}
		if !reply.Success {
			reply.Refused("wrong_state")
			want = []int64{isCancelled, Price}
		}
		assert.Equal(t, want, []int64{l.status(ids[i]), buyers[i].Get("/shop/%d/balance", l.shop.ID).Int("amount")})
	}
	assert.EqualValues(t, Tally(replies)["wrong_state"], l.Stock(sale))
}

func TestSweepsAtOnceDoubleNothing(t *testing.T) {
	l := startLife(t)
	servers := []*Server{l.Server, l.Server}
	if Stack() != "" {
		servers[1] = l.Twin()
	}
	terms := M{"useBy": l.Clock.Now().Add(time.Hour)}
	var sales []int64
	for range 6 {
		sales = append(sales, l.shop.Sale(600, terms))
		l.pay(l.win(sales[len(sales)-1]))
	}
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: sales[0], Count: 599, PerTime: 599, Start: l.Clock.Now(), Due: terms["useBy"].(time.Time)})

	l.Clock.Advance(time.Hour)
	var sweeps sync.WaitGroup
	for _, s := range slices.Repeat(servers, 2) {
		sweeps.Go(func() { assert.NoError(t, s.App.Sweeper.Sweep(t.Context())) })
	}
	sweeps.Wait()

	for _, sale := range sales {
		assert.EqualValues(t, 600, l.Stock(sale))
	}
	assert.EqualValues(t, 6*Price, l.balance())
	assert.EqualValues(t, 605, l.rows("tb_order_event WHERE move = 'expire'"))
}

func TestSweepPassesABrokenVoucherAndABacklog(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	now := l.Clock.Now()
	backlog := l.shop.Sale(2000)
	const gone = 1 << 40
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: gone, Count: 300, PerTime: 300, Start: now.Add(-2 * time.Hour), Due: now.Add(time.Second)})
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: backlog, Count: 2000, PerTime: 2000, Start: now.Add(-time.Hour), Due: now.Add(2 * time.Second)})
	id := l.order(l.shop.Ordinary(M{"payWithin": 3}))

	l.Clock.Advance(3 * time.Second)

	assert.ErrorContains(t, l.App.Sweeper.Sweep(t.Context()), "No such voucher")
	assert.Equal(t, []int64{isCancelled, 2000}, []int64{l.status(id), l.Stock(backlog)})
	event := l.Int(t, "SELECT id FROM tb_order_event WHERE order_id = "+id)
	assert.Less(t, l.Int(t, "SELECT COUNT(*) FROM tb_order_event WHERE id < ?", event), int64(1000), "the last to fall due did not wait for the backlog")
}
