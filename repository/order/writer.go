package order

import (
	"context"
	"fmt"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Writer changes orders, with their events and stock. Only the Placer and the Mover of service/order get one.
type Writer struct{ db *sqldb.DB }

func NewWriter(db *sqldb.DB) *Writer { return &Writer{db} }

// InShop runs fn in a transaction on one shop's rows. See sqldb.DB.InShop.
func (r *Writer) InShop(ctx context.Context, shopID int64, fn func(*sqldb.ShopTx) error) error {
	return r.db.InShop(ctx, shopID, fn)
}

// LockAll locks those of the orders that the shop has.
func (r *Writer) LockAll(tx *sqldb.ShopTx, ids ...model.OrderID) ([]model.Order, error) {
	return sqldb.All[model.Order](tx.Query().Raw("SELECT * FROM "+r.db.WithPrimaryKey("tb_voucher_order")+
		" WHERE shop_id = ? AND id IN ? ORDER BY id"+r.db.ForUpdate(), tx.ShopID(), ids))
}

// Lock locks one of the shop's orders.
func (r *Writer) Lock(tx *sqldb.ShopTx, id model.OrderID) (model.Order, error) {
	orders, err := r.LockAll(tx, id)
	if err != nil {
		return model.Order{}, err
	}
	if len(orders) == 0 {
		return model.Order{}, model.ErrOrderNotFound
	}
	return orders[0], nil
}

// Move stores one move of several locked orders in a single UPDATE. before and after are one of
// those orders, as an example: the others must have the same status, and change in the same way.
func (r *Writer) Move(tx *sqldb.ShopTx, ids []model.OrderID, before, after model.Order) error {
	set, args := "status = ?, live = ?, due_time = ?, update_time = ?", []any{after.Status, after.Live, after.DueTime, after.UpdateTime}
	for _, column := range []struct {
		name    string
		changed bool
		value   any
	}{
		{"pay_type", before.PayType != after.PayType, after.PayType},
		{"pay_time", before.PayTime != after.PayTime, after.PayTime},
		{"use_time", before.UseTime != after.UseTime, after.UseTime},
		{"refund_time", before.RefundTime != after.RefundTime, after.RefundTime},
	} {
		if column.changed {
			set, args = set+", "+column.name+" = ?", append(args, column.value)
		}
	}
	result := tx.Query().Exec("UPDATE "+r.db.WithPrimaryKey("tb_voucher_order")+" SET "+set+" WHERE shop_id = ? AND status = ? AND id IN ?",
		append(args, tx.ShopID(), before.Status, ids)...)
	if result.Error == nil && result.RowsAffected != int64(len(ids)) {
		return fmt.Errorf("%d of %d locked orders were in status %d", result.RowsAffected, len(ids), before.Status)
	}
	return result.Error
}

// AddEvents records moves.
func (r *Writer) AddEvents(tx *sqldb.ShopTx, events []model.Event) error {
	return tx.Query().Create(&events).Error
}

// ReturnUnits puts units of a flash sale back on sale.
func (r *Writer) ReturnUnits(tx *sqldb.ShopTx, voucherID int64, units int) error {
	add := AddStock(tx.ShopID(), voucherID, units)
	return tx.Query().Exec(add.SQL, add.Args...).Error
}

// TakeUnitsAtCommit lowers a flash sale's stock when the transaction commits. A negative number raises it.
func (r *Writer) TakeUnitsAtCommit(tx *sqldb.ShopTx, voucherID int64, units int) {
	tx.DeferToCommit(AddStock(tx.ShopID(), voucherID, -units))
}

// AddStock is the statement that changes a sale's stock as orders take units or give them back.
func AddStock(shopID, voucherID int64, units int) sqldb.Statement {
	return sqldb.Statement{
		SQL:  "UPDATE tb_seckill_voucher SET stock = stock + ? WHERE shop_id = ? AND voucher_id = ?",
		Args: []any{units, shopID, voucherID},
	}
}
