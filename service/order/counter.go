package order

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/ratelimit"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/idempotency"
)

// wrongCodes leaves room for typing mistakes, and none for guessing one code in 10^12.
var wrongCodes = ratelimit.Limit{
	Name: "wrong-code", Max: 10, Window: time.Minute,
	Refusal: model.Refuse(model.CodeRateLimited, "券码错误次数过多，请一分钟后再试", "Too many wrong codes; wait a minute"),
}

var errCodeUnknown = &model.Error{Code: model.CodeNotFound, Field: "code",
	Message: model.Text{Zh: "本店没有这个券码", En: "This shop has no such code"}}

// Counter is what a cashier does with a buyer's order in the shop.
type Counter struct {
	orders    *orderrepo.Orders
	codes     *orderrepo.RedeemCodes
	people    *account.Directory
	history   *History
	mover     *Mover
	afterUndo AfterUndo
	limiter   *ratelimit.Limiter
	clock     model.Clock
}

func NewCounter(orders *orderrepo.Orders, codes *orderrepo.RedeemCodes, people *account.Directory, history *History,
	mover *Mover, afterUndo AfterUndo, limiter *ratelimit.Limiter, clock model.Clock,
) *Counter {
	return &Counter{orders, codes, people, history, mover, afterUndo, limiter, clock}
}

// Presented names an order at the counter: by its code, or by an ID that Unpaid listed.
type Presented struct {
	Code    string
	OrderID model.OrderID
}

// Preview shows what an order is worth and whether it can be redeemed, and changes nothing.
func (s *Counter) Preview(ctx context.Context, actor model.Actor, p Presented) (model.Ticket, error) {
	order, buyer, err := s.find(ctx, actor, p)
	if err != nil {
		return model.Ticket{}, err
	}
	redemption, err := s.history.redemption(ctx, *order)
	return newTicket(*order, buyer, redemption, s.clock.Now()), err
}

// Unpaid lists a buyer's unpaid orders at the shop, for buyers whose client shows no code.
func (s *Counter) Unpaid(ctx context.Context, actor model.Actor, typedPhone string) ([]model.Ticket, error) {
	buyer, err := s.people.ByPhone(ctx, typedPhone)
	if err != nil {
		return nil, model.IgnoreNotFound(err)
	}
	orders, err := s.orders.Unpaid(ctx, actor.ShopID, buyer.ID, model.MaxPageSize)
	now := s.clock.Now()
	return seq.Map(orders, func(o model.Order) model.Ticket { return newTicket(o, buyer.Person(), model.EventView{}, now) }), err
}

// redeemRequest is what a key for a redemption is bound to.
type redeemRequest struct {
	OrderID   int64 `json:"orderId"`
	Collected bool  `json:"collected"`
}

// Redeem uses an order up. For an unpaid one, collected says that the cashier has taken its price.
func (s *Counter) Redeem(ctx context.Context, actor model.Actor, p Presented, collected bool, key string) (ticket model.Ticket, err error) {
	seen, buyer, err := s.find(ctx, actor, p)
	if err != nil {
		return ticket, err
	}
	cashier, err := s.people.User(ctx, actor.UserID)
	if err != nil {
		return ticket, err
	}
	request := idempotency.Request{UserID: actor.UserID, Route: "redeem", Key: key, Time: s.clock.Now(), Body: redeemRequest{int64(seen.ID), collected}}
	var redeemed model.Order
	redeem := Change{Order: seen, Apply: func(tx *Tx, order model.Order) (err error) {
		act := model.Act{Move: model.MoveRedeem, ActorID: actor.UserID, Now: tx.Now}
		if err := checkRedemption(order, act, p, collected); err != nil {
			return err
		}
		redeemed, err = tx.Move(order, act)
		return err
	}}
	err = s.mover.inShop(ctx, seen.ShopID, func(tx *shopMoves) error {
		return idempotency.Once(tx.ShopTx, request, &ticket, func() error {
			if err := tx.change(redeem); err != nil {
				return err
			}
			event, err := s.orders.LastRedemptionIn(tx.ShopTx, redeemed)
			ticket = newTicket(redeemed, buyer, model.EventView{Event: event, ActorName: cashier.NickName}, redeemed.UpdateTime)
			if collected && redeemed.PayType != model.PayCounter { // the buyer paid online while the cashier took the cash
				ticket.HandBack = redeemed.PayValue
			}
			return err
		})
	})
	return ticket, err
}

// checkRedemption makes sure that the shop has the money, and the buyer is present.
// A redemption that the state table forbids is left for the move to refuse.
func checkRedemption(order model.Order, act model.Act, p Presented, collected bool) error {
	switch _, possible := order.After(act); {
	case !possible:
		return nil
	case order.Status == model.Unpaid && !collected:
		refusal := model.Refuse(model.CodeWrongState, "订单未支付：请先收款 ¥%s，再以 collected: true 核销",
			"The order is unpaid: collect ¥%s, then redeem it with collected: true", model.Yuan(order.PayValue))
		refusal.Field, refusal.Data = "collected", model.Standing{Status: order.Status, Time: order.UpdateTime}
		return refusal
	case order.Status == model.Paid && p.Code == "":
		// Staff can list order IDs, so only the code shows that the buyer is there.
		return model.Invalid("code", "不能为空：已支付的订单须凭券码核销，无需收款", "is required: the order is paid, so take no money and ask for its code")
	}
	return nil
}

func (s *Counter) find(ctx context.Context, actor model.Actor, p Presented) (order *model.Order, buyer model.Person, err error) {
	if p.Code != "" || p.OrderID == 0 {
		if p.OrderID, err = s.orderWithCode(ctx, actor, p.Code); err != nil {
			return nil, buyer, err
		}
	}
	if order, err = s.orders.AtShop(ctx, actor.ShopID, p.OrderID); err != nil {
		return nil, buyer, err
	}
	people, err := s.people.Users(ctx, []int64{order.UserID})
	return order, people[order.UserID].Person(), err
}

// orderWithCode finds the order that has a code. Once a cashier has used up their
// wrong guesses a right one is refused too, or guessing could simply go on.
func (s *Counter) orderWithCode(ctx context.Context, actor model.Actor, typed string) (model.OrderID, error) {
	code := form.Ungroup(typed)
	if len(code) != redeemCodeDigits || strings.Trim(code, "0123456789") != "" {
		return 0, model.Invalid("code", "必须是 %d 位数字", "must be %d digits", redeemCodeDigits)
	}
	guesses := wrongCodes.ForUser(actor.UserID)
	id, err := s.codes.OrderID(ctx, actor.ShopID, code)
	if errors.Is(err, model.ErrNotFound) {
		if err := s.limiter.Use(ctx, guesses); err != nil {
			return 0, err
		}
		return 0, errCodeUnknown
	}
	if err != nil {
		return 0, err
	}
	return id, s.limiter.Check(ctx, guesses)
}

func newTicket(order model.Order, buyer model.Person, redemption model.EventView, now time.Time) model.Ticket {
	t := model.Ticket{Order: order, Buyer: buyer, RedemptionID: redemption.ID, RedeemedBy: redemption.ActorName}
	if _, t.Redeemable = order.After(model.Act{Move: model.MoveRedeem, Now: now}); t.Redeemable && order.Status == model.Unpaid {
		t.ToCollect = order.PayValue
	}
	if _, undoable := order.After(model.Act{Move: model.MoveUndo, Now: now}); undoable {
		t.UndoUntil = new(order.UseTime.Add(model.UndoWindow))
	}
	return t
}
