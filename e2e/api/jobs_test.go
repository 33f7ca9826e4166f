package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestFailedBackgroundJobIsCountedAndLoggedByName(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	assert.Zero(t, l.Metric(`voucherd_job_failures_total{name="expire_orders"}`))

	// An overdue order of a voucher that does not exist fails every sweep.
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: 1 << 40, Count: 1, PerTime: 1, Start: l.Clock.Now(), Due: l.Clock.Now()})
	require.Eventually(t, func() bool { return strings.Contains(l.Log.String(), "job=expire_orders") }, 10*time.Second, 50*time.Millisecond)
	assert.Positive(t, l.Metric(`voucherd_job_failures_total{name="expire_orders"}`))
	assert.Positive(t, l.Metric(`voucherd_job_seconds_count{name="expire_orders"}`))
	assert.Zero(t, l.Metric(`voucherd_job_failures_total{name="delete_tokens"}`))
}

func TestAStartDeletesExpiredTokensButNoKey(t *testing.T) {
	l := startLife(t)
	first := l.topUp(l.shop.Cashier, "k", 100).OK()
	l.after(3 * 365 * 24 * time.Hour)
	l.Exec(t, "UPDATE tb_user_token SET expire_time = ?", l.Clock.Now().Add(-time.Second))
	l.Exec(t, "UPDATE tb_user_token SET expire_time = ? WHERE user_id = ?", l.Clock.Now().Add(time.Hour), first.Int("cashier.id"))

	l.Restart()

	l.AwaitMetric(`voucherd_job_seconds_count{name="delete_tokens"}`, 1)
	assert.EqualValues(t, 1, l.rows("tb_user_token"))
	assert.Equal(t, string(first.Body), string(l.topUp(l.shop.Cashier, "k", 100).Body))
}
