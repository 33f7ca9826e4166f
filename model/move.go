package model

import (
	"slices"
	"time"
)

// Move is something that can happen to an order.
type Move string

// Moves are stored in events and shown in the API.
const (
	MovePlace      Move = "place" // shown from the order itself, never stored
	MovePay        Move = "pay"
	MoveCancel     Move = "cancel"
	MoveExpire     Move = "expire"
	MoveRedeem     Move = "redeem"
	MoveUndo       Move = "undo"
	MoveRefund     Move = "refund"
	MoveRefundSent Move = "refund_sent"
	// MoveReplacePayment lets another gateway payment pay an order whose own has gone back.
	MoveReplacePayment Move = "replace_payment"
)

// StoredMoves are the moves that the state table has, each once.
func StoredMoves() []Move {
	var moves []Move
	for _, t := range transitions {
		moves = append(moves, t.move)
	}
	slices.Sort(moves)
	return slices.Compact(moves)
}

// UndoWindow is how long a redemption can be taken back, but for an owner who gives a reason.
const UndoWindow = 10 * time.Minute

// transitions is the whole of an order's life. The first matching row counts.
var transitions = []struct {
	from OrderStatus
	move Move
	when func(PayType) bool // nil: however it was paid
	to   OrderStatus
}{
	{Unpaid, MovePay, nil, Paid},
	{Unpaid, MoveCancel, nil, Cancelled},
	{Paid, MoveCancel, func(p PayType) bool { return p == PayFree }, Cancelled},
	{Unpaid, MoveExpire, nil, Cancelled},
	{Unpaid, MoveRedeem, nil, Redeemed},
	{Paid, MoveRedeem, nil, Redeemed},
	{Redeemed, MoveUndo, func(p PayType) bool { return p == PayCounter }, Unpaid},
	{Redeemed, MoveUndo, nil, Paid},
	{Paid, MoveRefund, PayType.External, Refunding},
	{Paid, MoveRefund, nil, Refunded},
	{Paid, MoveExpire, PayType.External, Refunding},
	{Paid, MoveExpire, nil, Refunded},
	{Refunding, MoveRefundSent, nil, Refunded},
	{Paid, MoveReplacePayment, PayType.Gateway, Paid},
	{Redeemed, MoveReplacePayment, PayType.Gateway, Redeemed},
	{Refunded, MoveReplacePayment, PayType.Gateway, Paid},
}

// Act is a move, with who makes it and when.
type Act struct {
	Move      Move
	ActorID   int64   // 0 for the sweep and for a gateway
	PayType   PayType // how, for MovePay and MoveReplacePayment
	Unit      int     // which one, if MoveReplacePayment revives an order of a flash sale
	BranchID  int64   // where, for MoveRedeem and its MoveUndo; 0 is the order's own shop
	Override  bool    // MoveRedeem sets the order's terms aside
	Late      bool    // MoveUndo sets its window aside
	Withdrawn bool    // the move ends an order because its voucher was withdrawn
	Reason    string  // in the actor's words
	Now       time.Time
	Zone      *time.Location // in which MovePay counts valid days
}

// Allows reports whether the state table and the order's deadlines allow a move at now.
func (o *Order) Allows(move Move, now time.Time) bool {
	_, inTable := o.target(move)
	return inTable && o.inTime(move, now)
}

// After returns the order as act leaves it, and false if act is not possible.
func (o Order) After(act Act) (Order, bool) {
	to, inTable := o.target(act.Move)
	if !inTable || !act.Late && !o.inTime(act.Move, act.Now) {
		return o, false
	}
	now := &act.Now
	switch {
	case act.Move == MoveReplacePayment && to == o.Status:
		o.PayType = act.PayType
		return o, true // its times go on saying when it reached this status
	case act.Move == MoveReplacePayment:
		o.PayType, o.RefundTime = act.PayType, nil
		if act.Unit != 0 {
			o.Live = &act.Unit
		}
	case act.Move == MovePay:
		o.PayType, o.PayTime, o.UseBy = act.PayType, now, earlier(o.UseBy, o.ValidUntil(act.Now, act.Zone))
	case to == Redeemed && o.Status == Unpaid:
		o.PayType, o.PayTime, o.UseTime = PayCounter, now, now
	case to == Redeemed:
		o.UseTime = now
	case to == Unpaid || to == Cancelled:
		o.PayType, o.PayTime, o.UseTime = NotPaid, nil, nil
	case to == Paid:
		o.UseTime = nil
	case to == Refunded:
		o.RefundTime = now
	}
	if !to.Live() {
		o.Live = nil
	}
	o.Status, o.UpdateTime = to, act.Now
	o.DueTime = o.due()
	return o, true
}

// Payable reports whether money that came now would pay the order.
func (o Order) Payable(now time.Time) bool { return o.Allows(MovePay, now) }

func (o *Order) target(move Move) (OrderStatus, bool) {
	for _, t := range transitions {
		if t.from == o.Status && t.move == move && (t.when == nil || t.when(o.PayType)) {
			return t.to, true
		}
	}
	return 0, false
}

