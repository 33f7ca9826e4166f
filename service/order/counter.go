package order

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/ratelimit"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/idempotency"
)

// Counter is what a cashier does with a buyer's order in the shop. A branch's counter also takes its head's
// orders that are for all branches. Those stay in the head's books, and so in its shard.
type Counter struct {
	orders    *orderrepo.Orders
	codes     *orderrepo.RedeemCodes
	shops     *shoprepo.Shops
	people    *account.Directory
	history   *History
	mover     *Mover
	afterUndo AfterUndo
	limiter   *ratelimit.Limiter
	zone      *time.Location
	clock     model.Clock
}

func NewCounter(orders *orderrepo.Orders, codes *orderrepo.RedeemCodes, shops *shoprepo.Shops, people *account.Directory, history *History,
	mover *Mover, afterUndo AfterUndo, limiter *ratelimit.Limiter, zone *time.Location, clock model.Clock,
) *Counter {
	return &Counter{orders, codes, shops, people, history, mover, afterUndo, limiter, zone, clock}
}

// Redemption is what a cashier asks for.
type Redemption struct {
	Presented
	Collected bool // they have taken an unpaid order's price
	Override  bool // whatever its days and hours say
}

// redeemRequest is what a key for a redemption is bound to.
type redeemRequest struct {
	OrderID   int64 `json:"orderId"`
	Collected bool  `json:"collected"`
	Override  bool  `json:"override"`
}

// Redeem uses an order up.
func (s *Counter) Redeem(ctx context.Context, actor model.Actor, in Redemption, key string) (ticket model.Ticket, err error) {
	if in.Override {
		if err := access.OverrideTerms.Check(actor); err != nil {
			return ticket, err
		}
	}
	seen, buyer, err := s.find(ctx, actor, in.Presented)
	if err != nil {
		return ticket, err
	}
	names, err := s.people.ActorNames(ctx, []model.Actor{actor})
	if err != nil {
		return ticket, err
	}
	branchID := branchOf(actor, seen.ShopID)
	closed, err := s.isClosedBranch(ctx, branchID)
	if err != nil {
		return ticket, err
	}
	request := idempotency.Request{UserID: actor.UserID, BranchID: branchID, Route: "redeem", Key: key, Time: s.clock.Now(),
		Body: redeemRequest{int64(seen.ID), in.Collected, in.Override}}
	var redeemed model.Order
	redeem := Change{Order: seen, Apply: func(tx *Tx, order model.Order) (err error) {
		if err := s.checkRedemption(order, in, tx.Now); err != nil {
			return err
		}
		redeemed, err = tx.Move(order, model.Act{Move: model.MoveRedeem, ActorID: actor.UserID, BranchID: branchID, Override: in.Override, Now: tx.Now})
		return err
	}}
	err = s.mover.inShop(ctx, seen.ShopID, func(tx *shopMoves) error {
		return idempotency.Once(tx.ShopTx, request, &ticket, func() error {
			if closed { // only here, so that a repeat still gets its first answer
				return model.ErrShopClosed
			}
			if err := tx.change(redeem); err != nil {
				return err
			}
			event, err := s.orders.LastRedemptionIn(tx.ShopTx, redeemed)
			ticket = s.newTicket(actor, redeemed, buyer, model.EventView{Event: event, ActorName: names[actor]}, redeemed.UpdateTime)
			if in.Collected && redeemed.PayType != model.PayCounter { // the buyer paid online while the cashier took the cash
				ticket.HandBack = redeemed.PayValue
			}
			return err
		})
	})
	return ticket, err
}

// isClosedBranch asks only about a branch's counter. A closed shop's own orders end by themselves.
func (s *Counter) isClosedBranch(ctx context.Context, branchID int64) (bool, error) {
	if branchID == 0 {
		return false, nil
	}
	shops, err := s.shops.ByID(ctx, []int64{branchID})
	return shops[branchID] != nil && shops[branchID].CloseTime != nil, err
}

// checkRedemption makes sure that the order's terms are met, the shop has the money, and the buyer is present.
// A redemption that the state table forbids is left for the move to refuse.
func (s *Counter) checkRedemption(order model.Order, in Redemption, now time.Time) error {
	switch notUsable := order.NotUsableAt(now, s.zone); {
	case !order.Allows(model.MoveRedeem, now):
		return nil
	case notUsable != nil && !in.Override:
		return notUsable.Refusal(s.zone)
	case order.Status == model.Unpaid && !in.Collected:
		refusal := model.Refuse(model.CodeWrongState, "订单未支付：请先收款 ¥%s，再以 collected: true 核销",
			"The order is unpaid: collect ¥%s, then redeem it with collected: true", model.Yuan(order.PayValue))
		refusal.Field, refusal.Data = "collected", model.Standing{Status: order.Status, Time: order.UpdateTime}
		return refusal
	case order.Status == model.Paid && order.PayType != model.PayFree && in.Code == "":
		// Staff can list order IDs, so only the code shows that the buyer whose money it is stands there.
		return model.Invalid("code", "不能为空：已支付的订单须凭券码核销，无需收款", "is required: the order is paid, so take no money and ask for its code")
	}
	return nil
}
