package report

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// sortsByID reports whether the matches are listed by ID rather than by time.
// A voucher's index is in that order already, and a buyer has few enough orders to sort.
func sortsByID(query model.OrderQuery) bool { return query.VoucherID != 0 || query.UserID != 0 }

// SearchOrders returns a page of the shop's orders, newest first.
func (r *Reports) SearchOrders(ctx context.Context, shopID int64, query model.OrderQuery, page model.Page) (model.List[model.Order], error) {
	return readShop(ctx, r.db, shopID, func(shop shopReader) (model.List[model.Order], error) {
		switch {
		case sortsByID(query) || query.ID != 0:
			return sqldb.Paged[model.Order](shop.orders(query), "id DESC", page)
		case query.Status != 0:
			return shop.searchByStatus(query.Status, query.Period, page)
		default:
			return shop.searchByTime(query.Period, page)
		}
	})
}

func (r shopReader) searchByTime(period model.Period, page model.Page) (list model.List[model.Order], err error) {
	var earlier int64
	if !period.From.IsZero() {
		if earlier, err = r.countBefore(period.From); err != nil {
			return list, err
		}
	}
	all, err := r.countBefore(period.To)
	if err != nil {
		return list, err
	}
	list.Total = max(0, all-earlier)
	list.Items, err = r.newestOrders(model.OrderQuery{Period: period}, page.Offset(), page.Size)
	return list, err
}

// countBefore counts the orders that were placed before t. A zero t is open.
func (r shopReader) countBefore(t time.Time) (int64, error) {
	before, err := r.spanBefore(t)
	if err != nil {
		return 0, err
	}
	rest, err := r.countOrders(model.OrderQuery{Period: model.Period{From: before.EndTime, To: t}})
	return before.Orders + rest, err
}

func (r shopReader) newestOrders(query model.OrderQuery, skip, limit int) ([]model.Order, error) {
	return sqldb.All[model.Order](r.orders(query).Order(sqldb.NewestFirst).Offset(skip).Limit(limit))
}

// OrdersAfter lists the matches that follow last, oldest first. A nil last starts at the beginning.
func (r *Reports) OrdersAfter(ctx context.Context, shopID int64, query model.OrderQuery, last *model.Order, limit int) ([]model.Order, error) {
	return readShop(ctx, r.db, shopID, func(shop shopReader) ([]model.Order, error) { return shop.ordersAfter(query, last, limit) })
}

func (r shopReader) ordersAfter(query model.OrderQuery, last *model.Order, limit int) ([]model.Order, error) {
	if last != nil && !sortsByID(query) {
		query.Period.From = time.Time{} // given two lower bounds, SQLite may start every page at the earlier one
	}
	q := r.orders(query).Limit(limit)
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
