package order

import (
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Holds reports whether a buyer holds a unit of a flash sale. The answer stands while the stock row is locked.
func (r *Writer) Holds(tx *sqldb.ShopTx, voucherID, userID int64) (bool, error) {
	return sqldb.Exists(tx.ShopRows().Table(r.db.WithIndex("tb_voucher_order", "uk_order_live")).
		Where("user_id = ? AND voucher_id = ? AND live IS NOT NULL", userID, voucherID))
}
