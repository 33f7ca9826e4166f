// Package order stores orders and what belongs to them: IDs, events, redeem codes and prepaid balances.
package order

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Orders reads orders, with their terms, and their events.
type Orders struct {
	db    *sqldb.DB
	terms keptTerms
}

func NewOrders(db *sqldb.DB) *Orders { return &Orders{db: db} }

// all returns the orders of a query.
func (r *Orders) all(ctx context.Context, q *gorm.DB) ([]model.Order, error) {
	orders, err := sqldb.All[model.Order](q)
	if err != nil {
		return nil, err
	}
	return orders, r.AddTerms(ctx, orders)
}

// ByID returns those of the orders that exist, whatever their shops.
func (r *Orders) ByID(ctx context.Context, ids []model.OrderID) (map[model.OrderID]*model.Order, error) {
	var orders []model.Order
	read := sqldb.Read{Scan: func(rows *sql.Rows) (err error) {
		orders, err = Scan(rows)
		return err
	}}
	read.SQL = "SELECT " + Columns + " FROM " + r.db.WithPrimaryKey("tb_voucher_order") + " WHERE id IN " + sqldb.IDList(ids)
	if err := read.From(r.db.Read(ctx)); err != nil {
		return nil, err
	}
	byID := make(map[model.OrderID]*model.Order, len(orders))
	for i := range orders {
		byID[orders[i].ID] = &orders[i]
	}
	return byID, r.AddTerms(ctx, orders)
}

// AtShop returns one of the shop's orders.
func (r *Orders) AtShop(ctx context.Context, shopID int64, id model.OrderID) (*model.Order, error) {
	orders, err := r.all(ctx, r.db.Read(ctx).Where("shop_id = ? AND id = ?", shopID, id))
	if err != nil || len(orders) == 0 {
		return nil, cmp.Or[error](err, model.ErrOrderNotFound)
	}
	return &orders[0], nil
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
	list, err := sqldb.Paged[model.Order](q, sqldb.NewestFirst, page)
	if err != nil {
		return list, err
	}
	return list, r.AddTerms(ctx, list.Items)
}

// UnpaidOrFree lists the newest of a buyer's orders at the shops that are unpaid, or free and unused.
func (r *Orders) UnpaidOrFree(ctx context.Context, shopIDs []int64, userID int64, limit int) ([]model.Order, error) {
	q := r.db.Read(ctx).Table(r.db.WithIndex("tb_voucher_order", "uk_order_live")).
		Where(sqldb.OfShops(shopIDs)+" AND user_id = ? AND (status = ? OR status = ? AND pay_type = ?)", userID, model.Unpaid, model.Paid, model.PayFree)
	return r.all(ctx, q.Order(sqldb.NewestFirst).Limit(limit))
}

// maxEvents bounds a history that redeeming and undoing could lengthen without end.
const maxEvents = 1000

// Events lists the latest moves of orders of any shops, oldest first.
func (r *Orders) Events(ctx context.Context, ids []model.OrderID) (map[model.OrderID][]model.Event, error) {
	var e model.Event
	row := []any{
		(*integer)(&e.ID), (*integer)(&e.ShopID), (*integer)(&e.OrderID), (*string)(&e.Move), (*int)(&e.FromStatus), (*int)(&e.ToStatus),
		(*int)(&e.PayType), (*integer)(&e.Amount), (*integer)(&e.ActorID), &e.CreateTime, (*integer)(&e.BranchID), &e.Override, &e.Withdrawn, &e.Reason,
	}
	byOrder, err := sqldb.FirstOfEach(ids, maxEvents, func(ids, limit string) *gorm.DB {
		return r.db.Read(ctx).Raw(sqldb.SelectMany + "id, " + eventColumns + rareColumns + " FROM " +
			r.db.WithIndex("tb_order_event", "ix_event_order") + " WHERE order_id IN " + ids + " ORDER BY order_id, " + sqldb.NewestFirst + limit)
	}, row, func() (model.OrderID, model.Event) { return e.OrderID, e })
	for _, events := range byOrder {
		slices.Reverse(events)
	}
	return byOrder, err
}

const briefColumns = "id, shop_id, voucher_id, user_id, status, pay_type"

// Brief is as much of an order as says which rows a move of it needs.
type Brief struct {
	ID        model.OrderID
	ShopID    int64
	VoucherID int64
	UserID    int64
	Status    model.OrderStatus
	PayType   model.PayType
}

// Overdue lists overdue orders of all shops, leaving out the vouchers in skip.
// The longest overdue come first or, with latest, those that have only just fallen due.
func (r *Orders) Overdue(ctx context.Context, now time.Time, latest bool, skip []int64, limit int) ([]Brief, error) {
	q := r.db.Read(ctx).Table(r.db.WithIndex("tb_voucher_order", "ix_order_due")).
		Select(briefColumns).Where("due_time <= ?", now)
	if len(skip) > 0 {
		q = q.Where("voucher_id NOT IN ?", skip)
	}
	order := "due_time"
	if latest {
		order += " DESC"
	}
	return sqldb.All[Brief](q.Order(order).Limit(limit))
}
