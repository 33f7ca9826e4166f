package report

import (
	"fmt"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// moveCount counts like moves of a voucher's orders. Placing an order is a move from no status.
type moveCount struct {
	VoucherID            int64
	FromStatus, ToStatus model.OrderStatus
	N                    int64
	Placed               time.Time // when the orders were, if the query tells
}

// moveColumns are what like moves share, in a join of events and orders.
const moveColumns = "o.voucher_id, e.from_status, e.to_status"

// countMoves counts the events of a join.
func countMoves(join *gorm.DB) ([]moveCount, error) {
	return allPages(join.Select(moveColumns + ", COUNT(*) AS n").Group(moveColumns).Order(moveColumns))
}

// countPlacings counts orders as moves to Unpaid.
func countPlacings(orders *gorm.DB) ([]moveCount, error) {
	moves, err := allPages(orders.Select("voucher_id, COUNT(*) AS n").Group("voucher_id").Order("voucher_id"))
	for i := range moves {
		moves[i].ToStatus = model.Unpaid
	}
	return moves, err
}

// allPages reads a sorted result that may be too long for Vitess. It seldom has a second page.
func allPages(q *gorm.DB) (moves []moveCount, err error) {
	for q = q.Session(&gorm.Session{}); ; {
		more, err := sqldb.All[moveCount](q.Offset(len(moves)).Limit(readRows))
		if moves = append(moves, more...); err != nil || len(more) < readRows {
			return moves, err
		}
	}
}

// statusCounts counts orders by status. It holds no zero, so that equal counts are equal maps.
type statusCounts map[model.OrderStatus]int64

func (c statusCounts) add(status model.OrderStatus, n int64) {
	if c[status] += n; c[status] == 0 || status == 0 {
		delete(c, status)
	}
}

func (c statusCounts) apply(moves ...moveCount) statusCounts {
	for _, m := range moves {
		c.add(m.FromStatus, -m.N)
		c.add(m.ToStatus, m.N)
	}
	return c
}

// voucherCounts is statusCounts for each voucher.
type voucherCounts map[int64]statusCounts

func (c voucherCounts) apply(moves ...moveCount) voucherCounts {
	for _, m := range moves {
		if c[m.VoucherID] == nil {
			c[m.VoucherID] = statusCounts{}
		}
		c[m.VoucherID].apply(m)
	}
	return c
}

// statusChanges is what a new span adds to tb_span_status and tb_voucher_status.
type statusChanges struct {
	spans    []spanStatus
	vouchers []voucherStatus
}

func (c *statusChanges) addSpan(shopID int64, start time.Time, moves []moveCount) {
	for status, n := range (statusCounts{}).apply(moves...) {
		c.spans = append(c.spans, spanStatus{shopID, status, start, n})
	}
}

// statusChanges counts the orders of a new span, and its moves of earlier orders.
// It goes by events and not by the orders' present status, so that it reads nothing that can still change.
func (r shopReader) statusChanges(period model.Period) (changes statusChanges, err error) {
	own, err := r.movesOfOrders(period, period.To)
	if err != nil {
		return changes, err
	}
	earlier, err := allPages(r.eventsWithOrders(period.From, model.Period{To: period.From}).Where("e.create_time < ?", period.To).
		Select("o.create_time AS placed, " + moveColumns + ", COUNT(*) AS n").
		Group("o.create_time, " + moveColumns).Order("o.create_time DESC, " + moveColumns))
	if err != nil {
		return changes, err
	}
	for voucherID, counts := range (voucherCounts{}).apply(slices.Concat(own, earlier)...) {
		for status, n := range counts {
			changes.vouchers = append(changes.vouchers, voucherStatus{r.shopID, voucherID, status, n})
		}
	}
	changes.addSpan(r.shopID, period.From, own)
	err = r.splitBySpan(earlier, func(start time.Time, moves []moveCount) { changes.addSpan(r.shopID, start, moves) })
	return changes, err
}

// movesOfOrders returns all that happened before until to the orders that were placed in the period.
func (r shopReader) movesOfOrders(placed model.Period, until time.Time) ([]moveCount, error) {
	placings, err := countPlacings(r.orders(model.OrderQuery{Period: placed}))
	if err != nil {
		return nil, err
	}
	moves, err := countMoves(r.ordersWithEvents(placed, "ix_order_time", until))
	return append(placings, moves...), err
}

// splitBySpan groups moves by the span in which their orders were placed. The newest order's must come first.
func (r shopReader) splitBySpan(moves []moveCount, each func(start time.Time, moves []moveCount)) error {
	const startsAtOnce = 200 // most moves are of recent orders
	for len(moves) > 0 {
		starts, err := sqldb.Column[time.Time](r.spans().Where("start_time <= ?", moves[0].Placed).Order("start_time DESC").Limit(startsAtOnce), "start_time")
		if err != nil {
			return err
		}
		if len(starts) == 0 {
			return fmt.Errorf("the summary lacks an order of %s", moves[0].Placed)
		}
		for _, start := range starts {
			n := 0
			for n < len(moves) && !moves[n].Placed.Before(start) {
				n++
			}
			each(start, moves[:n])
			moves = moves[n:]
		}
	}
	return nil
}
