package shop

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Categories is the types of shops.
type Categories struct{ db *sqldb.DB }

func NewCategories(db *sqldb.DB) *Categories { return &Categories{db} }

// List returns them in their display order.
func (r *Categories) List(ctx context.Context) ([]model.ShopType, error) {
	return sqldb.All[model.ShopType](r.db.Read(ctx).Order("sort, id"))
}

// Change locks the categories, and runs change on them.
func (r *Categories) Change(ctx context.Context, change func(sqldb.GlobalTx, []model.ShopType) error) error {
	return r.db.InGlobalTx(ctx, func(tx sqldb.GlobalTx) error {
		if _, err := sqldb.All[model.ShopType](tx.Query().Clauses(sqldb.LockRows).Order("id")); err != nil {
			return err
		}
		all, err := sqldb.All[model.ShopType](tx.Query()) // a read that waited for a lock may have missed a new row
		if err != nil {
			return err
		}
		return change(tx, all)
	})
}

// Lock reports whether a category exists, and keeps it from being removed.
func (r *Categories) Lock(tx sqldb.GlobalTx, id int64) (bool, error) {
	return sqldb.Exists(tx.Query().Model(&model.ShopType{}).Clauses(sqldb.LockRows).Where("id = ?", id))
}

// CountShops counts a category's shops.
func (r *Categories) CountShops(tx sqldb.GlobalTx, id int64) (n int64, err error) {
	err = tx.Query().Model(&model.Shop{}).Where("type_id = ?", id).Count(&n).Error
	return n, err
}

// Add stores a category, and sets its ID.
func (r *Categories) Add(tx sqldb.GlobalTx, t *model.ShopType) error {
	return tx.Query().Create(t).Error
}

// Update stores a locked category's fields.
func (r *Categories) Update(tx sqldb.GlobalTx, t model.ShopType) error {
	return tx.Query().Model(&t).Select("*").Omit("id").Updates(&t).Error
}

// Remove deletes a locked category.
func (r *Categories) Remove(tx sqldb.GlobalTx, id int64) error {
	return tx.Query().Delete(&model.ShopType{ID: id}).Error
}
