package order

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/service/stage"
)

// look is one reader's look at one order.
type look struct {
	order    *model.Order
	readerID int64
}

func (l look) byBuyer() bool   { return l.readerID == l.order.UserID }
func (l look) showsCode() bool { return l.byBuyer() && l.order.Status.Live() }

func idOfOrder(o *model.Order) model.OrderID { return o.ID }

// View returns an order with its history and its gateway payments.
func (s *Orders) View(ctx context.Context, userID int64, order *model.Order) (model.OrderView, error) {
	l := look{order, userID}
	view, err := s.looks.Do(ctx, stage.None{}, l)
	if err == nil && l.showsCode() && view.RedeemCode == "" {
		view.RedeemCode, err = s.codes.issueOne(ctx, order)
	}
	return view, err
}

// RedeemCode returns the code of a live order. Only its buyer may see it.
func (s *Orders) RedeemCode(ctx context.Context, order *model.Order) (string, error) {
	if !order.Status.Live() {
		return "", order.WrongState(model.Act{Move: model.MoveRedeem}, "", s.zone)
	}
	view, err := s.View(ctx, order.UserID, order)
	return view.RedeemCode, err
}

// viewAll answers a batch of looks with one read of each table. It takes no lock and writes nothing, so no shop can stall it.
func (s *Orders) viewAll(ctx context.Context, _ stage.None, looks []look, views []model.OrderView) error {
	if err := s.summarize(ctx, looks, views); err != nil {
		return err
	}
	orders := seq.Map(looks, func(l look) *model.Order { return l.order })
	payments, err := s.payments.Shown(ctx, seq.Map(orders, idOfOrder))
	if err != nil {
		return err
	}
	histories, err := s.history.of(ctx, orders)
	if err != nil {
		return err
	}
	for i, o := range orders {
		views[i].Events, views[i].Payments = histories[i], append([]model.OrderPayment{}, payments[o.ID]...)
	}
	return s.addBuyers(ctx, looks, views)
}

// summarize starts each view with its order, its shop's name, and its code if one has been made and the reader may see it.
func (s *Orders) summarize(ctx context.Context, looks []look, views []model.OrderView) error {
	shopNames, err := s.shops.NamesByID(ctx, seq.Map(looks, func(l look) int64 { return l.order.ShopID }))
	if err != nil {
		return err
	}
	for i, l := range looks {
		views[i] = model.OrderView{Order: *l.order, ShopName: shopNames[l.order.ShopID]}
	}
	return s.codes.addStored(ctx, looks, views)
}

// addBuyers tells staff whose orders they are looking at.
func (s *Orders) addBuyers(ctx context.Context, looks []look, views []model.OrderView) error {
	var ids []int64
	for _, l := range looks {
		if !l.byBuyer() {
			ids = append(ids, l.order.UserID)
		}
	}
	buyers, err := s.people.Users(ctx, ids)
	for i, l := range looks {
		if !l.byBuyer() {
			views[i].Buyer = new(buyers[l.order.UserID].Person())
		}
	}
	return err
}
