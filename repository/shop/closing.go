package shop

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// stillOpen is a condition that asks an index of the closed shops, so that a list by distance need not read whole rows.
func (r *Shops) stillOpen() string {
	return "id NOT IN (SELECT closed.id FROM " + r.db.WithIndex("tb_shop closed", "ix_shop_closed") + " WHERE closed.close_time IS NOT NULL)"
}

// ShopHasClosed asks the shop's own shard, which knows before the shop's row does.
func (r *Vouchers) ShopHasClosed(tx *sqldb.ShopTx) (bool, error) {
	return sqldb.Exists(tx.ShopRows().Model(&model.Ending{}).Where("voucher_id = ?", model.WholeShop))
}

// NotWithdrawn lists the first vouchers of a stretch that are not withdrawn. The newest come first, being the likeliest to be on sale.
func (r *Vouchers) NotWithdrawn(ctx context.Context, s model.Stretch, limit int) ([]int64, error) {
	q := r.db.Read(ctx).Table(r.db.WithIndex("tb_voucher", "ix_voucher_shop")).Where("shop_id = ? AND status <> ?", s.ShopID, model.VoucherWithdrawn)
	if s.Past != 0 {
		q = q.Where("id < ?", s.Past)
	}
	return sqldb.Column[int64](q.Order("id DESC").Limit(limit), "id")
}
