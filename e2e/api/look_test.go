package api_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/sqldb"
)

func TestLooksTogetherShowWhatEachShowsAlone(t *testing.T) {
	s := Start(t)
	type look struct {
		reader *Client
		order  string
	}
	var looks []look
	stranger := s.User()
	for range 3 {
		shop := s.NewShop()
		sale := shop.Sale(9)
		for i, buyer := range s.Users(3) {
			order := buyer.Buy(sale).OK().Text("")
			switch i {
			case 1:
				s.Notify(M{"type": "paid", "orderId": order, "payType": 2, "transactionId": order, "amount": Price}).OK()
			case 2:
				shop.Owner.Post(nil, "/voucher-order/%s/cancel", order).OK()
			}
			looks = append(looks, look{buyer, order}, look{buyer, order}, look{shop.Owner, order}, look{stranger, order}, look{buyer, "1"})
		}
	}
	open := func(i int) *Reply { return looks[i].reader.Get("/voucher-order/%s", looks[i].order) }

	together := Together(len(looks), open)

	assert.Equal(t, map[string]int{"ok": 27, "not_found": 18}, Tally(together))
	for i, reply := range together {
		assert.Equal(t, open(i).Data, reply.Data)
	}
	assert.EqualValues(t, 6, s.Int(t, "SELECT COUNT(*) FROM tb_redeem_code"))
}

func TestALaterLookDoesNotWaitForANewCode(t *testing.T) {
	s := Start(t)
	shop, early, late := s.NewShop(), s.User(), s.User()
	sale := shop.Sale(2)
	seen, unseen := early.Buy(sale).OK().Text(""), late.Buy(sale).OK().Text("")
	code := early.Get("/voucher-order/%s", seen).OK().Text("redeemCode")
	unseenID, err := strconv.ParseInt(unseen, 10, 64)
	require.NoError(t, err)
	// As another instance would, that is slow to commit.
	tx, err := s.SQL.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	defer func() { _ = tx.Rollback() }()
	_, err = tx.Exec("INSERT INTO tb_redeem_code (order_id, shop_id, code) VALUES (?, ?, '123456789012')", unseenID, shop.ID)
	require.NoError(t, err)
	first := make(chan *Reply, 1)
	go func() { first <- late.Get("/voucher-order/%s", unseen) }()
	s.AwaitMetric(`voucherd_batch_size_sum{stage="look"}`, 2)

	assert.Equal(t, code, early.Get("/voucher-order/%s", seen).OK().Text("redeemCode"))

	require.NoError(t, tx.Commit())
	assert.Equal(t, "123456789012", (<-first).OK().Text("redeemCode"))
}

func TestLongHistoriesInOneBatchDoNotCutEachOtherShort(t *testing.T) {
	s := Start(t)
	s.SkipAudit = true
	shop := s.NewShop()
	// The first page ends among order 3's events, and the second past the 1,000 that are kept of order 4's.
	counts := map[model.OrderID]int{1: 1, 2: 4000, 3: 200, 4: 4000, 5: 2}
	for order, count := range counts {
		var rows []string
		for i := range count {
			rows = append(rows, fmt.Sprintf("(%d,%d,'redeem',2,3,1,%d,0,'2026-01-01 00:00:00')", shop.ID, order, i))
		}
		s.Exec(t, "INSERT INTO tb_order_event (shop_id, order_id, move, from_status, to_status, pay_type, amount, actor_id, create_time) VALUES "+
			strings.Join(rows, ","))
	}

	events, err := orderrepo.NewOrders(openStore(t, s.Config)).Events(t.Context(), []model.OrderID{5, 4, 3, 2, 1, 4, 6})

	require.NoError(t, err)
	require.Len(t, events, len(counts))
	for order, count := range counts {
		kept := min(count, 1000)
		require.Len(t, events[order], kept)
		assert.EqualValues(t, count-kept, events[order][0].Amount)
		assert.EqualValues(t, count-1, events[order][kept-1].Amount)
	}
}

func openStore(t *testing.T, cfg config.Config) (db *sqldb.DB) {
	t.Helper()
	var err error
	if cfg.Database.Embedded() {
		db, err = sqldb.OpenSQLite(t.Context(), filepath.Join(cfg.DataDir, app.SQLiteFile))
	} else {
		db, err = sqldb.OpenMySQL(t.Context(), cfg.Database.DSN, cfg.Database.MaxConns)
	}
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}
