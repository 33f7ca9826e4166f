package service

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
)

const (
	// exportPage is how many orders an export holds in memory.
	exportPage = 2000
	// closingTime is how long after midnight the last transactions of a day may still commit.
	closingTime = time.Minute
)

// Books reports to a shop's owner, and to the admin.
type Books struct{ *core }

// Search returns a page of the shop's orders, newest first. A phone narrows it to one buyer.
func (s *Books) Search(ctx context.Context, actor model.Actor, query model.OrderQuery, phone string, page model.Page) (list model.List[model.OrderView], err error) {
	if query, err = s.ofBuyer(ctx, query, phone); err != nil {
		return list, unlessMissing(err)
	}
	orders, err := s.db.SearchOrders(ctx, actor.ShopID, query, page)
	if err != nil {
		return list, err
	}
	list.Total = orders.Total
	list.Items, err = s.withBuyers(ctx, orders.Items)
	return list, err
}

// Export hands all that Search would find to write, a page at a time, oldest first.
func (s *Books) Export(ctx context.Context, actor model.Actor, query model.OrderQuery, phone string, write func([]model.OrderView) error) error {
	query, err := s.ofBuyer(ctx, query, phone)
	if err != nil {
		return unlessMissing(err)
	}
	for last := (*model.Order)(nil); ; {
		orders, err := s.db.OrdersAfter(ctx, actor.ShopID, query, last, exportPage)
		if err != nil {
			return err
		}
		views, err := s.withBuyers(ctx, orders)
		if err != nil {
			return err
		}
		if err := write(views); err != nil || len(orders) < exportPage {
			return err
		}
		last = &orders[len(orders)-1]
	}
}

func (s *Books) ofBuyer(ctx context.Context, query model.OrderQuery, phone string) (model.OrderQuery, error) {
	if phone == "" {
		return query, nil
	}
	buyer, err := s.userByPhone(ctx, phone)
	if err == nil {
		query.UserID = buyer.ID
	}
	return query, err
}

func (s *Books) withBuyers(ctx context.Context, orders []model.Order) ([]model.OrderView, error) {
	people, err := s.db.Users(ctx, pluck(orders, func(o model.Order) int64 { return o.UserID }))
	return pluck(orders, func(o model.Order) model.OrderView {
		return model.OrderView{Order: o, Buyer: new(people[o.UserID].Person())}
	}), err
}

// Statement returns the shop's books for each business day of the period.
// They are summed from events, which are never changed, so a closed day stays as it is.
func (s *Books) Statement(ctx context.Context, actor model.Actor, period model.Period) ([]model.StatementDay, error) {
	now := s.Now()
	days, err := period.Days(now, s.zone)
	if err != nil {
		return nil, err
	}
	var previous model.StatementDay
	earlier, err := s.db.Flows(ctx, actor.ShopID, model.Period{To: days[0].Start})
	if err != nil {
		return nil, err
	}
	previous.Add(earlier)
	statement := make([]model.StatementDay, len(days))
	for i, day := range days {
		line := model.StatementDay{Date: day.Date(), Closed: now.After(day.End.Add(closingTime)), Unused: previous.Unused}
		during := model.Period{From: day.Start, To: day.End}
		if line.Orders, err = s.db.CountOrders(ctx, actor.ShopID, during); err != nil {
			return nil, err
		}
		flows, err := s.db.Flows(ctx, actor.ShopID, during)
		if err != nil {
			return nil, err
		}
		line.Add(flows)
		statement[i], previous = line, line
	}
	return statement, nil
}

// Daily sets each day's ID counter beside the orders that SQL holds for that day.
func (s *Books) Daily(ctx context.Context, period model.Period) ([]model.DailyCount, error) {
	days, err := period.Days(s.Now(), s.zone)
	if err != nil {
		return nil, err
	}
	counts := make([]model.DailyCount, len(days))
	for i, day := range days {
		counts[i].Date = day.Date()
		// SQL first, so that during a sale the counter is never the lower figure.
		if counts[i].Orders, err = s.db.CountIssued(ctx, day); err != nil {
			return nil, err
		}
		if counts[i].Issued, err = s.ids.Count(ctx, orderPrefix, day.Start); err != nil {
			return nil, err
		}
	}
	return counts, nil
}
