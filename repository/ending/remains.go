package ending

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Remains counts what a voucher or a whole shop has left. It is a report, since it goes through an index of all their orders.
func (r *Endings) Remains(ctx context.Context, shopID, voucherID int64) (model.Remains, error) {
	return sqldb.InReport(ctx, r.db, shopID, func(q *gorm.DB) (left model.Remains, err error) {
		rowsOf := func(table string) *gorm.DB {
			if voucherID == model.WholeShop {
				return q.Table(table).Where("shop_id = ?", shopID)
			}
			return q.Table(table).Where("shop_id = ? AND voucher_id = ?", shopID, voucherID)
		}
		// Vouchers come before orders. The other way round, one that was bought and then withdrawn in between would pass for done.
		if voucherID == model.WholeShop {
			if left.Vouchers, left.Balances, err = vouchersAndBalances(rowsOf); err != nil {
				return left, err
			}
		}
		if left.Waiting, err = waiting(q, shopID, voucherID); err != nil {
			return left, err
		}
		err = sumOrders(rowsOf(r.db.WithIndex("tb_voucher_order", "ix_order_voucher")), &left)
		return left, err
	})
}

func vouchersAndBalances(rowsOf func(table string) *gorm.DB) (*int64, *model.Sum, error) {
	var vouchers int64
	var held model.Sum
	err := rowsOf("tb_voucher").Where("status <> ?", model.VoucherWithdrawn).Count(&vouchers).Error
	if err == nil {
		err = rowsOf("tb_balance").Where("amount > 0").Select("COUNT(*) AS count, COALESCE(SUM(amount), 0) AS amount").Scan(&held).Error
	}
	return &vouchers, &held, err
}

// waiting goes by way of the vouchers, since the stock rows have no index by shop.
func waiting(q *gorm.DB, shopID, voucherID int64) (buyers int64, err error) {
	q = q.Table("tb_voucher v").Joins("JOIN tb_seckill_voucher s ON s.voucher_id = v.id AND s.shop_id = v.shop_id").Where("v.shop_id = ?", shopID)
	if voucherID != model.WholeShop {
		q = q.Where("v.id = ?", voucherID)
	}
	err = q.Select("COALESCE(SUM(s.waiting), 0)").Scan(&buyers).Error
	return buyers, err
}

func sumOrders(orders *gorm.DB, left *model.Remains) error {
	var status model.OrderStatus
	var sum model.Sum
	sums := map[model.OrderStatus]*model.Sum{model.Unpaid: &left.Unpaid, model.Paid: &left.Unused, model.Refunding: &left.Refunding}
	q := orders.Where("status IN (?, ?, ?)", model.Unpaid, model.Paid, model.Refunding).Select("status, COUNT(*), SUM(pay_value)").Group("status")
	return sqldb.EachRow(q, []any{&status, &sum.Count, &sum.Amount}, func() { *sums[status] = sum })
}
