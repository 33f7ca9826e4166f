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
