// Package report holds the long reads: order search, statements and the audit. It writes nothing.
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

// filterOrders picks the index by the query's narrowest condition.
func (r *Reports) filterOrders(q *gorm.DB, shopID int64, query model.OrderQuery) *gorm.DB {
	index := "ix_order_time"
	q = sqldb.During(q.Where("shop_id = ?", shopID), query.Period)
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

// sortsByID reports whether the matches are listed by ID rather than by time.
// A voucher's index is in that order already, and a buyer has few enough orders to sort.
func sortsByID(query model.OrderQuery) bool { return query.VoucherID != 0 || query.UserID != 0 }

// SearchOrders returns a page of the shop's orders, newest first.
func (r *Reports) SearchOrders(ctx context.Context, shopID int64, query model.OrderQuery, page model.Page) (model.List[model.Order], error) {
	order := sqldb.NewestFirst
	if sortsByID(query) {
		order = "id DESC"
	}
	return sqldb.Paged[model.Order](r.filterOrders(r.db.Report(ctx), shopID, query), order, page)
}

// OrdersAfter lists the matches that follow last, oldest first. A nil last starts at the beginning.
func (r *Reports) OrdersAfter(ctx context.Context, shopID int64, query model.OrderQuery, last *model.Order, limit int) ([]model.Order, error) {
	if last != nil && !sortsByID(query) {
		query.Period.From = time.Time{} // given two lower bounds, SQLite may start every page at the earlier one
	}
	q := r.filterOrders(r.db.Report(ctx), shopID, query).Limit(limit)
	if sortsByID(query) {
		if last != nil {
			q = q.Where("id > ?", last.ID)
		}
		return sqldb.All[model.Order](q.Order("id"))
	}
	if last == nil {
		return sqldb.All[model.Order](q.Order("create_time, id"))
	}
	// Two plain ranges, since thousands of orders can share a time and not every planner splits an OR.
	q = q.Session(&gorm.Session{})
	orders, err := sqldb.All[model.Order](q.Where("create_time = ? AND id > ?", last.CreateTime, last.ID).Order("id"))
	if err != nil || len(orders) == limit {
		return orders, err
	}
	later, err := sqldb.All[model.Order](q.Where("create_time > ?", last.CreateTime).Order("create_time, id").Limit(limit - len(orders)))
	return append(orders, later...), err
}

// RefundsBooked returns when each of the orders last stopped being paid, by the event that the statement counts as its refund.
func (r *Reports) RefundsBooked(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]*time.Time, error) {
	times := map[model.OrderID]*time.Time{}
	if len(ids) == 0 {
		return times, nil
	}
	events, err := sqldb.All[model.Event](r.db.Report(ctx).Table(r.db.WithIndex("tb_order_event", "ix_event_order")).Select("id, order_id, create_time").
		Where("shop_id = ? AND order_id IN ? AND from_status = ? AND to_status IN (?, ?)", shopID, ids, model.Paid, model.Refunding, model.Refunded).Order("id"))
	for _, e := range events {
		times[e.OrderID] = &e.CreateTime
	}
	return times, err
}

// CountOrders counts the orders that the shop took in the period.
func (r *Reports) CountOrders(ctx context.Context, shopID int64, period model.Period) (n int64, err error) {
	err = r.filterOrders(r.db.Report(ctx), shopID, model.OrderQuery{Period: period}).Count(&n).Error
	return n, err
}

// Flows sums the shop's events in the period.
func (r *Reports) Flows(ctx context.Context, shopID int64, period model.Period) ([]model.Flow, error) {
	return sqldb.All[model.Flow](sqldb.During(r.db.Report(ctx).Table("tb_order_event").Where("shop_id = ?", shopID), period).
		Select("from_status, to_status, pay_type, COUNT(*) AS count, SUM(amount) AS amount").Group("from_status, to_status, pay_type"))
}

// OrderCounts counts the orders of each of the shop's vouchers by status.
func (r *Reports) OrderCounts(ctx context.Context, shopID int64, voucherIDs []int64) (map[int64]model.OrderCounts, error) {
	counts := map[int64]model.OrderCounts{}
	if len(voucherIDs) == 0 {
		return counts, nil
	}
	rows, err := sqldb.All[struct {
		VoucherID, N int64
		Status       model.OrderStatus
	}](r.db.Report(ctx).Raw("SELECT voucher_id, status, COUNT(*) AS n FROM "+r.db.WithIndex("tb_voucher_order", "ix_order_voucher")+
		" WHERE shop_id = ? AND voucher_id IN ? GROUP BY voucher_id, status", shopID, voucherIDs))
	for _, row := range rows {
		count := counts[row.VoucherID]
		count.Add(row.Status, row.N)
		counts[row.VoucherID] = count
	}
	return counts, err
}

// OrderSpan returns the lowest and highest ID of a voucher's orders, or zeros.
func (r *Reports) OrderSpan(ctx context.Context, shopID, voucherID int64) (first, last int64, err error) {
	edge := func(order string, id *int64) error {
		return r.filterOrders(r.db.Report(ctx), shopID, model.OrderQuery{VoucherID: voucherID}).Select("id").Order(order).Limit(1).Scan(id).Error
	}
	if err := edge("id", &first); err != nil {
		return 0, 0, err
	}
	err = edge("id DESC", &last)
	return first, last, err
}

// OrdersPerStep counts a voucher's orders in steps of time from the ID origin,
// reading their seconds from the IDs. It is keyed by each step's distance from origin.
func (r *Reports) OrdersPerStep(ctx context.Context, shopID, voucherID, origin int64, step time.Duration) (map[time.Duration]int64, error) {
	rows, err := sqldb.All[struct{ Step, N int64 }](r.filterOrders(r.db.Report(ctx), shopID, model.OrderQuery{VoucherID: voucherID}).
		Select("((id - ?) >> 32) - ((id - ?) >> 32) % ? AS step, COUNT(*) AS n", origin, origin, int64(step.Seconds())).
		Where("id >= ?", origin).Group("step"))
	counts := make(map[time.Duration]int64, len(rows))
	for _, row := range rows {
		counts[time.Duration(row.Step)*time.Second] = row.N
	}
	return counts, err
}
