package sale

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Unserved returns the next sales, by ID, in whose lines the buyer has an entry that won nothing.
func (r *Lines) Unserved(ctx context.Context, userID, afterID int64) ([]int64, error) {
	return sqldb.Column[int64](r.db.Read(ctx).Table(r.db.WithIndex("tb_line_entry", "ix_line_entry_user")).
		Where("user_id = ? AND order_id = 0 AND voucher_id > ?", userID, afterID).Order("voucher_id").Limit(model.MaxPageSize), "voucher_id")
}
