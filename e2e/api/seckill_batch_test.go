package api_test

import (
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// largeBatch is the fewest orders that go through JSON_TABLE.
const largeBatch = 16

// A large batch is written by another statement than a small one.
func TestCrowdsOrdersHaveTheSameTermsAsALoneBuyers(t *testing.T) {
	var tape Tape
	s := Start(t, tape.Attach)
	s.Clock.Set(time.Now())
	const crowd = 200
	sale := s.NewShop().Sale(crowd+1, M{"title": `券 '?' "\'); ROLLBACK; -- 🎉`, "payWithin": 600, "useBy": time.Now().AddDate(0, 2, 0)})
	lone, buyers := s.User(), s.Users(crowd)
	terms := func(buyer *Client, won *Reply) any {
		order := buyer.Get("/voucher-order/%s", won.OK().Text("")).OK().Data.(map[string]any)
		for _, own := range []string{"id", "userId", "redeemCode", "events"} {
			delete(order, own)
		}
		return order
	}
	want := terms(lone, lone.Buy(sale))

	for i, won := range buyInTwoBatches(t, s, sale, buyers) {
		require.Equal(t, want, terms(buyers[i], won))
	}
	assert.EqualValues(t, crowd+1, s.Int(t, "SELECT COUNT(*) FROM tb_voucher_order WHERE live = 1 AND due_time = pay_by"))
	assert.Greater(t, s.Metric(`voucherd_batch_size_count{stage="commit"}`), s.Metric(`voucherd_batch_size_bucket{stage="commit",le="16"}`),
		"no batch was large")
	if Stack() != "" { // SQLite has no JSON_TABLE, so its rows show that it got VALUES
		checkInserts(t, tape.Take(), crowd+1)
	}
}

// buyInTwoBatches holds the stock row until all the buyers have passed the gate.
// The first batch waits for the row, and everyone else gathers in the next.
func buyInTwoBatches(t *testing.T, s *Server, sale int64, buyers []*Client) []*Reply {
	t.Helper()
	const gated = `voucherd_batch_size_sum{stage="gate"}`
	before := s.Metric(gated)
	shop := s.Int(t, "SELECT shop_id FROM tb_voucher WHERE id = ?", sale)
	tx, err := s.SQL.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	var buying sync.WaitGroup
	defer buying.Wait()
	defer func() { assert.NoError(t, tx.Rollback()) }()
	_, err = tx.Exec("UPDATE tb_seckill_voucher SET stock = stock WHERE shop_id = ? AND voucher_id = ?", shop, sale)
	require.NoError(t, err)
	replies := make([]*Reply, len(buyers))
	for i, buyer := range buyers {
		buying.Go(func() { replies[i] = buyer.Buy(sale) })
	}
	s.AwaitMetric(gated, before+float64(len(buyers)))
	return replies // filled once the deferred calls have freed the row and waited
}

// checkInserts wants JSON_TABLE for exactly the large batches, and never on Vitess, which must see each row.
func checkInserts(t *testing.T, queries []string, orders int) {
	t.Helper()
	orderID, sent := regexp.MustCompile(`\d{18,}`), 0
	for _, query := range queries {
		if _, insert, ok := strings.Cut(query, "INSERT INTO tb_voucher_order "); ok {
			rows := len(orderID.FindAllString(insert, -1))
			assert.Equal(t, rows >= largeBatch && Stack() != "vitess", strings.Contains(insert, " JSON_TABLE("), "JSON_TABLE for %d orders", rows)
			sent += rows
		}
	}
	assert.Equal(t, orders, sent, "orders on the tape")
}
