package order

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/service/idempotency"
)

// maxUndoable is how many redemptions the counter lists. An earlier one is still found by its code.
const maxUndoable = 50

// AfterUndo runs in the transaction that undoes a redemption. It may move the order on, and returns it.
// Package payment supplies it, since this package may not import that one.
type AfterUndo func(tx *Tx, order model.Order) (model.Order, error)

// Undoable lists the shop's redemptions that can still be undone, newest first.
func (s *Counter) Undoable(ctx context.Context, actor model.Actor) ([]model.Ticket, error) {
	now := s.clock.Now()
	events, err := s.orders.RedemptionsSince(ctx, actor.ShopID, now.Add(-model.UndoWindow), maxUndoable)
	if err != nil || len(events) == 0 {
		return nil, err
	}
	orders, err := s.orders.RedeemedAmong(ctx, actor.ShopID, seq.Map(events, func(e model.Event) model.OrderID { return e.OrderID }))
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, e := range events {
		ids = append(ids, e.ActorID, orders[e.OrderID].UserID)
	}
	people, err := s.people.Users(ctx, ids)
	var tickets []model.Ticket
	for _, e := range events {
		if order, ok := orders[e.OrderID]; ok {
			delete(orders, order.ID) // its earlier redemptions were undone
			redemption := model.EventView{Event: e, ActorName: people[e.ActorID].NickName}
			tickets = append(tickets, newTicket(order, people[order.UserID].Person(), redemption, now))
		}
	}
	return tickets, err
}

// undoRequest is what a key for an undo is bound to.
type undoRequest struct {
	OrderID      model.OrderID `json:"orderId"`
	RedemptionID int64         `json:"redemptionId"`
}

// Undo takes a redemption back: the one with that ID or, given 0, whichever stands.
// Money that the counter took is recorded as handed back.
func (s *Counter) Undo(ctx context.Context, actor model.Actor, p Presented, redemptionID int64, key string) (ticket model.Ticket, err error) {
	seen, buyer, err := s.find(ctx, actor, p)
	if err != nil {
		return ticket, err
	}
	request := idempotency.Request{UserID: actor.UserID, Route: "undo", Key: key, Time: s.clock.Now(), Body: undoRequest{seen.ID, redemptionID}}
	undo := Change{Order: seen, Needs: Needs{Payments: true}, Apply: func(tx *Tx, order model.Order) error {
		if err := s.checkStillStands(tx, order, redemptionID); err != nil {
			return err
		}
		undone, err := tx.Move(order, model.Act{Move: model.MoveUndo, ActorID: actor.UserID, Now: tx.Now})
		if err == nil {
			undone, err = s.afterUndo(tx, undone)
		}
		ticket = newTicket(undone, buyer, model.EventView{}, tx.Now)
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

// checkStillStands keeps a stale screen from undoing a later redemption than the one that it shows.
// An order that is not redeemed is left for the move to refuse.
func (s *Counter) checkStillStands(tx *Tx, order model.Order, redemptionID int64) error {
	if redemptionID == 0 || order.Status != model.Redeemed {
		return nil
	}
	last, err := s.orders.LastRedemptionIn(tx.atShop(), order)
	if err != nil || last.ID == redemptionID {
		return err
	}
	refusal := model.Refuse(model.CodeWrongState, "那次核销已被撤销，订单之后又核销了一次：请重新查询券码",
		"That redemption was undone, and the order has been redeemed again since: look its code up again")
	refusal.Field, refusal.Data = "redemptionId", model.Standing{Status: order.Status, Time: order.UpdateTime}
	return refusal
}
