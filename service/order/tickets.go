package order

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/ratelimit"
)

// wrongCodes leaves room for typing mistakes, and none for guessing one code in 10^12.
var wrongCodes = ratelimit.Limit{
	Name: "wrong-code", Max: 10, Window: time.Minute,
	Refusal: model.Refuse(model.CodeRateLimited, "券码错误次数过多，请一分钟后再试", "Too many wrong codes; wait a minute"),
}

var (
	errCodeUnknown = &model.Error{Code: model.CodeNotFound, Field: "code",
		Message: model.Text{Zh: "本店没有这个券码", En: "This shop has no such code"}}
	errHeadOnly = &model.Error{Code: model.CodeNotFound, Field: "code",
		Message: model.Text{Zh: "这张券只能在总店使用", En: "This voucher can be used only at the head shop"}}
)

// Presented names an order at the counter: by its code, or by an ID that Uncoded listed.
type Presented struct {
	Code    string
	OrderID model.OrderID
}

// sellers are the shops whose orders may come to the actor's counter: their own, and then its head.
func sellers(actor model.Actor) []int64 {
	if actor.HeadID == 0 {
		return []int64{actor.ShopID}
	}
	return []int64{actor.ShopID, actor.HeadID}
}

// branchOf is the actor's counter as the events of a seller's orders name it.
func branchOf(actor model.Actor, seller int64) int64 {
	if seller == actor.ShopID {
		return 0
	}
	return actor.ShopID
}

func takes(actor model.Actor, o *model.Order) bool { return o.ShopID == actor.ShopID || o.AllBranches }

// atAnySeller returns what the first of the counter's sellers has.
func atAnySeller[T any](actor model.Actor, find func(shopID int64) (T, error)) (found T, err error) {
	for _, shopID := range sellers(actor) {
		if found, err = find(shopID); !errors.Is(err, model.ErrNotFound) {
			break
		}
	}
	return found, err
}

// Preview shows what an order is worth and whether it can be redeemed, and changes nothing.
func (s *Counter) Preview(ctx context.Context, actor model.Actor, p Presented) (model.Ticket, error) {
	order, buyer, err := s.find(ctx, actor, p)
	if err != nil {
		return model.Ticket{}, err
	}
	redemption, err := s.history.redemption(ctx, *order)
	ticket := s.newTicket(actor, *order, buyer, redemption, s.clock.Now())
	if where := cmp.Or(redemption.BranchID, order.ShopID); err == nil && redemption.ID != 0 && where != actor.ShopID {
		var names map[int64]string
		names, err = s.shops.NamesByID(ctx, []int64{where})
		ticket.RedeemedAt = names[where]
	}
	return ticket, err
}

// Uncoded lists a buyer's orders that this counter redeems without a code, for buyers whose client shows none: the unpaid and the free.
func (s *Counter) Uncoded(ctx context.Context, actor model.Actor, typedPhone string) ([]model.Ticket, error) {
	buyer, err := s.people.ByPhone(ctx, typedPhone)
	if err != nil {
		return nil, model.IgnoreNotFound(err)
	}
	orders, err := s.orders.UnpaidOrFree(ctx, sellers(actor), buyer.ID, model.MaxPageSize)
	if err != nil {
		return nil, err
	}
	orders, now := slices.DeleteFunc(orders, func(o model.Order) bool { return !takes(actor, &o) }), s.clock.Now()
	return seq.Map(orders, func(o model.Order) model.Ticket { return s.newTicket(actor, o, buyer.Person(), model.EventView{}, now) }), nil
}

func (s *Counter) find(ctx context.Context, actor model.Actor, p Presented) (order *model.Order, buyer model.Person, err error) {
	if p.Code != "" || p.OrderID == 0 {
		if p.OrderID, err = s.orderWithCode(ctx, actor, p.Code); err != nil {
			return nil, buyer, err
		}
	}
	if order, err = atAnySeller(actor, func(shopID int64) (*model.Order, error) { return s.orders.AtShop(ctx, shopID, p.OrderID) }); err != nil {
		return nil, buyer, err
	}
	if !takes(actor, order) {
		return nil, buyer, errHeadOnly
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
	id, err := atAnySeller(actor, func(shopID int64) (model.OrderID, error) { return s.codes.OrderID(ctx, shopID, code) })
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

func (s *Counter) newTicket(actor model.Actor, order model.Order, buyer model.Person, redemption model.EventView, now time.Time) model.Ticket {
	t := model.Ticket{Order: order, Buyer: buyer, RedemptionID: redemption.ID, RedeemedBy: redemption.ActorName}
	if order.Allows(model.MoveRedeem, now) {
		t.NotUsable = order.NotUsableAt(now, s.zone)
		if t.Redeemable = t.NotUsable == nil; t.Redeemable && order.Status == model.Unpaid {
			t.ToCollect = order.PayValue
		}
	}
	if order.Allows(model.MoveUndo, now) && mayUndo(actor, order, redemption.Event) {
		t.UndoUntil = new(order.UseTime.Add(model.UndoWindow))
	}
	return t
}
