package shop

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// VoucherOrder is an order in which to list vouchers.
type VoucherOrder struct {
	sql  string
	args []any
}

// NewestVouchersFirst is the order of publishing, reversed.
func NewestVouchersFirst() VoucherOrder { return VoucherOrder{sql: "v.id DESC"} }

// RunningVouchersFirst lists running sales, ordinary vouchers, coming sales (the next one first),
// paused vouchers, and last those that have ended.
func RunningVouchersFirst(now time.Time) VoucherOrder {
	return VoucherOrder{
		sql: `CASE WHEN v.use_by <= ? OR s.end_time <= ? THEN 5 WHEN v.status <> ? THEN 4 WHEN s.begin_time > ? THEN 3
			WHEN v.type = ? THEN 2 ELSE 1 END, CASE WHEN s.begin_time > ? THEN s.begin_time END, v.id DESC`,
		args: []any{now, now, model.VoucherListed, now, model.VoucherOrdinary, now},
	}
}

// Listed returns the first of a shop's vouchers that are not paused.
func (r *Vouchers) Listed(ctx context.Context, shopID int64, order VoucherOrder, limit int) ([]model.Voucher, error) {
	args := append([]any{shopID, model.VoucherListed}, order.args...)
	return sqldb.All[model.Voucher](r.db.Read(ctx).Raw(selectVouchers+" AND v.status = ? ORDER BY "+order.sql+" LIMIT ?", append(args, limit)...))
}

// Page returns a page of all a shop's vouchers.
func (r *Vouchers) Page(ctx context.Context, shopID int64, order VoucherOrder, page model.Page) (list model.List[model.Voucher], err error) {
	if err := r.db.Read(ctx).Model(&model.Voucher{}).Where("shop_id = ?", shopID).Count(&list.Total).Error; err != nil {
		return list, err
	}
	args := append([]any{shopID}, order.args...)
	list.Items, err = sqldb.All[model.Voucher](r.db.Read(ctx).Raw(selectVouchers+" ORDER BY "+order.sql+" LIMIT ? OFFSET ?",
		append(args, page.Size, page.Offset())...))
	return list, err
}
