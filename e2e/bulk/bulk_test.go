// Package bulk_test checks the sweep and the export on many rows. It needs real servers.
package bulk_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestMain(m *testing.M) { Main(m) }

const backlog = 100_000

// The steps share one set of rows, which takes seconds to insert.
func TestHundredThousandOrders(t *testing.T) {
	NeedStack(t)
	s := Start(t)
	s.Clock.Set(time.Now())
	shop, buyers := s.NewShop(), s.Users(500)
	sale := shop.Sale(backlog + len(buyers))
	s.PlantOrders(t, Planting{ShopID: shop.ID, VoucherID: sale, Count: backlog, PerTime: backlog / 2,
		Start: s.Clock.Now().Add(-time.Hour), Due: s.Clock.Now().Add(time.Minute)})
	defer func() { // far quicker than the next test's DELETE
		s.SkipAudit = true
		s.Exec(t, "TRUNCATE TABLE tb_voucher_order")
		s.Exec(t, "TRUNCATE TABLE tb_order_event")
	}()

	checkIdleSweep(t, s)
	checkExport(t, s, shop, "from=2022-01-01")
	checkExport(t, s, shop, fmt.Sprint("voucherId=", sale))
	checkSweepBesideSale(t, s, sale, buyers)
}

// rowsRead counts the rows that the database reads while work runs. A query
// that misses its index reads the table once for each page or batch.
func rowsRead(t *testing.T, s *Server, work func()) int64 {
	t.Helper()
	total := func() (sum int64) {
		rows, err := s.SQL.QueryContext(t.Context(), "SHOW GLOBAL STATUS LIKE 'Handler_read%'")
		require.NoError(t, err)
		defer func() { _ = rows.Close() }()
		for rows.Next() {
			var name string
			var n int64
			require.NoError(t, rows.Scan(&name, &n))
			sum += n
		}
		require.NoError(t, rows.Err())
		return sum
	}
	before := total()
	work()
	read := total() - before
	t.Logf("%d rows read", read)
	return read
}

func checkIdleSweep(t *testing.T, s *Server) {
	read := rowsRead(t, s, func() { require.NoError(t, s.App.Sweeper.Sweep(t.Context())) })
	assert.Less(t, read, int64(backlog/50), "a sweep with nothing due")
}

func checkExport(t *testing.T, s *Server, shop *Shop, query string) {
	read := rowsRead(t, s, func() {
		sheet := shop.Owner.Get("/shop/%d/orders?format=csv&%s", shop.ID, query).Body
		assert.Equal(t, 1+backlog, bytes.Count(sheet, []byte("\r\n")), query)
	})
	assert.Greater(t, read, int64(backlog), "the counters see the export")
	assert.Less(t, read, int64(3*backlog), "an export by %s reads each order and its buyer once", query)
}

func checkSweepBesideSale(t *testing.T, s *Server, sale int64, buyers []*Client) {
	expired := func() int { return int(s.Metric(`voucherd_order_moves_total{move="expire"}`)) }
	var wins, busy int
	tenths := map[int]bool{} // of the backlog, in which someone won
	read := rowsRead(t, s, func() {
		s.Clock.Advance(time.Minute)
		start := time.Now()
		// A buyer comes for each further share of the backlog, so the pace is the sweep's own.
		for done := 0; done < backlog; done = expired() {
			require.Less(t, time.Since(start), 3*time.Minute, "the sweep stopped at %d", done)
			if done <= wins*backlog/len(buyers) {
				time.Sleep(10 * time.Millisecond)
				continue
			}
			switch reply := buyers[wins].Buy(sale); reply.Code {
			case "busy", "order_pending":
				busy++
			case "", "already_ordered":
				wins++
				tenths[min(expired()*10/backlog, 9)] = true
			default:
				require.Fail(t, "a buyer was refused", "%s", reply)
			}
		}
		t.Logf("cleared in %v, beside %d wins and %d busy answers", time.Since(start), wins, busy)
	})

	assert.Len(t, tenths, 10, "buyers win all through the sweep")
	assert.LessOrEqual(t, busy, wins/20)
	assert.Less(t, read, int64(10*backlog), "the sweep reads each order a few times")
	assert.EqualValues(t, backlog, s.Int(t, "SELECT COUNT(*) FROM tb_order_event"))
	assert.EqualValues(t, backlog, s.Int(t, "SELECT COUNT(*) FROM tb_voucher_order WHERE status = 4"))
	assert.EqualValues(t, backlog+len(buyers), s.Stock(sale)+s.Orders(sale)-backlog, "each unit went back once")
}
