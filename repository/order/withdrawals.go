package order

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Withdrawal returns the ending of a voucher that has been withdrawn, or nil.
func (r *Writer) Withdrawal(tx *sqldb.ShopTx, voucherID int64) (*model.Ending, error) {
	return sqldb.One[model.Ending](tx.ShopRows().Where("voucher_id = ?", voucherID), nil)
}

// InStretch lists the first orders of a stretch by ID. It takes those of any status, so that the limit bounds what SQL reads.
func (r *Orders) InStretch(ctx context.Context, s model.Stretch, limit int) ([]Brief, error) {
	return sqldb.All[Brief](r.db.Read(ctx).Table(r.db.WithIndex("tb_voucher_order", "ix_order_voucher")).Select(briefColumns).
		Where("shop_id = ? AND voucher_id = ? AND id > ?", s.ShopID, s.VoucherID, s.Past).Order("id").Limit(limit))
}
