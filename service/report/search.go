// Package report answers the questions of staff and admins about what was sold. It writes only its own summaries.
package report

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	"github.com/voucherd/voucherd/service/account"
)

// exportPage is how many orders an export holds in memory.
const exportPage = 2000

// OrderSearch finds and exports the orders of an actor's shop.
type OrderSearch struct {
	reports    *reportrepo.Reports
	summarizer *Summarizer
	orders     *orderrepo.Orders
	people     *account.Directory
}

func NewOrderSearch(reports *reportrepo.Reports, summarizer *Summarizer, orders *orderrepo.Orders, people *account.Directory) *OrderSearch {
	return &OrderSearch{reports, summarizer, orders, people}
}

// Find returns a page of the shop's orders, newest first. A phone narrows it to one buyer.
func (s *OrderSearch) Find(ctx context.Context, actor model.Actor, query model.OrderQuery, phone string, page model.Page,
) (list model.List[model.OrderView], err error) {
	if query, err = s.narrowToBuyer(ctx, query, phone); err != nil {
		return list, model.IgnoreNotFound(err)
	}
	s.summarizer.noteViewed(actor.ShopID)
	orders, err := s.reports.SearchOrders(ctx, actor.ShopID, query, page)
	if err == nil {
		err = s.orders.AddTerms(ctx, orders.Items)
	}
	if err != nil {
		return list, err
	}
	list.Total = orders.Total
	list.Items, err = s.withBuyers(ctx, orders.Items)
	return list, err
}

// Export hands all that Find would find to write, a page at a time, oldest first.
func (s *OrderSearch) Export(ctx context.Context, actor model.Actor, query model.OrderQuery, phone string,
	write func([]model.ExportedOrder) error,
) error {
	query, err := s.narrowToBuyer(ctx, query, phone)
	if err != nil {
		return model.IgnoreNotFound(err)
	}
	for last := (*model.Order)(nil); ; {
		orders, err := s.reports.OrdersAfter(ctx, actor.ShopID, query, last, exportPage)
		if err != nil {
			return err
		}
		rows, err := s.exported(ctx, actor.ShopID, orders)
		if err != nil {
			return err
		}
		if err := write(rows); err != nil || len(orders) < exportPage {
			return err
		}
		last = &orders[len(orders)-1]
	}
}

func (s *OrderSearch) exported(ctx context.Context, shopID int64, orders []model.Order) ([]model.ExportedOrder, error) {
	var refunded []model.OrderID
	for _, o := range orders {
		if o.Status == model.Refunding || o.Status == model.Refunded {
			refunded = append(refunded, o.ID)
		}
	}
	booked, err := s.reports.RefundsBooked(ctx, shopID, refunded)
	if err != nil {
		return nil, err
	}
	views, err := s.withBuyers(ctx, orders)
	return seq.Map(views, func(v model.OrderView) model.ExportedOrder {
		return model.ExportedOrder{OrderView: v, RefundBooked: booked[v.ID]}
	}), err
}

func (s *OrderSearch) narrowToBuyer(ctx context.Context, query model.OrderQuery, phone string) (model.OrderQuery, error) {
	if phone == "" {
		return query, nil
	}
	buyer, err := s.people.ByPhone(ctx, phone)
	if err == nil {
		query.UserID = buyer.ID
	}
	return query, err
}

func (s *OrderSearch) withBuyers(ctx context.Context, orders []model.Order) ([]model.OrderView, error) {
	people, err := s.people.Users(ctx, seq.Map(orders, func(o model.Order) int64 { return o.UserID }))
	return seq.Map(orders, func(o model.Order) model.OrderView {
		return model.OrderView{Order: o, Buyer: new(people[o.UserID].Person())}
	}), err
}