// inTime checks a move against the order's deadlines, so that they hold however late the sweep runs.
func (o *Order) inTime(move Move, now time.Time) bool {
	switch move {
	case MovePay, MoveRedeem:
		return !o.Overdue(now)
	case MoveExpire:
		return o.Overdue(now)
	case MoveReplacePayment: // a refunded order has the deadlines of an unpaid one
		deadline := earlier(o.PayBy, o.UseBy)
		return o.Status.Live() || deadline == nil || now.Before(*deadline)
	case MoveUndo:
		return o.UseTime != nil && !now.After(o.UseTime.Add(UndoWindow))
	default:
		return true
	}
}

// Event records one move of one order. Events are only ever added.
type Event struct {
	ID         int64       `json:"-"`
	ShopID     int64       `json:"-"`
	OrderID    OrderID     `json:"-"`
	Move       Move        `json:"move"`
	FromStatus OrderStatus `json:"from,omitzero"`
	ToStatus   OrderStatus `json:"to"`
	PayType    PayType     `json:"payType,omitzero"`
	Amount     int64       `json:"amount"` // the order's price
	ActorID    int64       `json:"actorId,omitzero"`
	BranchID   int64       `json:"branchId,omitzero"`
	Override   bool        `json:"override,omitzero"`
	Withdrawn  bool        `json:"withdrawn,omitzero"`
	Reason     string      `json:"reason,omitzero"`
	CreateTime time.Time   `json:"time"`
}

// Actor is who made the event, at the shop whose name for them counts. buyerID is the order's, and headID that of its shop.
// A buyer acts at no shop, even one who is on its staff.
func (e Event) Actor(buyerID, headID int64) Actor {
	switch atCounter := e.Move == MoveRedeem || e.Move == MoveUndo; {
	case e.ActorID == 0 || e.ActorID == buyerID && !atCounter:
		return Actor{UserID: e.ActorID}
	case e.BranchID != 0:
		return Actor{UserID: e.ActorID, ShopID: e.BranchID, HeadID: e.ShopID}
	}
	return Actor{UserID: e.ActorID, ShopID: e.ShopID, HeadID: headID}
}

// NewEvents records that act turned before into after.
func NewEvents(before, after Order, act Act) []Event {
	e := Event{
		ShopID: before.ShopID, OrderID: before.ID, Move: act.Move, FromStatus: before.Status, ToStatus: after.Status,
		// Undoing a counter payment, or cancelling a free order, clears the order's pay type; the event keeps it.
		PayType: max(before.PayType, after.PayType),
		Amount:  before.PayValue, ActorID: act.ActorID, BranchID: act.BranchID, Override: act.Override,
		Withdrawn: act.Withdrawn, Reason: act.Reason, CreateTime: act.Now,
	}
	if act.Move != MoveReplacePayment {
		return []Event{e}
	}
	// An event has one pay type, so the statement needs two: one takes the old payment off, and one books the new.
	off, on := e, e
	off.ToStatus, off.PayType = Unpaid, before.PayType
	on.Move, on.FromStatus, on.PayType = MovePay, Unpaid, after.PayType
	return []Event{off, on}
}

// EventView is an event with the names of its actor and its branch.
type EventView struct {
	Event
	ActorName  string `json:"actorName,omitzero"`
	BranchName string `json:"branchName,omitzero"`
}

// Standing is the data of a wrong_state refusal: what happened to the order, when, and by whom.
type Standing struct {
	Status OrderStatus `json:"status"`
	Time   time.Time   `json:"time"`
	By     string      `json:"by,omitzero"`
}

// WrongState explains why act is not possible. by names who made the order's last move, if anyone.
func (o *Order) WrongState(act Act, by string, zone *time.Location) *Error {
	clock := func(t time.Time) string { return t.In(zone).Format(time.DateTime) }
	var err *Error
	switch _, inTable := o.target(act.Move); {
	case inTable && act.Move == MoveUndo:
		err = Refuse(CodeWrongState, "订单已核销（%s），超过 %d 分钟不能撤销，除非店主填写原因",
			"The order was redeemed at %s; it can be undone for only %d minutes, unless an owner gives a reason",
			clock(o.UpdateTime), int(UndoWindow.Minutes()))
	case inTable && o.DueTime != nil:
		err = Refuse(CodeWrongState, "订单已于 %s 过期", "The order expired at %s", clock(*o.DueTime))
	case by != "":
		err = Refuse(CodeWrongState, "订单%s（%s，操作人：%s）", "The order is %s (since %s, by %s)", o.Status.Name(), clock(o.UpdateTime), by)
	default:
		err = Refuse(CodeWrongState, "订单%s（%s）", "The order is %s (since %s)", o.Status.Name(), clock(o.UpdateTime))
	}
	err.Data = Standing{Status: o.Status, Time: o.UpdateTime, By: by}
	return err
}
