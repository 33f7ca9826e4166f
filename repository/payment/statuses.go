package payment

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// maxShown bounds the payments on an order's page. A real order has one or two.
const maxShown = 100

// Shown lists the payments of orders of any shops, oldest first, as their buyers and their shops' owners see them.
func (r *Payments) Shown(ctx context.Context, ids []model.OrderID) (map[model.OrderID][]model.OrderPayment, error) {
	var id model.OrderID
	var p model.OrderPayment
	row := []any{(*int64)(&id), (*int)(&p.PayType), &p.TransactionID, &p.Amount, (*int)(&p.Status), (*string)(&p.Reason), &p.CreateTime, &p.RefundTime}
	return sqldb.FirstOfEach(ids, maxShown, func(ids, limit string) *gorm.DB {
		return r.db.Read(ctx).Raw(sqldb.SelectMany + "order_id, pay_type, transaction_id, amount, status, reason, create_time, refund_time FROM " +
			r.db.WithIndex("tb_payment", "ix_payment_order") + " WHERE order_id IN " + ids + " ORDER BY order_id, id" + limit)
	}, row, func() (model.OrderID, model.OrderPayment) { return id, p })
}
