package repository

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
)

// Order returns an order of any shop.
func (db *DB) Order(ctx context.Context, id model.OrderID) (*model.Order, error) {
	return one[model.Order](db.read(ctx).Where("id = ?", id), model.ErrOrderNotFound)
}

// OrdersOf returns a page of a buyer's orders at all shops, newest first. A status of 0 matches all.
func (db *DB) OrdersOf(ctx context.Context, userID int64, status model.OrderStatus, page model.Page) (model.List[model.Order], error) {
	q := db.read(ctx).Where("user_id = ?", userID)
	if status != 0 {
		q = q.Where("status = ?", status)
	}
	return paged[model.Order](q, newestFirst, page)
}

// Events lists an order's latest moves, oldest first.
func (db *DB) Events(ctx context.Context, shopID int64, id model.OrderID) ([]model.Event, error) {
	events, err := all[model.Event](db.read(ctx).Table(db.through("tb_order_event", "ix_event_order")).
		Where("shop_id = ? AND order_id = ?", shopID, id).Order(newestFirst).Limit(maxEvents))
	slices.Reverse(events)
	return events, err
}

// maxEvents bounds a history that redeeming and undoing could lengthen without end.
const maxEvents = 1000

// DueOrder names an order whose time has run out.
type DueOrder struct {
	ID        model.OrderID
	ShopID    int64
	VoucherID int64
}

// DueOrders lists overdue orders of all shops, but for those of the vouchers to
// skip: the longest overdue or, with latest, those that have just become so.
func (db *DB) DueOrders(ctx context.Context, now time.Time, latest bool, skip []int64, limit int) ([]DueOrder, error) {
	q := db.read(ctx).Table(db.through("tb_voucher_order", "ix_order_due")).Select("id, shop_id, voucher_id").Where("due_time <= ?", now)
	if len(skip) > 0 {
		q = q.Where("voucher_id NOT IN ?", skip)
	}
	order := "due_time"
	if latest {
		order += " DESC"
	}
	return all[DueOrder](q.Order(order).Limit(limit))
}

// LockOrders locks those of the orders that the shop has.
func (s *ShopTx) LockOrders(ids ...model.OrderID) ([]model.Order, error) {
	return all[model.Order](s.tx.Raw("SELECT * FROM "+s.ordersByID()+" WHERE shop_id = ? AND id IN ? ORDER BY id"+s.db.forUpdate(),
		s.shopID, ids))
}

// ordersByID keeps MySQL from scanning, and locking, all the shop's orders through another index.
func (s *ShopTx) ordersByID() string {
	if s.db.schema.MySQL {
		return s.db.through("tb_voucher_order", "`PRIMARY`")
	}
	return "tb_voucher_order NOT INDEXED" // the row ID is still used
}

// LockOrder locks one of the shop's orders.
func (s *ShopTx) LockOrder(id model.OrderID) (model.Order, error) {
	orders, err := s.LockOrders(id)
	if err != nil {
		return model.Order{}, err
	}
	if len(orders) == 0 {
		return model.Order{}, model.ErrOrderNotFound
	}
	return orders[0], nil
}

// MoveOrders stores what one move did to locked orders that were all in the
// status from. One conditional UPDATE serves them all: it sets what differs
// between before and after, so several orders must differ in the same way.
func (s *ShopTx) MoveOrders(ids []model.OrderID, before, after model.Order) error {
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
	result := s.tx.Exec("UPDATE "+s.ordersByID()+" SET "+set+" WHERE shop_id = ? AND status = ? AND id IN ?",
		append(args, s.shopID, before.Status, ids)...)
	if result.Error == nil && result.RowsAffected != int64(len(ids)) {
		return fmt.Errorf("%d of %d locked orders were in status %d", result.RowsAffected, len(ids), before.Status)
	}
	return result.Error
}

// AddEvents records moves.
func (s *ShopTx) AddEvents(events []model.Event) error { return s.tx.Create(&events).Error }
