// Package report answers the questions of staff and admins about what was sold. It writes only its own summaries.
package report

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/payment"
)

// OrderSearch finds the orders of an actor's shop, and exports them and their payments.
type OrderSearch struct {
	reports    *reportrepo.Reports
	summarizer *Summarizer
	orders     *orderrepo.Orders
	people     *account.Directory
	payments   *payment.Lists
}

func NewOrderSearch(reports *reportrepo.Reports, summarizer *Summarizer, orders *orderrepo.Orders, people *account.Directory, payments *payment.Lists,
) *OrderSearch {
	return &OrderSearch{reports, summarizer, orders, people, payments}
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
	list.Items, err = withBuyers(ctx, s.people, orders.Items)
	return list, err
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

func withBuyers(ctx context.Context, people *account.Directory, orders []model.Order) ([]model.OrderView, error) {
	buyers, err := people.Users(ctx, seq.Map(orders, func(o model.Order) int64 { return o.UserID }))
	return seq.Map(orders, func(o model.Order) model.OrderView {
		return model.OrderView{Order: o, Buyer: new(buyers[o.UserID].Person())}
	}), err
}
