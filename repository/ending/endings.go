// Package ending stores which vouchers were withdrawn and which shops were closed, and counts what they have left.
package ending

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Endings has a row for each withdrawn voucher and each closed shop, in the shop's shard.
type Endings struct{ db *sqldb.DB }

func NewEndings(db *sqldb.DB) *Endings { return &Endings{db} }

// InShop runs fn in a transaction on one shop's rows. See sqldb.DB.InShop.
func (r *Endings) InShop(ctx context.Context, shopID int64, fn func(*sqldb.ShopTx) error) error {
	return r.db.InShop(ctx, shopID, fn)
}

// Find returns a voucher's or a shop's ending, or nil.
func (r *Endings) Find(ctx context.Context, shopID, voucherID int64) (*model.Ending, error) {
	return find(r.db.Read(ctx), shopID, voucherID)
}

func find(q *gorm.DB, shopID, voucherID int64) (*model.Ending, error) {
	return sqldb.One[model.Ending](q.Where("shop_id = ? AND voucher_id = ?", shopID, voucherID), nil)
}

// Add stores an ending, unless there is one, and reports whether it did.
func (r *Endings) Add(tx *sqldb.ShopTx, e model.Ending) (bool, error) {
	if first, err := find(tx.Query(), e.ShopID, e.VoucherID); err != nil || first != nil {
		return false, err
	}
	return true, sqldb.RetryIfDuplicate(tx.Query().Create(&e).Error)
}
