package repository

import (
	"context"

	"github.com/voucherd/voucherd/model"
)

// Payment returns one of the shop's payments.
func (db *DB) Payment(ctx context.Context, shopID, id int64) (*model.Payment, error) {
	return one[model.Payment](db.read(ctx).Where("shop_id = ? AND id = ?", shopID, id), model.ErrPaymentNotFound)
}

// RefundsOwed returns a page of the payments that the shop has still to send back, oldest first.
func (db *DB) RefundsOwed(ctx context.Context, shopID int64, page model.Page) (model.List[model.Payment], error) {
	return paged[model.Payment](db.read(ctx).Where("shop_id = ? AND status = ?", shopID, model.PaymentOwed), "id", page)
}

// Payments lists a locked order's payments, oldest first. The order's lock guards them too.
func (s *ShopTx) Payments(orderID model.OrderID) ([]model.Payment, error) {
	return all[model.Payment](s.tx.Table(s.db.through("tb_payment", "ix_payment_order")).
		Where("shop_id = ? AND order_id = ?", s.shopID, orderID).Order("id"))
}

// AddPayment stores a payment. Duplicate reports a transaction ID that the shop has seen.
func (s *ShopTx) AddPayment(p model.Payment) error {
	p.ShopID = s.shopID
	return s.tx.Create(&p).Error
}

// OwePayments records that the payments which paid the orders have to go back.
func (s *ShopTx) OwePayments(orderIDs []model.OrderID) error {
	return s.tx.Exec("UPDATE "+s.db.through("tb_payment", "ix_payment_order")+
		" SET status = ?, reason = ? WHERE shop_id = ? AND order_id IN ? AND applied = 1 AND status = ?",
		model.PaymentOwed, model.ReasonRefund, s.shopID, orderIDs, model.PaymentKept).Error
}

// SavePayment stores what can change of a payment: whether, when and on whose word it went back.
func (s *ShopTx) SavePayment(p model.Payment) error {
	return s.rows().Model(&model.Payment{}).Where("id = ?", p.ID).Updates(map[string]any{
		"transaction_id": p.TransactionID, "status": p.Status, "reason": p.Reason,
		"refund_id": p.RefundID, "refund_by": p.RefundBy, "refund_time": p.RefundTime,
	}).Error
}
