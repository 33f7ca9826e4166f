package report

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/payment"
)

// SiteSearch takes the admin from what a caller can tell to all that they have at any shop. It reads no redeem code.
type SiteSearch struct {
	reports  *reportrepo.Reports
	orders   *orderrepo.Orders
	shops    *shoprepo.Shops
	people   *account.Directory
	payments *payment.Lists
}

func NewSiteSearch(reports *reportrepo.Reports, orders *orderrepo.Orders, shops *shoprepo.Shops, people *account.Directory, payments *payment.Lists,
) *SiteSearch {
	return &SiteSearch{reports, orders, shops, people, payments}
}

// Find tries text as a phone and as each name of an order, since digits alone do not tell which it is. A userID adds that person.
func (s *SiteSearch) Find(ctx context.Context, text string, userID int64, page model.Page) (found model.Found, err error) {
	if err := page.CheckDepth(); err != nil {
		return found, err
	}
	matched, err := s.ordersNamed(ctx, text)
	if err != nil {
		return found, err
	}
	found.Matched = seq.Map(matched, idOfOrder)
	accounts, err := s.accounts(ctx, text, append(seq.Map(matched, func(o model.Order) int64 { return o.UserID }), userID))
	if err != nil || len(accounts)+len(matched) == 0 {
		return found, err
	}
	userIDs := slices.Sorted(maps.Keys(accounts))
	found.Users = seq.Map(userIDs, func(id int64) model.Account { return accounts[id] })
	orders, err := s.pageOfOrders(ctx, matched, userIDs, page)
	if err != nil {
		return found, err
	}
	found.OrderTotal = orders.Total
	if found.Orders, err = withBuyers(ctx, s.people, orders.Items); err != nil {
		return found, err
	}
	if found.Payments, err = s.payments.OfOrders(ctx, seq.Map(orders.Items, idOfOrder)); err != nil {
		return found, err
	}
	if found.Balances, err = s.reports.BalancesOfBuyers(ctx, userIDs); err != nil {
		return found, err
	}
	return found, s.nameShops(ctx, found)
}

func idOfOrder(o model.Order) model.OrderID { return o.ID }

// ordersNamed returns the orders whose ID, transaction ID or merchant order number the text is, newest first.
func (s *SiteSearch) ordersNamed(ctx context.Context, text string) ([]model.Order, error) {
	if text == "" {
		return nil, nil
	}
	// An adapter's ID may hold what BareID and Ungroup take off.
	bare := form.Ungroup(form.BareID(text))
	ids, err := s.reports.OrdersPaidBy(ctx, []string{text, form.BareID(text), bare})
	if err != nil {
		return nil, err
	}
	id, err := s.orderOfNumber(ctx, bare)
	if err != nil {
		return nil, err
	}
	byID, err := s.orders.ByID(ctx, append(ids, id))
	orders := seq.Map(slices.Collect(maps.Values(byID)), func(o *model.Order) model.Order { return *o })
	slices.SortFunc(orders, func(a, b model.Order) int { return cmp.Or(b.CreateTime.Compare(a.CreateTime), cmp.Compare(b.ID, a.ID)) })
	return orders, err
}

// orderOfNumber reads an order's ID, or the number of one of its checkouts or their refunds. It returns 0 for anything else.
func (s *SiteSearch) orderOfNumber(ctx context.Context, number string) (model.OrderID, error) {
	id, ofCheckout := model.OrderOfNumber(number)
	if !ofCheckout {
		return id, nil
	}
	number, _, _ = strings.Cut(number, "_R")
	if known, err := s.reports.HasCheckout(ctx, id, number); !known {
		return 0, err
	}
	return id, nil
}

// accounts returns those of the users that exist, and the one whose phone the text is.
func (s *SiteSearch) accounts(ctx context.Context, text string, ids []int64) (map[int64]model.Account, error) {
	switch user, err := s.people.ByPhone(ctx, form.BareID(text)); {
	case err == nil:
		ids = append(ids, user.ID)
	case model.AsError(err) == nil: // a refusal only means that it is nobody's phone
		return nil, err
	}
	return s.people.Accounts(ctx, ids)
}

// pageOfOrders pages through the matched orders, and then the buyers' others.
func (s *SiteSearch) pageOfOrders(ctx context.Context, matched []model.Order, userIDs []int64, page model.Page) (model.List[model.Order], error) {
	first := matched[min(len(matched), page.Offset()):min(len(matched), page.Offset()+page.Size)]
	others, err := s.reports.OrdersOfBuyers(ctx, userIDs, seq.Map(matched, idOfOrder), max(0, page.Offset()-len(matched)), page.Size-len(first))
	if err == nil {
		err = s.orders.AddTerms(ctx, others.Items)
	}
	return model.List[model.Order]{Items: slices.Concat(first, others.Items), Total: int64(len(matched)) + others.Total}, err
}

func (s *SiteSearch) nameShops(ctx context.Context, found model.Found) error {
	names, err := s.shops.NamesByID(ctx, slices.Concat(
		seq.Map(found.Orders, func(o model.OrderView) int64 { return o.ShopID }), seq.Map(found.Balances, func(b model.ShopBalance) int64 { return b.ShopID })))
	for i, o := range found.Orders {
		found.Orders[i].ShopName = names[o.ShopID]
	}
	for i, b := range found.Balances {
		found.Balances[i].ShopName = names[b.ShopID]
	}
	return err
}
