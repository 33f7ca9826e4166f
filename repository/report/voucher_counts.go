package report

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// maxRowsBeyondSummary is where the summary stops being of use for vouchers. A row beyond it costs several times
// as much as one in a voucher's own index, and during a sale most of the rows to be counted are beyond it.
const maxRowsBeyondSummary = 5 * spanRows

// OrderCounts counts the orders of each of the shop's vouchers by status. It is for a page of vouchers.
func (r *Reports) OrderCounts(ctx context.Context, shopID int64, voucherIDs []int64) (map[int64]model.OrderCounts, error) {
	counts := map[int64]model.OrderCounts{}
	if len(voucherIDs) == 0 {
		return counts, nil
	}
	moves, err := readShop(ctx, r.db, shopID, func(shop shopReader) ([]moveCount, error) { return shop.movesOfVouchers(voucherIDs) })
	for voucherID, byStatus := range (voucherCounts{}).apply(moves...) {
		var count model.OrderCounts
		for status, n := range byStatus {
			count.Add(status, n)
		}
		counts[voucherID] = count
	}
	return counts, err
}

// movesOfVouchers returns moves that add up to the present statuses of the vouchers' orders.
func (r shopReader) movesOfVouchers(ids []int64) ([]moveCount, error) {
	summed, asOf, err := r.summedVouchers(ids)
	if err != nil {
		return nil, err
	}
	if asOf.IsZero() {
		return countStatuses(r.ordersOfVouchers(ids))
	}
	tooMany, err := r.rowTime(asOf, maxRowsBeyondSummary)
	if err != nil {
		return nil, err
	}
	if !tooMany.IsZero() {
		return countStatuses(r.ordersOfVouchers(ids))
	}
	moved, err := countMoves(r.eventsWithOrders(asOf, model.Period{To: asOf}).Where("o.voucher_id IN ?", ids))
	if err != nil {
		return nil, err
	}
	newer, err := countStatuses(r.orders(model.OrderQuery{Period: model.Period{From: asOf}}).Where("voucher_id IN ?", ids))
	return slices.Concat(summed, moved, newer), err
}

// summedVouchers returns the vouchers' counts in the summary, as moves from no status, and where the summary ends.
func (r shopReader) summedVouchers(ids []int64) (moves []moveCount, asOf time.Time, err error) {
	last, err := r.withLastSpan(func() (err error) {
		moves, err = sqldb.All[moveCount](r.q.Table("tb_voucher_status").
			Where("shop_id = ? AND voucher_id IN ?", r.shopID, ids).Select("voucher_id, status AS to_status, orders AS n"))
		return err
	})
	return moves, last.EndTime, err
}

func (r shopReader) ordersOfVouchers(ids []int64) *gorm.DB {
	return r.q.Table(r.db.WithIndex("tb_voucher_order", "ix_order_voucher")).Where("shop_id = ? AND voucher_id IN ?", r.shopID, ids)
}

// countStatuses counts orders as moves from no status to their present one.
func countStatuses(orders *gorm.DB) ([]moveCount, error) {
	return sqldb.All[moveCount](orders.Select("voucher_id, status AS to_status, COUNT(*) AS n").Group("voucher_id, status"))
}
