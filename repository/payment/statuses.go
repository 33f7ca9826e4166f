package payment

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// maxShown bounds the payments on an order's page. A real order has one or two.
const maxShown = 100

// Shown lists an order's payments for its buyer or its shop's owner, oldest first.
func (r *Payments) Shown(ctx context.Context, order *model.Order) ([]model.OrderPayment, error) {
	return sqldb.All[model.OrderPayment](r.db.Read(ctx).Table(r.db.WithIndex("tb_payment", "ix_payment_order")).
		Where("shop_id = ? AND order_id = ?", order.ShopID, order.ID).Order("id").Limit(maxShown))
}
