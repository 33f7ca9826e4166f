package service

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// maxOrderDepth is how far a buyer can page back. Their orders lie on all shards, each of which must sort that many.
const maxOrderDepth = 10_000

// purchases keeps one account from filling a shop's books with unpaid orders of an ordinary voucher.
var (
	purchases           = repository.Limit{Name: "purchase", Max: 600, Window: time.Minute}
	errTooManyPurchases = model.Refuse(model.CodeRateLimited, "下单过于频繁，请一分钟后再试", "Too many orders; wait a minute")
)

// Orders is an order as its buyer, or the shop's owner, deals with it.
// To anyone else the order does not exist.
type Orders struct{ *core }

// Buy places an order of an ordinary voucher. With a key, a repeated request returns the first order.
func (s *Orders) Buy(ctx context.Context, userID int64, voucherID model.Field[int64], key string) (id model.OrderID, err error) {
	if !voucherID.Given {
		return 0, model.Invalid("voucherId", "不能为空", "is required")
	}
	shopID, err := s.db.VoucherShop(ctx, voucherID.Value)
	if err != nil {
		return 0, err
	}
	if err := s.take(ctx, purchases, strconv.FormatInt(userID, 10), errTooManyPurchases); err != nil {
		return 0, err
	}
	placed := false
	buy := func(tx *repository.ShopTx) error {
		placed = false
		return once(tx, s.request(userID, "buy", key, voucherID.Value), &id, func() (err error) {
			id, err = s.place(ctx, tx, userID, voucherID.Value)
			placed = true
			return err
		})
	}
	err = s.redrawing(func() error { return s.db.InShop(ctx, shopID, buy) })
	if errors.Is(err, repository.ErrUnknownOutcome) {
		return 0, model.ErrOrderPending
	}
	if err == nil && placed {
		s.metrics.ordersPlaced.Inc()
	}
	return id, err
}

func (s *Orders) place(ctx context.Context, tx *repository.ShopTx, userID, voucherID int64) (model.OrderID, error) {
	v, err := tx.Voucher(voucherID)
	if err != nil {
		return 0, err
	}
	if v.Type != model.VoucherOrdinary {
		return 0, model.Invalid("voucherId", "是秒杀券，请通过秒杀接口抢购", "is a flash sale: use /voucher-order/seckill/%d", voucherID)
	}
	now := s.Now()
	if refusal := v.OnSale(now); refusal != nil {
		return 0, refusal
	}
	buyer := []repository.Holder{{UserID: userID}}
	if err := s.drawIDs(ctx, buyer); err != nil {
		return 0, err
	}
	return buyer[0].ID, tx.AddOrders(model.NewOrder(v, now), buyer)
}

// Get returns an order with its history.
func (s *Orders) Get(ctx context.Context, userID int64, id model.OrderID) (model.OrderView, error) {
	order, err := s.visible(ctx, userID, id, true)
	if err != nil {
		return model.OrderView{}, err
	}
	views, err := s.views(ctx, userID, []model.Order{*order})
	if err != nil {
		return model.OrderView{}, err
	}
	view := views[0]
	if order.UserID != userID {
		people, err := s.db.Users(ctx, []int64{order.UserID})
		if err != nil {
			return view, err
		}
		view.Buyer = new(people[order.UserID].Person())
	}
	view.Events, err = s.history(ctx, *order)
	return view, err
}

// Mine returns a page of the user's orders, newest first. A status of 0 matches all.
func (s *Orders) Mine(ctx context.Context, userID int64, status model.OrderStatus, page model.Page) (list model.List[model.OrderView], err error) {
	if page.Offset()+page.Size > maxOrderDepth {
		return list, model.Invalid("current", "最多只能翻到最近 %d 个订单", "reaches only the latest %d orders", maxOrderDepth)
	}
	orders, err := s.db.OrdersOf(ctx, userID, status, page)
	if err != nil {
		return list, err
	}
	list.Total = orders.Total
	list.Items, err = s.views(ctx, userID, orders.Items)
	return list, err
}

// views adds each order's shop name and, if the reader is its buyer, its code.
func (s *Orders) views(ctx context.Context, readerID int64, orders []model.Order) ([]model.OrderView, error) {
	shops, err := s.db.Shops(ctx, pluck(orders, func(o model.Order) int64 { return o.ShopID }))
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
	return pluck(orders, func(o model.Order) model.OrderView {
		view := model.OrderView{Order: o, RedeemCode: codes[o.ID]}
		if shop := shops[o.ShopID]; shop != nil {
			view.ShopName = shop.Name
		}
		return view
	}), err
}

// history lists an order's placing and its moves, with the names of those who made them.
func (c *core) history(ctx context.Context, o model.Order) ([]model.EventView, error) {
	moves, err := c.db.Events(ctx, o.ShopID, o.ID)
	if err != nil {
		return nil, err
	}
	placing := model.Event{Move: model.MovePlace, ToStatus: model.Unpaid, Amount: o.PayValue, ActorID: o.UserID, CreateTime: o.CreateTime}
	events := append([]model.Event{placing}, moves...)
	people, err := c.db.Users(ctx, pluck(events, func(e model.Event) int64 { return e.ActorID }))
	return pluck(events, func(e model.Event) model.EventView {
		return model.EventView{Event: e, ActorName: people[e.ActorID].NickName}
	}), err
}

// Pay takes an unpaid order's price from the buyer's balance at the shop.
func (s *Orders) Pay(ctx context.Context, userID int64, id model.OrderID) (model.Order, error) {
	return s.move(ctx, id, model.Act{Move: model.MovePay, ActorID: userID, PayType: model.PayBalance})
}

// Cancel withdraws an unpaid order and puts its unit back on sale.
func (s *Orders) Cancel(ctx context.Context, userID int64, id model.OrderID) (model.Order, error) {
	return s.move(ctx, id, model.Act{Move: model.MoveCancel, ActorID: userID})
}

// Refund gives a paid order's money back, or records it as owed, and puts its unit back on sale.
func (s *Orders) Refund(ctx context.Context, userID int64, id model.OrderID) (model.Order, error) {
	return s.move(ctx, id, model.Act{Move: model.MoveRefund, ActorID: userID})
}

func (s *Orders) move(ctx context.Context, id model.OrderID, act model.Act) (order model.Order, err error) {
	withdraws := act.Move != model.MovePay // only the buyer can spend their balance
	seen, err := s.visible(ctx, act.ActorID, id, withdraws)
	if err != nil {
		return order, err
	}
	err = s.moving(ctx, seen.ShopID, seen.VoucherID, withdraws, func(m *mover) error {
		if order, err = m.LockOrder(id); err != nil {
			return err
		}
		act.Now = s.Now()
		order, err = m.apply(order, act)
		return err
	})
	return order, err
}

// visible returns the order if the user is its buyer or, with ownerToo, an owner of its shop.
func (s *Orders) visible(ctx context.Context, userID int64, id model.OrderID, ownerToo bool) (*model.Order, error) {
	order, err := s.db.Order(ctx, id)
	if err != nil || order.UserID == userID {
		return order, err
	}
	if !ownerToo {
		return nil, model.ErrOrderNotFound
	}
	if _, err = s.actor(ctx, userID, order.ShopID, model.RoleOwner); model.AsError(err) != nil {
		return nil, model.ErrOrderNotFound
	}
	return order, err
}
