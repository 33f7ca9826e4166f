// Package report holds the long reads: order search, statements and the audit. It writes only their summaries.
//
// A shop's past is cut into spans of time, each of at most about spanRows orders and as many events. A report takes
// whole spans from the summary, and reads only the rows around them. So it is exact however far the summary has come.
package report

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Reports reads a shop's orders and events in bulk, on the connections for long statements.
type Reports struct{ db *sqldb.DB }

func NewReports(db *sqldb.DB) *Reports { return &Reports{db} }

// shopReader starts statements on the rows of one shop.
type shopReader struct {
	db     *sqldb.DB
	q      *gorm.DB
	shopID int64
}

// readShop runs read when it is the shop's turn.
func readShop[T any](ctx context.Context, db *sqldb.DB, shopID int64, read func(shopReader) (T, error)) (T, error) {
	return sqldb.InReport(ctx, db, shopID, func(q *gorm.DB) (T, error) { return read(shopReader{db, q, shopID}) })
}

// orders picks the index by the query's narrowest condition.
func (r shopReader) orders(query model.OrderQuery) *gorm.DB {
	index := "ix_order_time"
	q := sqldb.During(r.q.Where("shop_id = ?", r.shopID), query.Period)
	if query.VoucherID != 0 {
		q, index = q.Where("voucher_id = ?", query.VoucherID), "ix_order_voucher"
	}
	if query.UserID != 0 {
		q, index = q.Where("user_id = ?", query.UserID), "uk_order_live"
	}
	if query.Status != 0 {
		q = q.Where("status = ?", query.Status)
	}
	if query.ID != 0 {
		return q.Where("id = ?", query.ID).Table(r.db.WithPrimaryKey("tb_voucher_order"))
	}
	return q.Table(r.db.WithIndex("tb_voucher_order", index))
}

// countOrders reads every order that it counts.
func (r shopReader) countOrders(query model.OrderQuery) (n int64, err error) {
	err = r.orders(query).Count(&n).Error
	return n, err
}

func (r shopReader) events(period model.Period) *gorm.DB {
	return sqldb.During(r.q.Table(r.db.WithIndex("tb_order_event", "ix_event_time")).Where("shop_id = ?", r.shopID), period)
}

// eventsWithOrders joins the events e that were made since from to their orders o, which were placed in the period.
// It is for few events of many orders.
func (r shopReader) eventsWithOrders(from time.Time, placed model.Period) *gorm.DB {
	return r.join(r.db.WithIndex("tb_order_event e", "ix_event_time"), r.db.WithPrimaryKey("tb_voucher_order o"), placed).
		Where("e.create_time >= ?", from)
}

// ordersWithEvents joins the orders o that were placed in the period to their events e that were made before until.
// It reads the orders first, by the given index.
func (r shopReader) ordersWithEvents(placed model.Period, index string, until time.Time) *gorm.DB {
	return r.join(r.db.WithIndex("tb_voucher_order o", index), r.db.WithIndex("tb_order_event e", "ix_event_order"), placed).
		Where("e.create_time < ?", until)
}

// join reads first, and looks each of its rows up in second.
func (r shopReader) join(first, second string, placed model.Period) *gorm.DB {
	q := r.q.Table(r.db.JoinInOrder(first, second)+" ON o.shop_id = e.shop_id AND o.id = e.order_id").
		Where("e.shop_id = ? AND o.shop_id = ? AND o.create_time < ?", r.shopID, r.shopID, placed.To)
	return whereTime(q, "o.create_time >= ?", placed.From)
}

// whereTime leaves the condition out for a zero time, which MySQL refuses.
func whereTime(q *gorm.DB, condition string, t time.Time) *gorm.DB {
	if t.IsZero() {
		return q
	}
	return q.Where(condition, t)
}

// firstTime returns the time in the query's first row, or zero.
func firstTime(q *gorm.DB, column string) (time.Time, error) {
	times, err := sqldb.Column[time.Time](q.Limit(1), column)
	if len(times) == 0 {
		return time.Time{}, err
	}
	return times[0], err
}

// earliest ignores zero times.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
