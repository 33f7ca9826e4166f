//go:build linux

package faults_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/harness"
)

const writeWithdrawn = `INSERT INTO tb_order_event \([^)]*withdrawn`

// One instance dies between the shop's shard and its global row. The next dies in a batch of orders, and a third just after one.
func TestClosingEndsEveryOrderOnceThoughInstancesDieInIt(t *testing.T) {
	const orders = 6000
	r := newRig(t, "mysql")
	s := r.newSale(orders, nil)
	s.plantHalfPaid(orders)
	closing := request{path: fmt.Sprintf("/shop/%d/close", s.shop), token: r.admin}
	count := func(from string) int64 { return r.Int(t, "SELECT COUNT(*) FROM "+from) }
	closedShop := fmt.Sprintf("tb_shop WHERE id = %d AND close_time IS NOT NULL", s.shop)

	r.killInstance(r.instances[1]) // so that it is known which instance takes each step
	hit := r.onEither("INSERT INTO .?tb_ending", 1, r.killOnceCommitted)
	_, err := r.send(r.instances[0], closing)
	require.Error(t, err)
	r.awaitHit(hit)
	require.Equal(t, []int64{1, 0}, []int64{count("tb_ending"), count(closedShop)})

	for i, strike := range []blow{r.killAtOnce, r.killOnceCommitted} {
		hit = r.onEither(writeWithdrawn, 6, strike)
		// This spares the test a wait for the dead instance's leases. The last one's run out by themselves.
		r.Exec(t, "UPDATE tb_outbox SET due_time = update_time WHERE lease <> 0")
		r.start(r.instances[1-i])
		r.awaitHit(hit)
		require.Positive(t, count("tb_voucher_order WHERE status <= 2"), "the withdrawal was over")
	}
	r.start(r.instances[0])
	r.start(r.instances[1])

	closing.method = http.MethodGet
	r.await("the shop to be done", func() bool {
		reply, err := r.send(r.instances[0], closing)
		return err == nil && reply.Success && reply.Data.(harness.M)["state"] == "done"
	})
	assert.EqualValues(t, 1, count(closedShop))
	assert.EqualValues(t, orders/2, count("tb_voucher_order WHERE status = 4"))
	assert.EqualValues(t, orders/2, count("tb_voucher_order WHERE status = 6"))
	assert.EqualValues(t, orders, count("tb_order_event WHERE withdrawn = 1"))
	assert.EqualValues(t, orders/2, count(fmt.Sprintf("tb_balance WHERE amount = %d", harness.Price)))
	assert.EqualValues(t, orders, r.Int(t, "SELECT stock FROM tb_seckill_voucher"))
	audit := harness.Run(t, r.Settings, "audit")
	assert.Zero(t, audit.Exit, "%s%s", audit.Stdout, audit.Stderr)
}

// plantHalfPaid sells n units. Every second buyer has topped a balance up by the price, and paid with it.
func (s *sale) plantHalfPaid(n int) {
	r := s.rig
	r.PlantOrders(r.t, harness.Planting{ShopID: s.shop, VoucherID: s.voucher, Count: n, PerTime: n, Start: time.Now().Add(-time.Second)})
	r.Exec(r.t, "UPDATE tb_voucher_order SET status = 2, pay_type = 1, pay_time = create_time WHERE user_id % 2 = 0")
	const entry = "tb_balance_entry (shop_id, user_id, kind, amount, balance, order_id, actor_id, create_time) SELECT shop_id, user_id, "
	for _, rows := range []string{
		"tb_balance (shop_id, user_id, amount) SELECT shop_id, user_id, 0",
		entry + "'top_up', pay_value, pay_value, 0, 0, create_time",
		entry + "'pay', -pay_value, 0, id, user_id, create_time",
		`tb_order_event (shop_id, order_id, move, from_status, to_status, pay_type, amount, actor_id, create_time)
			SELECT shop_id, id, 'pay', 1, 2, 1, pay_value, user_id, create_time`,
	} {
		r.Exec(r.t, "INSERT INTO "+rows+" FROM tb_voucher_order WHERE status = 2")
	}
}
