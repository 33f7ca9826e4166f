// Package order stores orders and what belongs to them: IDs, events, redeem codes and prepaid balances.
package order

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Orders reads orders and their events.
type Orders struct{ db *sqldb.DB }

func NewOrders(db *sqldb.DB) *Orders { return &Orders{db} }

// ByID returns those of the orders that exist, whatever their shops.
func (r *Orders) ByID(ctx context.Context, ids []model.OrderID) (map[model.OrderID]*model.Order, error) {
	rows, err := r.db.Read(ctx).Raw("SELECT " + Columns + " FROM " + r.db.WithPrimaryKey("tb_voucher_order") +
		" WHERE id IN " + sqldb.IDList(ids)).Rows()
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	orders, err := Scan(rows)
	byID := make(map[model.OrderID]*model.Order, len(orders))
	for i := range orders {
		byID[orders[i].ID] = &orders[i]
	}
	return byID, err
}

// AtShop returns one of the shop's orders.
func (r *Orders) AtShop(ctx context.Context, shopID int64, id model.OrderID) (*model.Order, error) {
	return sqldb.One[model.Order](r.db.Read(ctx).Where("shop_id = ? AND id = ?", shopID, id), model.ErrOrderNotFound)
}

// OfBuyer returns a page of a buyer's orders, newest first.
func (r *Orders) OfBuyer(ctx context.Context, query model.MyOrders, page model.Page) (model.List[model.Order], error) {
	// An index of the shop would walk through all its buyers' orders.
	q := r.db.Read(ctx).Table(r.db.WithIndex("tb_voucher_order", "uk_order_live")).Where("user_id = ?", query.UserID)
	for column, value := range map[string]int64{"shop_id": query.ShopID, "voucher_id": query.VoucherID, "status": int64(query.Status)} {
		if value != 0 {
			q = q.Where(column+" = ?", value)
		}
	}
	return sqldb.Paged[model.Order](q, sqldb.NewestFirst, page)
}

// Unpaid lists the newest of a buyer's unpaid orders at the shop.
func (r *Orders) Unpaid(ctx context.Context, shopID, userID int64, limit int) ([]model.Order, error) {
	q := r.db.Read(ctx).Table(r.db.WithIndex("tb_voucher_order", "uk_order_live")).
		Where("shop_id = ? AND user_id = ? AND status = ?", shopID, userID, model.Unpaid)
	return sqldb.All[model.Order](q.Order(sqldb.NewestFirst).Limit(limit))
}

// maxEvents bounds a history that redeeming and undoing could lengthen without end.
const maxEvents = 1000

// Events lists the latest moves of orders of any shops, oldest first.
func (r *Orders) Events(ctx context.Context, ids []model.OrderID) (map[model.OrderID][]model.Event, error) {
	var e model.Event
	row := []any{
		(*integer)(&e.ID), (*integer)(&e.ShopID), (*integer)(&e.OrderID), (*string)(&e.Move), (*int)(&e.FromStatus), (*int)(&e.ToStatus),
		(*int)(&e.PayType), (*integer)(&e.Amount), (*integer)(&e.ActorID), &e.CreateTime,
	}
	byOrder, err := sqldb.FirstOfEach(ids, maxEvents, func(ids, limit string) *gorm.DB {
		return r.db.Read(ctx).Raw(sqldb.SelectMany + "id, shop_id, order_id, move, from_status, to_status, pay_type, amount, actor_id, create_time FROM " +
			r.db.WithIndex("tb_order_event", "ix_event_order") + " WHERE order_id IN " + ids + " ORDER BY order_id, " + sqldb.NewestFirst + limit)
	}, row, func() (model.OrderID, model.Event) { return e.OrderID, e })
	for _, events := range byOrder {
		slices.Reverse(events)
	}
	return byOrder, err
}

// DueOrder names an order whose time has run out.
type DueOrder struct {
	ID        model.OrderID
	ShopID    int64
	VoucherID int64
	UserID    int64
	PayType   model.PayType
}

// Overdue lists overdue orders of all shops, leaving out the vouchers in skip.
// The longest overdue come first or, with latest, those that have only just fallen due.
func (r *Orders) Overdue(ctx context.Context, now time.Time, latest bool, skip []int64, limit int) ([]DueOrder, error) {
	q := r.db.Read(ctx).Table(r.db.WithIndex("tb_voucher_order", "ix_order_due")).
		Select("id, shop_id, voucher_id, user_id, pay_type").Where("due_time <= ?", now)
	if len(skip) > 0 {
		q = q.Where("voucher_id NOT IN ?", skip)
	}
	order := "due_time"
	if latest {
		order += " DESC"
	}
	return sqldb.All[DueOrder](q.Order(order).Limit(limit))
}
