package shop

import (
	"context"
	"slices"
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
// paused vouchers, and last those that have ended or are withdrawn.
func RunningVouchersFirst(now time.Time) VoucherOrder {
	return VoucherOrder{
		sql: `CASE WHEN v.use_by <= ? OR s.end_time <= ? OR v.status = ? THEN 5 WHEN v.status <> ? THEN 4 WHEN s.begin_time > ? THEN 3
			WHEN v.type = ? THEN 2 ELSE 1 END, CASE WHEN s.begin_time > ? THEN s.begin_time END, v.id DESC`,
		args: []any{now, now, model.VoucherWithdrawn, model.VoucherListed, now, model.VoucherOrdinary, now},
	}
}

// Listed returns the first of a shop's vouchers that are neither paused nor withdrawn.
func (r *Vouchers) Listed(ctx context.Context, shopID int64, order VoucherOrder, limit int) ([]model.Voucher, error) {
	args := append([]any{shopID, model.VoucherListed}, order.args...)
	return listVouchers(r.db.Read(ctx), shopVouchers+" AND v.status = ? ORDER BY "+order.sql+" LIMIT ?", append(args, limit)...)
}

// Page returns a page of all a shop's vouchers, or unless seriesID is 0 of one series.
func (r *Vouchers) Page(ctx context.Context, shopID, seriesID int64, order VoucherOrder, page model.Page) (list model.List[model.Voucher], err error) {
	where, args := "v.shop_id = ?", []any{shopID}
	if seriesID != 0 {
		where, args = where+" AND v.series_id = ?", append(args, seriesID)
	}
	if err := r.db.Read(ctx).Table("tb_voucher v").Where(where, args...).Count(&list.Total).Error; err != nil {
		return list, err
	}
	list.Items, err = listVouchers(r.db.Read(ctx), allVouchers+" WHERE "+where+" ORDER BY "+order.sql+" LIMIT ? OFFSET ?",
		slices.Concat(args, order.args, []any{page.Size, page.Offset()})...)
	return list, err
}

// SeriesFrom returns the IDs of a sale and of the later ones of its series, in order. A voucher of no series gives none.
func (r *Vouchers) SeriesFrom(ctx context.Context, shopID, id int64) ([]int64, error) {
	v, err := r.AtShop(ctx, shopID, id)
	if err != nil || v.SeriesID == 0 {
		return nil, err
	}
	return sqldb.Column[int64](r.db.Read(ctx).Table("tb_voucher").Where("shop_id = ? AND id >= ? AND series_id = ?", shopID, id, v.SeriesID).Order("id"), "id")
}

// Deals returns the first listed sales of all shops: those that are running, by when they close but with the sold-out last; and those to come, by when they open.
func (r *Vouchers) Deals(ctx context.Context, now time.Time, limit int) (running, coming []model.Voucher, err error) {
	read := func(index, opens, order string) ([]model.Voucher, error) {
		return listVouchers(r.db.Read(ctx), selectVouchers+r.db.JoinInOrder(r.db.WithIndex("tb_seckill_voucher s", index), "tb_voucher v")+withStock+
			" WHERE s.end_time > ? AND (v.use_by IS NULL OR v.use_by > ?) AND v.status = ? AND s.begin_time "+opens+" ? ORDER BY "+order+", s.voucher_id LIMIT ?",
			now, now, model.VoucherListed, now, limit)
	}
	// The coming sales are the many, since a series has up to 30. Neither query reads their rows beyond the limit.
	running, err = read("ix_sale_end", "<=", "CASE WHEN s.stock > 0 THEN 0 ELSE 1 END, CASE WHEN v.use_by < s.end_time THEN v.use_by ELSE s.end_time END")
	if err == nil {
		coming, err = read("ix_sale_begin", ">", "s.begin_time")
	}
	return running, coming, err
}
