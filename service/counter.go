package service

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// wrongCodes leaves room for typing mistakes, and none for guessing one code in 10^12.
var wrongCodes = repository.Limit{Name: "wrong-code", Max: 10, Window: time.Minute}

var (
	errCodeUnknown = &model.Error{Code: model.CodeNotFound, Field: "code",
		Message: model.Text{Zh: "本店没有这个券码", En: "This shop has no such code"}}
	errTooManyWrong = model.Refuse(model.CodeRateLimited, "券码错误次数过多，请一分钟后再试", "Too many wrong codes; wait a minute")
)

// Counter is what a cashier does with a buyer's order.
type Counter struct{ *core }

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
	by, err := s.redeemedBy(ctx, *order)
	return newTicket(*order, buyer, by, s.Now()), err
}

// Unpaid lists a buyer's unpaid orders at the shop, for buyers whose client shows no code.
func (s *Counter) Unpaid(ctx context.Context, actor model.Actor, typedPhone string) ([]model.Ticket, error) {
	buyer, err := s.userByPhone(ctx, typedPhone)
	if err != nil {
		return nil, unlessMissing(err)
	}
	orders, err := s.db.UnpaidOrders(ctx, actor.ShopID, buyer.ID, model.MaxPageSize)
	now := s.Now()
	return pluck(orders, func(o model.Order) model.Ticket { return newTicket(o, buyer.Person(), "", now) }), err
}

// Redeem uses an order up. For an unpaid one, collected says that the cashier has taken its price.
func (s *Counter) Redeem(ctx context.Context, actor model.Actor, p Presented, collected bool, key string) (ticket model.Ticket, err error) {
	seen, buyer, err := s.find(ctx, actor, p)
	if err != nil {
		return ticket, err
	}
	cashier, err := s.db.User(ctx, actor.UserID)
	if err != nil {
		return ticket, err
	}
	err = s.moving(ctx, actor.ShopID, seen.VoucherID, false, func(m *mover) error {
		return once(m.ShopTx, s.request(actor.UserID, "redeem", key, int64(seen.ID), collected), &ticket, func() error {
			order, err := m.LockOrder(seen.ID)
			if err != nil {
				return err
			}
			act := model.Act{Move: model.MoveRedeem, ActorID: actor.UserID, Now: s.Now()}
			if err := s.checkRedemption(order, act, p, collected); err != nil {
				return err
			}
			order, err = m.apply(order, act)
			ticket = newTicket(order, buyer, cashier.NickName, act.Now)
			return err
		})
	})
	return ticket, err
}

// checkRedemption guards the money in a redemption that the state table allows.
func (s *Counter) checkRedemption(order model.Order, act model.Act, p Presented, collected bool) error {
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

// Undo takes a redemption back. Money that the counter took is recorded as handed back.
func (s *Counter) Undo(ctx context.Context, actor model.Actor, p Presented) (ticket model.Ticket, err error) {
	seen, buyer, err := s.find(ctx, actor, p)
	if err != nil {
		return ticket, err
	}
	err = s.moving(ctx, actor.ShopID, seen.VoucherID, true, func(m *mover) error {
		order, err := m.LockOrder(seen.ID)
		if err != nil {
			return err
		}
		act := model.Act{Move: model.MoveUndo, ActorID: actor.UserID, Now: s.Now()}
		if order, err = m.apply(order, act); err == nil && order.PayType.Gateway() {
			order, err = finishRefund(m, order, act.Now)
		}
		ticket = newTicket(order, buyer, "", act.Now)
		return err
	})
	return ticket, err
}

func (s *Counter) find(ctx context.Context, actor model.Actor, p Presented) (order *model.Order, buyer model.Person, err error) {
	if p.Code != "" || p.OrderID == 0 {
		if p.OrderID, err = s.lookUp(ctx, actor, p.Code); err != nil {
			return nil, buyer, err
		}
	}
	if order, err = s.db.ShopOrder(ctx, actor.ShopID, p.OrderID); err != nil {
		return nil, buyer, err
	}
	people, err := s.db.Users(ctx, []int64{order.UserID})
	return order, people[order.UserID].Person(), err
}

// lookUp finds the order that has a code. Once a cashier has used up their
// wrong guesses a right one is refused too, or guessing could simply go on.
func (s *Counter) lookUp(ctx context.Context, actor model.Actor, typed string) (model.OrderID, error) {
	code := model.Ungroup(typed)
	if len(code) != redeemCodeDigits || strings.Trim(code, "0123456789") != "" {
		return 0, model.Invalid("code", "必须是 %d 位数字", "must be %d digits", redeemCodeDigits)
	}
	cashier := strconv.FormatInt(actor.UserID, 10)
	id, err := s.db.OrderByCode(ctx, actor.ShopID, code)
	if errors.Is(err, model.ErrNotFound) {
		if err := s.take(ctx, wrongCodes, cashier, errTooManyWrong); err != nil {
			return 0, err
		}
		return 0, errCodeUnknown
	}
	if err != nil {
		return 0, err
	}
	within, err := s.redis.Within(ctx, wrongCodes, cashier)
	if err == nil && !within {
		return 0, errTooManyWrong
	}
	return id, err
}

func newTicket(order model.Order, buyer model.Person, redeemedBy string, now time.Time) model.Ticket {
	t := model.Ticket{Order: order, Buyer: buyer, RedeemedBy: redeemedBy}
	if _, t.Redeemable = order.After(model.Act{Move: model.MoveRedeem, Now: now}); t.Redeemable && order.Status == model.Unpaid {
		t.ToCollect = order.PayValue
	}
	if _, undoable := order.After(model.Act{Move: model.MoveUndo, Now: now}); undoable {
		t.UndoUntil = new(order.UseTime.Add(model.UndoWindow))
	}
	return t
}
