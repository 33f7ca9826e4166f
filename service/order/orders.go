package order

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/account"
)

// maxOrderDepth is how far a buyer can page back. Their orders lie on all shards, each of which must sort that many.
const maxOrderDepth = 10_000

// Orders shows an order to its buyer or its shop's owner, and makes the moves that they ask for.
// A method that takes an order trusts that access.Guard returned it for that user.
type Orders struct {
	orders   *orderrepo.Orders
	codes    *orderrepo.RedeemCodes
	payments *paymentrepo.Payments
	shops    *shoprepo.Shops
	people   *account.Directory
	history  *History
	mover    *Mover
	zone     *time.Location
	clock    model.Clock
}

func NewOrders(orders *orderrepo.Orders, codes *orderrepo.RedeemCodes, payments *paymentrepo.Payments, shops *shoprepo.Shops,
	people *account.Directory, history *History, mover *Mover, zone *time.Location, clock model.Clock,
) *Orders {
	return &Orders{orders, codes, payments, shops, people, history, mover, zone, clock}
}

// View returns an order with its history and its gateway payments.
func (s *Orders) View(ctx context.Context, userID int64, order *model.Order) (model.OrderView, error) {
	views, err := s.views(ctx, userID, []model.Order{*order})
	if err != nil {
		return model.OrderView{}, err
	}
	view := views[0]
	if order.UserID != userID {
		people, err := s.people.Users(ctx, []int64{order.UserID})
		if err != nil {
			return view, err
		}
		view.Buyer = new(people[order.UserID].Person())
	}
	if view.Payments, err = s.payments.Shown(ctx, order); err != nil {
		return view, err
	}
	view.Events, err = s.history.of(ctx, *order)
	return view, err
}

// Mine returns a page of a user's own orders, newest first.
func (s *Orders) Mine(ctx context.Context, query model.MyOrders, page model.Page) (list model.List[model.OrderView], err error) {
	if page.Offset()+page.Size > maxOrderDepth {
		return list, model.Invalid("current", "最多只能翻到最近 %d 个订单", "reaches only the latest %d orders", maxOrderDepth)
	}
	orders, err := s.orders.OfBuyer(ctx, query, page)
	if err != nil {
		return list, err
	}
	list.Total = orders.Total
	list.Items, err = s.views(ctx, query.UserID, orders.Items)
	return list, err
}

// views adds each order's shop name and, if the reader is its buyer, its code.
func (s *Orders) views(ctx context.Context, readerID int64, orders []model.Order) ([]model.OrderView, error) {
	shops, err := s.shops.ByID(ctx, seq.Map(orders, func(o model.Order) int64 { return o.ShopID }))
	if err != nil {
		return nil, err
	}
	var own []model.Order
	for _, o := range orders {
		if o.UserID == readerID && o.Status.Live() {
			own = append(own, o)
		}
	}
	codes, err := s.redeemCodes(ctx, own)
	return seq.Map(orders, func(o model.Order) model.OrderView {
		view := model.OrderView{Order: o, RedeemCode: codes[o.ID]}
		if shop := shops[o.ShopID]; shop != nil {
			view.ShopName = shop.Name
		}
		return view
	}), err
}

// Pay takes an unpaid order's price from the buyer's balance at the shop.
func (s *Orders) Pay(ctx context.Context, userID int64, order *model.Order) (model.Order, error) {
	return s.move(ctx, order, model.Act{Move: model.MovePay, ActorID: userID, PayType: model.PayBalance})
}

// Cancel withdraws an unpaid order and puts its unit back on sale.
func (s *Orders) Cancel(ctx context.Context, userID int64, order *model.Order) (model.Order, error) {
	return s.move(ctx, order, model.Act{Move: model.MoveCancel, ActorID: userID})
}

// Refund gives a paid order's money back, or records it as owed, and puts its unit back on sale.
func (s *Orders) Refund(ctx context.Context, userID int64, order *model.Order) (model.Order, error) {
	return s.move(ctx, order, model.Act{Move: model.MoveRefund, ActorID: userID})
}

func (s *Orders) move(ctx context.Context, seen *model.Order, act model.Act) (moved model.Order, err error) {
	freesUnit := act.Move != model.MovePay
	err = s.mover.WithOrder(ctx, seen, freesUnit, func(tx *Tx, order model.Order) (err error) {
		act.Now = s.clock.Now()
		moved, err = tx.Move(order, act)
		return err
	})
	return moved, err
}
