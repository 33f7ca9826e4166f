package order

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/stage"
)

// Orders shows an order to its buyer or its shop's owner, and makes the moves that they ask for.
// A method that takes an order trusts that access.Guard returned it for that user.
type Orders struct {
	orders   *orderrepo.Orders
	codes    *RedeemCodes
	payments *paymentrepo.Payments
	shops    *shoprepo.Shops
	people   *account.Directory
	history  *History
	mover    *Mover
	zone     *time.Location
	looks    *batch.Batcher[stage.None, look, model.OrderView]
}

func NewOrders(orders *orderrepo.Orders, codes *RedeemCodes, payments *paymentrepo.Payments, shops *shoprepo.Shops,
	people *account.Directory, history *History, mover *Mover, stages *stage.Set, zone *time.Location,
) *Orders {
	s := &Orders{orders, codes, payments, shops, people, history, mover, zone, nil}
	s.looks = stage.New(stages, "look", s.viewAll)
	return s
}

// Mine returns a page of a user's own orders, newest first.
func (s *Orders) Mine(ctx context.Context, query model.MyOrders, page model.Page) (list model.List[model.OrderView], err error) {
	if err := page.CheckDepth(); err != nil {
		return list, err
	}
	orders, err := s.orders.OfBuyer(ctx, query, page)
	if err != nil {
		return list, err
	}
	looks := make([]look, len(orders.Items))
	for i := range looks {
		looks[i] = look{&orders.Items[i], query.UserID}
	}
	list.Total, list.Items = orders.Total, make([]model.OrderView, len(looks))
	if err := s.summarize(ctx, looks, list.Items); err != nil {
		return list, err
	}
	return list, s.codes.addMissing(ctx, looks, list.Items)
}

// Pay takes an unpaid order's price from the buyer's balance at the shop.
func (s *Orders) Pay(ctx context.Context, userID int64, order *model.Order) (model.Order, error) {
	if order.Status == model.Paid && order.PayType == model.PayFree { // a client may pay whatever it has ordered
		return *order, nil
	}
	return s.move(ctx, order, model.Act{Move: model.MovePay, ActorID: userID, PayType: model.PayBalance})
}

// Cancel withdraws an unpaid or a free order, and puts its unit back on sale.
func (s *Orders) Cancel(ctx context.Context, userID int64, order *model.Order) (model.Order, error) {
	return s.move(ctx, order, model.Act{Move: model.MoveCancel, ActorID: userID})
}

// Refund gives a paid order's money back, or records it as owed, and puts its unit back on sale.
func (s *Orders) Refund(ctx context.Context, userID int64, order *model.Order) (model.Order, error) {
	return s.move(ctx, order, model.Act{Move: model.MoveRefund, ActorID: userID})
}

func (s *Orders) move(ctx context.Context, seen *model.Order, act model.Act) (model.Order, error) {
	needs := Needs{
		Stock: act.Move != model.MovePay && seen.Live != nil, Balance: act.Move == model.MovePay || seen.PayType == model.PayBalance, Payments: seen.PayType.Gateway(),
	}
	return s.mover.Change(ctx, Change{Order: seen, Needs: needs, Apply: func(tx *Tx, order model.Order) error {
		act.Now = tx.Now
		_, err := tx.Move(order, act)
		return err
	}})
}
