package sharding_test

import (
	"database/sql"
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

var shards = []string{"-80", "80-"}

func startSharded(t *testing.T, tweaks ...func(*config.Config)) *Server {
	if Stack() != "vitess" {
		Skip(t, "Vitess: export $(.ci/stack vitess)")
	}
	return Start(t, tweaks...)
}

// onShard connects to one shard, past the router.
func onShard(t *testing.T, s *Server, shard string) *sql.DB {
	cfg := s.Config
	cfg.Database.DSN += "shops:" + shard
	return OpenSQL(t, cfg)
}

// shopOnEachShard creates shops until it has one on each shard, each with a sale.
func shopOnEachShard(t *testing.T, s *Server, terms M) (shops [2]*Shop, sales [2]int64) {
	first := onShard(t, s, shards[0])
	for tries := 0; shops[0] == nil || shops[1] == nil; tries++ {
		require.Less(t, tries, 40, "all shops land on one shard")
		shop := s.NewShop()
		sale := shop.Sale(100, terms)
		i := 1 - len(Column[int](t, first, "SELECT 1 FROM tb_voucher WHERE id = ?", sale))
		shops[i], sales[i] = shop, sale
	}
	return shops, sales
}

func TestOrdersLieOnBothShardsAndNoIDRepeats(t *testing.T) {
	s := startSharded(t)
	shops, sales := shopOnEachShard(t, s, M{})
	buyers := s.Users(40)

	replies := Together(80, func(i int) *Reply { return buyers[i/2].Buy(sales[i%2]) })
	require.Equal(t, map[string]int{"ok": 80}, Tally(replies))
	for i, shop := range shops {
		shop.TopUp(buyers[0], Price)
		buyers[0].Post(nil, "/voucher-order/%s/pay", replies[i].Data).OK()
		s.Notify(M{"type": "paid", "orderId": replies[2+i].Data, "transactionId": "T", "amount": Price, "payType": 2}).OK()
	}

	for table, each := range map[string]int{"tb_voucher_order": 40, "tb_order_event": 2, "tb_balance_entry": 2, "tb_payment": 1} {
		var ids []int64
		for _, shard := range shards {
			held := Column[int64](t, onShard(t, s, shard), "SELECT id FROM "+table)
			assert.Len(t, held, each, "%s on %s", table, shard)
			ids = append(ids, held...)
		}
		assert.Len(t, slices.Compact(slices.Sorted(slices.Values(ids))), 2*each, table)
	}
	mine := buyers[5].Get("/voucher-order/of/me").OK()
	assert.ElementsMatch(t, []any{replies[10].Data, replies[11].Data}, mine.Each("", "id"))
	assert.Equal(t, 2, mine.Total)
	var counted float64
	for _, orders := range s.Admin().Get("/stats/daily").OK().Each("", "orders") {
		counted += orders.(float64)
	}
	assert.EqualValues(t, 80, counted)
}

func TestBranchOnAnotherShardRedeemsInItsHeadsBooks(t *testing.T) {
	s := startSharded(t)
	shops, sales := shopOnEachShard(t, s, M{"allBranches": true, "payValue": 0})
	head, branch, buyer := shops[0], shops[1], s.User()
	s.Admin().Do(http.MethodPut, M{"id": branch.ID, "headId": head.ID}, "/shop").OK()
	cashier := branch.Cashier.With("Idempotency-Key", "k")
	both := []any{float64(sales[0]), float64(sales[1])}
	assert.Subset(t, buyer.Get("/voucher/list/%d", branch.ID).Each("", "id"), both)
	assert.Subset(t, buyer.Get("/voucher/deals?size=100").Each("", "id"), both)
	id := buyer.Buy(sales[0]).OK().Text("")
	buyer.Buy(sales[1]).OK()
	assert.Equal(t, 2, cashier.Post(M{"phone": buyer.Phone}, "/shop/%d/redeem/preview", branch.ID).Len(""))

	cashier.Post(M{"code": buyer.Get("/voucher-order/%s", id).Text("redeemCode")}, "/shop/%d/redeem", branch.ID).OK()

	assert.Equal(t, []int64{branch.ID}, Column[int64](t, onShard(t, s, shards[0]), "SELECT branch_id FROM tb_order_event WHERE move = 'redeem'"))
	assert.True(t, cashier.Post(M{"action": "redeem", "shopId": branch.ID}, "/attempts/close").Bool("done"))
	var atBranches []any
	for _, split := range head.Owner.Get("/shop/%d/statement", head.ID).Each("", "redeemedAt") {
		atBranches = append(atBranches, split.([]any)[1:]...)
	}
	assert.Equal(t, []any{M{"shopId": float64(branch.ID), "shopName": "Test shop", "count": 1.0, "amount": 0.0}}, atBranches)
}

func TestTransactionThatStraysFails(t *testing.T) {
	s := startSharded(t)
	shops, _ := shopOnEachShard(t, s, M{})
	const touch = "UPDATE tb_voucher SET title = 'x' WHERE shop_id = %d"
	for _, stray := range []string{fmt.Sprintf(touch, shops[1].ID), "UPDATE tb_shop SET name = 'x'"} {
		tx, err := s.SQL.Begin()
		require.NoError(t, err)
		_, err = tx.Exec(fmt.Sprintf(touch, shops[0].ID))
		require.NoError(t, err)
		_, err = tx.Exec(stray)
		assert.ErrorContains(t, err, "multi-db transaction attempted")
		_ = tx.Rollback()
	}
}

func TestSweepAndAuditReachEveryShard(t *testing.T) {
	s := startSharded(t)
	shops, sales := shopOnEachShard(t, s, M{"payWithin": 60})
	buyers := s.Users(10)
	require.Equal(t, map[string]int{"ok": 20}, Tally(Together(20, func(i int) *Reply { return buyers[i/2].Buy(sales[i%2]) })))

	s.Clock.Advance(time.Minute)

	require.Eventually(t, func() bool { return s.Stock(sales[0])+s.Stock(sales[1]) == 200 }, 30*time.Second, 50*time.Millisecond)
	assert.EqualValues(t, 20, s.Int(t, "SELECT COUNT(*) FROM tb_voucher_order WHERE status = 4"))

	s.SkipAudit = true
	var want []string
	for i, shop := range shops {
		s.Exec(t, "UPDATE tb_seckill_voucher SET stock = 99 WHERE shop_id = ?", shop.ID)
		want = append(want, fmt.Sprintf("shop %d: the stock and live orders of voucher %d do not add up to what was put on sale", shop.ID, sales[i]))
	}
	findings, err := app.Audit(t.Context(), s.Config)
	require.NoError(t, err)
	assert.ElementsMatch(t, want, findings)
}

func TestExportPassesVitesssRowLimitOnEachShard(t *testing.T) {
	s := startSharded(t)
	shops, _ := shopOnEachShard(t, s, M{})
	const rows, perInsert = 10_500, 500
	buyer := s.User().Get("/user/me").Int("id")
	for n, shop := range shops {
		voucher := shop.Ordinary()
		for first := 0; first < rows; first += perInsert {
			values := make([]string, perInsert)
			for i := range values {
				values[i] = fmt.Sprintf("(%d, %d, %d, %d, 't', 1, 1, 1, '2026-01-01', '2026-01-01')", 1+n*rows+first+i, shop.ID, buyer, voucher)
			}
			s.Exec(t, `INSERT INTO tb_voucher_order (id, shop_id, user_id, voucher_id, title, pay_value, actual_value, status, create_time, update_time)
				VALUES `+strings.Join(values, ","))
		}

		records, err := csv.NewReader(strings.NewReader(string(shop.Owner.Get("/shop/%d/orders?format=csv", shop.ID).Body))).ReadAll()

		require.NoError(t, err)
		require.Len(t, records, 1+rows)
		for i, record := range records[1:] {
			require.Equal(t, fmt.Sprintf(`="%d"`, 1+n*rows+i), record[0])
		}
	}
}
