// Package payment stores the payments that came through gateways.
package payment

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Payments is the money that gateways have reported, and whether it went back.
type Payments struct{ db *sqldb.DB }

func NewPayments(db *sqldb.DB) *Payments { return &Payments{db} }

// Get returns one of the shop's payments.
func (r *Payments) Get(ctx context.Context, shopID, id int64) (*model.Payment, error) {
	return sqldb.One[model.Payment](r.db.Read(ctx).Where("shop_id = ? AND id = ?", shopID, id), model.ErrPaymentNotFound)
}

// Owed returns a page of the payments that the shop has still to send back, oldest first.
func (r *Payments) Owed(ctx context.Context, shopID int64, page model.Page) (model.List[model.Payment], error) {
	return sqldb.Paged[model.Payment](r.db.Read(ctx).Where("shop_id = ? AND status = ?", shopID, model.PaymentOwed), "id", page)
}

// OfOrder lists a locked order's payments, oldest first. The order's lock guards them too.
func (r *Payments) OfOrder(tx *sqldb.ShopTx, orderID model.OrderID) ([]model.Payment, error) {
	return sqldb.All[model.Payment](tx.Query().Table(r.db.WithIndex("tb_payment", "ix_payment_order")).
		Where("shop_id = ? AND order_id = ?", tx.ShopID(), orderID).Order("id"))
}

// Add stores a payment. A transaction ID that the shop already has gives a duplicate key.
func (r *Payments) Add(tx *sqldb.ShopTx, p model.Payment) error {
	p.ShopID = tx.ShopID()
	return tx.Query().Create(&p).Error
}

// SetOwed records that the payments which paid the orders have to go back.
func (r *Payments) SetOwed(tx *sqldb.ShopTx, orderIDs []model.OrderID) error {
	return tx.Query().Exec("UPDATE "+r.db.WithIndex("tb_payment", "ix_payment_order")+
		" SET status = ?, reason = ? WHERE shop_id = ? AND order_id IN ? AND applied = 1 AND status = ?",
		model.PaymentOwed, model.ReasonRefund, tx.ShopID(), orderIDs, model.PaymentKept).Error
}

// Save stores what can change of a payment: whether it pays its order, and whether it went back, when, and who reported that.
func (r *Payments) Save(tx *sqldb.ShopTx, p model.Payment) error {
	return tx.ShopRows().Model(&model.Payment{}).Where("id = ?", p.ID).Updates(map[string]any{
		"applied": p.Applied, "status": p.Status, "reason": p.Reason,
		"refund_id": p.RefundID, "refund_by": p.RefundBy, "refund_time": p.RefundTime,
	}).Error
}

// Remove deletes the row of an early refund, once its payment has a row.
func (r *Payments) Remove(tx *sqldb.ShopTx, id int64) error {
	return tx.ShopRows().Where("id = ?", id).Delete(&model.Payment{}).Error
}
