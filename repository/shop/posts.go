package shop

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// InTx runs fn in a transaction, which may run more than once.
func (r *Staff) InTx(ctx context.Context, fn func(sqldb.GlobalTx) error) error {
	return r.db.InGlobalTx(ctx, fn)
}

// ShopsOf returns, by rising ID, the shops on whose staff the user is.
func (r *Staff) ShopsOf(tx sqldb.GlobalTx, userID int64) ([]int64, error) {
	return sqldb.Column[int64](tx.Query().Table("tb_shop_staff").Where("user_id = ?", userID).Order("shop_id"), "shop_id")
}

// Lock locks a shop, and returns it with its present staff.
func (r *Staff) Lock(tx sqldb.GlobalTx, shopID int64) (*model.Shop, []model.Staff, error) {
	shop, err := lockShop(tx.Query(), shopID)
	if err != nil {
		return nil, nil, err
	}
	staff, err := staffOf(tx.Query(), shopID)
	return shop, staff, err
}

// RemoveBadges deletes what any shop has called the user.
func (r *Staff) RemoveBadges(tx sqldb.GlobalTx, userID int64) error {
	return tx.Query().Exec("DELETE FROM tb_shop_actor WHERE actor_id = ?", userID).Error
}
