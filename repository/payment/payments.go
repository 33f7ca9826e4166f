// Package payment stores the payments that came through gateways, the checkouts that asked for them, and how they compare with the bills.
package payment

import (
	"context"
	"database/sql"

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

// ByTransaction returns the payment that a gateway has that name for.
func (r *Payments) ByTransaction(ctx context.Context, t Transaction) (*model.Payment, error) {
	q := r.db.Read(ctx).Where("shop_id = ? AND pay_type = ? AND transaction_id = ?", t.ShopID, t.PayType, t.ID)
	return sqldb.One[model.Payment](q, model.ErrPaymentNotFound)
}

// Owed returns a page of the payments that the shop has still to send back, oldest first.
func (r *Payments) Owed(ctx context.Context, shopID int64, page model.Page) (model.List[model.Payment], error) {
	return sqldb.Paged[model.Payment](r.db.Read(ctx).Where("shop_id = ? AND status = ?", shopID, model.PaymentOwed), "id", page)
}

const columns = "shop_id, order_id, pay_type, transaction_id, amount, applied, status, reason, refund_id, refund_by, create_time, refund_time"

// OfLockedOrders is the read that puts locked orders' payments in byOrder, oldest first. An order's lock guards them too.
func (r *Payments) OfLockedOrders(tx *sqldb.ShopsTx, ids []model.OrderID, byOrder map[model.OrderID][]model.Payment) sqldb.Read {
	query := sqldb.SelectMany + "id, " + columns + " FROM " + r.db.WithIndex("tb_payment", "ix_payment_order") +
		" WHERE " + tx.OfShops() + " AND order_id IN " + sqldb.IDList(ids) + " ORDER BY id"
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var p model.Payment
		err := rows.Scan(&p.ID, &p.ShopID, &p.OrderID, &p.PayType, &p.TransactionID, &p.Amount, &p.Applied, &p.Status, &p.Reason,
			&p.RefundID, &p.RefundBy, &p.CreateTime, &p.RefundTime)
		byOrder[p.OrderID] = append(byOrder[p.OrderID], p)
		return err
	})}
}

// Transaction is a gateway's name for a payment or a refund. A shop has each at most once.
type Transaction struct {
	ShopID  int64
	PayType model.PayType
	ID      string
}

// TransactionOf returns a payment's.
func TransactionOf(p model.Payment) Transaction {
	return Transaction{p.ShopID, p.PayType, p.TransactionID}
}

// OrdersOf is the read that puts the order of each transaction that is stored in orders.
func (r *Payments) OrdersOf(tx *sqldb.ShopsTx, transactions []Transaction, orders map[Transaction]model.OrderID) sqldb.Read {
	query := sqldb.AnyOf(tx, "shop_id = ? AND pay_type = ? AND transaction_id = ?", transactions, func(args []any, t Transaction) []any {
		return append(args, t.ShopID, int64(t.PayType), t.ID)
	})
	query.SQL = "SELECT shop_id, pay_type, transaction_id, order_id FROM " + r.db.WithIndex("tb_payment", "uk_payment_transaction") +
		" WHERE " + query.SQL
	return sqldb.Read{Statement: query, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var t Transaction
		var id model.OrderID
		err := rows.Scan(&t.ShopID, &t.PayType, &t.ID, &id)
		orders[t] = id
		return err
	})}
}

// Edits is what becomes of locked orders' payments.
type Edits struct {
	OwedFor []model.OrderID // the payments that paid these orders have to go back
	Remove  []model.Payment // early refunds whose payments now have rows
	Write   []model.Payment // those with no ID are new
}

// EditAtCommit stores edits when the transaction commits. A transaction ID that its shop already has gives a duplicate key.
func (r *Payments) EditAtCommit(tx *sqldb.ShopsTx, edits Edits) {
	if len(edits.OwedFor) > 0 {
		tx.DeferToCommit(sqldb.Statement{
			SQL: "UPDATE " + r.db.WithIndex("tb_payment", "ix_payment_order") + " SET status = ?, reason = ? WHERE " + tx.OfShops() +
				" AND order_id IN " + sqldb.IDList(edits.OwedFor) + " AND applied = 1 AND status = ?",
			Args: []any{model.PaymentOwed, model.ReasonRefund, model.PaymentKept},
		})
	}
	for _, p := range edits.Remove { // before the new ones, since a payment may take over an early refund's transaction ID
		tx.DeferToCommit(sqldb.Statement{SQL: "DELETE FROM tb_payment WHERE shop_id = ? AND id = ?", Args: []any{p.ShopID, p.ID}})
	}
	var added []model.Payment
	for _, p := range edits.Write {
		if p.ID == 0 {
			added = append(added, p)
			continue
		}
		tx.DeferToCommit(sqldb.Statement{
			SQL:  "UPDATE tb_payment SET applied = ?, status = ?, reason = ?, refund_id = ?, refund_by = ?, refund_time = ? WHERE shop_id = ? AND id = ?",
			Args: []any{p.Applied, p.Status, p.Reason, p.RefundID, p.RefundBy, p.RefundTime, p.ShopID, p.ID},
		})
	}
	if len(added) > 0 {
		tx.DeferToCommit(sqldb.Insert("tb_payment", columns, added, func(args []any, p *model.Payment) []any {
			return append(args, p.ShopID, int64(p.OrderID), int64(p.PayType), p.TransactionID, p.Amount, p.Applied, int64(p.Status),
				string(p.Reason), p.RefundID, p.RefundBy, p.CreateTime, p.RefundTime)
		}))
	}
}
