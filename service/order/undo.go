package order

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/idempotency"
)

// maxUndoable is how many redemptions the counter lists. An earlier one is still found by its code.
const maxUndoable = 50

// AfterUndo runs in the transaction that undoes a redemption. It may move the order on, and returns it.
// Package payment supplies it, since this package may not import that one.
type AfterUndo func(tx *Tx, order model.Order) (model.Order, error)

// Undoable lists the redemptions at the actor's counter that can still be undone, newest first.
func (s *Counter) Undoable(ctx context.Context, actor model.Actor) ([]model.Ticket, error) {
	now := s.clock.Now()
	events, err := s.recentRedemptions(ctx, actor, now)
	if err != nil || len(events) == 0 {
		return nil, err
	}
	byID, err := s.orders.ByID(ctx, seq.Map(events, func(e model.Event) model.OrderID { return e.OrderID }))
	if err != nil {
		return nil, err
	}
	orders := slices.Collect(maps.Values(byID))
	histories, err := s.history.of(ctx, orders)
	if err != nil {
		return nil, err
	}
	people, err := s.people.Users(ctx, seq.Map(orders, func(o *model.Order) int64 { return o.UserID }))
	standing := map[int64]model.Ticket{} // by redemption; an order's earlier ones were undone
	for i, o := range orders {
		if last := lastRedemption(histories[i]); o.Status == model.Redeemed {
			standing[last.ID] = s.newTicket(actor, *o, people[o.UserID].Person(), last, now)
		}
	}
	var tickets []model.Ticket
	for _, e := range events {
		if ticket, ok := standing[e.ID]; ok {
			tickets = append(tickets, ticket)
		}
	}
	return tickets, err
}

func (s *Counter) recentRedemptions(ctx context.Context, actor model.Actor, now time.Time) (events []model.Event, err error) {
	for _, seller := range sellers(actor) {
		more, err := s.orders.RedemptionsSince(ctx, seller, branchOf(actor, seller), now.Add(-model.UndoWindow), maxUndoable)
		if err != nil {
			return nil, err
		}
		events = append(events, more...)
	}
	slices.SortFunc(events, func(a, b model.Event) int { return cmp.Or(b.CreateTime.Compare(a.CreateTime), cmp.Compare(b.ID, a.ID)) })
	return events[:min(len(events), maxUndoable)], nil
}

// mayUndo keeps each counter of a chain to its own redemptions, and so to its own cash. The head's owner may undo any.
func mayUndo(actor model.Actor, order model.Order, redemption model.Event) bool {
	branchID := branchOf(actor, order.ShopID)
	return redemption.BranchID == branchID || branchID == 0 && access.UndoElsewhere.Check(actor) == nil
}

// Undoing is what someone asks for who takes a redemption back.
type Undoing struct {
	Presented
	RedemptionID int64 // or 0 for whichever stands
	Reason       form.Reason
	Refund       bool // the order is to end, rather than be usable again
}

// undoRequest is what a key for an undo is bound to.
type undoRequest struct {
	OrderID      model.OrderID `json:"orderId"`
	RedemptionID int64         `json:"redemptionId"`
	Reason       string        `json:"reason"`
	Refund       bool          `json:"refund"`
}

var errRefundAtBranch = model.Refuse(model.CodeForbidden, "这是总店的订单，只能在总店退款", "This is the head shop's order, and can be refunded only there")

// Undo takes a redemption back. An owner who gives a reason may do so at any time. Money that the counter took is recorded as handed back.
func (s *Counter) Undo(ctx context.Context, actor model.Actor, in Undoing, key string) (ticket model.Ticket, err error) {
	reason, err := in.check(actor)
	if err != nil {
		return ticket, err
	}
	seen, buyer, err := s.find(ctx, actor, in.Presented)
	if err != nil {
		return ticket, err
	}
	if in.Refund && seen.ShopID != actor.ShopID {
		return ticket, errRefundAtBranch
	}
	body := undoRequest{seen.ID, in.RedemptionID, reason, in.Refund}
	request := idempotency.Request{UserID: actor.UserID, BranchID: branchOf(actor, seen.ShopID), Route: "undo", Key: key, Time: s.clock.Now(), Body: body}
	undo := Change{Order: seen, Needs: Needs{Payments: true}, Apply: func(tx *Tx, order model.Order) error {
		undone, err := s.undo(tx, actor, order, body)
		ticket = s.newTicket(actor, undone, buyer, model.EventView{}, tx.Now)
		if order.PayType == model.PayCounter {
			ticket.HandBack = order.PayValue
		}
		return err
	}}
	err = s.mover.inShop(ctx, seen.ShopID, func(tx *shopMoves) error {
		return idempotency.Once(tx.ShopTx, request, &ticket, func() error { return tx.change(undo) })
	})
	return ticket, err
}

// check returns the reason as it is stored.
func (in Undoing) check(actor model.Actor) (reason string, err error) {
	if reason, err = in.Reason.Text(); err != nil || !in.Refund {
		return reason, err
	}
	if err := access.UndoAndRefund.Check(actor); err != nil || reason != "" {
		return reason, err
	}
	return "", model.Invalid("reason", "不能为空：撤销并退款须填写原因", "is required to undo a redemption and refund the order")
}

// undo returns the order as the undo, and all that follows from it, leave it.
func (s *Counter) undo(tx *Tx, actor model.Actor, order model.Order, in undoRequest) (model.Order, error) {
	redemption, err := s.redemptionToUndo(tx, actor, order, in.RedemptionID)
	if err != nil {
		return order, err
	}
	late := in.Reason != "" && access.UndoLate.Check(actor) == nil
	order, err = tx.Move(order, model.Act{Move: model.MoveUndo, ActorID: actor.UserID, BranchID: redemption.BranchID, Late: late, Reason: in.Reason, Now: tx.Now})
	if err == nil {
		order, err = s.afterUndo(tx, order)
	}
	switch {
	case err != nil:
		return order, err
	case in.Refund:
		return tx.end(order, model.Act{ActorID: actor.UserID, Reason: in.Reason})
	}
	return tx.endIfWithdrawn(order)
}

// redemptionToUndo returns the redemption that stands, if the actor may undo it. redemptionID keeps a stale screen from undoing
// a later one than it shows. An order that is not redeemed is left for the move to refuse.
func (s *Counter) redemptionToUndo(tx *Tx, actor model.Actor, order model.Order, redemptionID int64) (last model.Event, err error) {
	if order.Status != model.Redeemed {
		return last, nil
	}
	var refusal *model.Error
	switch last, err = s.orders.LastRedemptionIn(tx.atShop(), order); {
	case err != nil:
		return last, err
	case redemptionID != 0 && last.ID != redemptionID:
		refusal = model.Refuse(model.CodeWrongState, "那次核销已被撤销，订单之后又核销了一次：请重新查询券码",
			"That redemption was undone, and the order has been redeemed again since: look its code up again")
		refusal.Field = "redemptionId"
	case !mayUndo(actor, order, last):
		refusal = model.Refuse(model.CodeWrongState, "订单是在另一家门店核销的，只能在那里撤销", "The order was redeemed at another shop of the chain, and can be undone only there")
	default:
		return last, nil
	}
	refusal.Data = model.Standing{Status: order.Status, Time: order.UpdateTime}
	return last, refusal
}
