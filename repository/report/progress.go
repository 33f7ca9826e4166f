package report

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// OrderIDRange returns the lowest and highest ID of a voucher's orders, or zeros.
func (r *Reports) OrderIDRange(ctx context.Context, shopID, voucherID int64) (first, last int64, err error) {
	edge := func(order string) (int64, error) {
		return readShop(ctx, r.db, shopID, func(shop shopReader) (id int64, err error) {
			err = shop.orders(model.OrderQuery{VoucherID: voucherID}).Select("id").Order(order).Limit(1).Scan(&id).Error
			return id, err
		})
	}
	if first, err = edge("id"); err != nil {
		return 0, 0, err
	}
	last, err = edge("id DESC")
	return first, last, err
}

// OrdersPerStep counts a voucher's orders in steps of time from the ID origin,
// reading their seconds from the IDs. It is keyed by each step's distance from origin.
func (r *Reports) OrdersPerStep(ctx context.Context, shopID, voucherID, origin int64, step time.Duration) (map[time.Duration]int64, error) {
	type count struct{ Step, N int64 }
	rows, err := readShop(ctx, r.db, shopID, func(shop shopReader) ([]count, error) {
		return sqldb.All[count](shop.orders(model.OrderQuery{VoucherID: voucherID}).
			Select("((id - ?) >> 32) - ((id - ?) >> 32) % ? AS step, COUNT(*) AS n", origin, origin, int64(step.Seconds())).
			Where("id >= ?", origin).Group("step"))
	})
	counts := make(map[time.Duration]int64, len(rows))
	for _, row := range rows {
		counts[time.Duration(row.Step)*time.Second] = row.N
	}
	return counts, err
}
