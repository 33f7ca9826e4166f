package message

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Forget deletes all of a buyer's reminders.
func (r *Reminders) Forget(ctx context.Context, userID int64) error {
	for {
		sales, err := sqldb.All[model.SaleKey](r.db.Read(ctx).Raw("SELECT shop_id, voucher_id FROM tb_reminder WHERE user_id = ? LIMIT ?", userID, salesPerRead))
		if err != nil || len(sales) == 0 {
			return err
		}
		for _, sale := range sales {
			if err := r.db.Write(ctx).Exec("DELETE FROM tb_reminder WHERE "+ofSale+" AND user_id = ?", sale.ShopID, sale.VoucherID, userID).Error; err != nil {
				return err
			}
		}
	}
}
