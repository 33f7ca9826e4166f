package model

import (
	"cmp"
	"time"

	"github.com/voucherd/voucherd/pkg/idworker"
)

// ImportedOrder is an order with the history and the money that its status implies.
type ImportedOrder struct {
	Order
	Events  []Event
	Entries []Entry // the last one holds the buyer's balance so far
	Payment *Payment
}

// buyerSoFar sums up one buyer's orders at one shop, up to the last that was converted.
type buyerSoFar struct {
	shopID, userID, voucherID int64
	live                      int // of that voucher
	balance                   int64
	hasBalance                bool
}

// histories are the moves that lead to each status. A balance is refunded in one move.
var histories = map[OrderStatus][]Move{
	Unpaid: nil, Paid: {MovePay}, Redeemed: {MovePay, MoveRedeem}, Cancelled: {MoveCancel},
	Refunding: {MovePay, MoveRefund}, Refunded: {MovePay, MoveRefund, MoveRefundSent},
}

// Order converts an order, whose row also holds its voucher's columns. Rows
// must come sorted by shop, buyer, voucher and ID.
func (c *Converter) Order(row SourceRow) ImportedOrder {
	v := reading{SourceRow: row}.offer("voucher_id")
	r := c.read("tb_voucher_order", row)
	if row["voucher"] == "" {
		r.decide("its voucher is gone: kept, with the price 0")
	}
	created := r.timeOr("create_time", cmp.Or(r.instant("pay_time"), r.instant("update_time")))
	o := ImportedOrder{Order: NewOrder(&v, created)}
	o.ID, o.UserID = OrderID(r.raw("id")), r.reference("user_id")
	if !r.instant("create_time").IsZero() && idworker.Time(int64(o.ID)).Sub(created) > time.Hour {
		r.decide("its ID runs ahead of its time: kept, and no new ID can equal it")
	}
	if c.buyer.shopID != o.ShopID || c.buyer.userID != o.UserID {
		c.buyer = buyerSoFar{shopID: o.ShopID, userID: o.UserID}
	}
	o.replay(r)
	c.numberLive(r, &o)
	switch {
	case o.PayType == PayBalance:
		c.book(r, &o)
	case o.PayType.Gateway():
		o.Payment = importedPayment(r, o.Order)
	}
	c.count(o)
	return o
}

// replay takes the order through the state table to the source's status.
func (o *ImportedOrder) replay(r reading) {
	status := OrderStatus(r.raw("status"))
	if _, known := histories[status]; !known {
		r.decide("status is unknown: now cancelled")
		status = Cancelled
	}
	for _, move := range histories[status] {
		if o.Status == status || o.Status == Refunded {
			break
		}
		act := Act{Move: move, Now: r.moveTime(move, status, o.UpdateTime)}
		if move == MovePay {
			act.PayType = r.payType()
		}
		after, _ := o.After(act)
		o.Events = append(o.Events, NewEvent(o.Order, after, act))
		o.Order = after
	}
	for column, kept := range map[string]*time.Time{"pay_time": o.PayTime, "use_time": o.UseTime, "refund_time": o.RefundTime} {
		if kept == nil && !r.instant(column).IsZero() {
			r.decide(column + " does not fit the status: left out, and the status stands")
		}
	}
	if o.PayType == NotPaid && r.raw("pay_type") != 0 {
		r.decide("has a pay_type but was not paid: now it has none")
	}
	o.UpdateTime = later(r.timeOr("update_time", o.UpdateTime), o.UpdateTime)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// moveTime keeps an order's history in order: no move is earlier than the previous one.
func (r reading) moveTime(move Move, status OrderStatus, previous time.Time) time.Time {
	var column string
	switch {
	case move == MovePay:
		column = "pay_time"
	case move == MoveRedeem:
		column = "use_time"
	case status == Refunded, status == Refunding && !r.instant("refund_time").IsZero():
		column = "refund_time"
	default: // hm-dianping has no column for when an order was cancelled, or a refund asked for
		return later(r.instant("update_time"), previous)
	}
	t := r.instant(column)
	if !t.Before(previous) {
		return t
	}
	if move != MoveRefundSent { // MoveRefund has reported this column
		r.decide(column + " is missing or too early: now the time of the step before")
	}
	return previous
}

func (r reading) payType() PayType {
	if payType := PayType(r.raw("pay_type")); payType == PayBalance || payType.Gateway() {
		return payType
	}
	r.decide("pay_type is unknown: now balance, hm-dianping's default")
	return PayBalance
}

func (c *Converter) numberLive(r reading, o *ImportedOrder) {
	if c.buyer.voucherID != o.VoucherID {
		c.buyer.voucherID, c.buyer.live = o.VoucherID, 0
	}
	if o.Live == nil {
		return
	}
	c.buyer.live++
	if o.Live = new(c.buyer.live); c.buyer.live > 1 {
		r.decide("its buyer has an earlier live order of the sale: both are kept")
	}
}

// book writes the ledger of an order that was paid from the balance.
// hm-dianping keeps no balances, so the price comes in just before it is spent,
// and a finished refund goes out again. Only a refund still owed stays to be spent.
func (c *Converter) book(r reading, o *ImportedOrder) {
	post := func(kind EntryKind, amount int64, at *time.Time) {
		c.buyer.balance += amount
		o.Entries = append(o.Entries, Entry{ShopID: o.ShopID, UserID: o.UserID, Kind: kind,
			Amount: amount, Balance: c.buyer.balance, OrderID: o.ID, CreateTime: *at})
	}
	post(EntryImport, o.PayValue, o.PayTime)
	post(EntryPay, -o.PayValue, o.PayTime)
	switch OrderStatus(r.raw("status")) {
	case Refunding:
		r.decide("refunding to the balance: now refunded, and the buyer can spend the price at that shop")
		post(EntryRefund, o.PayValue, o.RefundTime)
		c.Credited += o.PayValue
	case Refunded:
		r.decide("refunded to the balance: taken as settled, so the buyer gets nothing to spend")
		post(EntryRefund, o.PayValue, o.RefundTime)
		post(EntryImport, -o.PayValue, o.RefundTime)
	default:
		r.decide("paid from the balance: booked as paid in and spent, so the buyer gets nothing to spend")
	}
}

func importedPayment(r reading, o Order) *Payment {
	r.decide("paid through a gateway: the transaction ID is import-<order ID>")
	p := &Payment{ShopID: o.ShopID, OrderID: o.ID, PayType: o.PayType, TransactionID: "import-" + o.ID.String(),
		Amount: o.PayValue, Applied: true, Status: PaymentKept, CreateTime: *o.PayTime, RefundTime: o.RefundTime}
	switch o.Status {
	case Refunding:
		r.decide("refunding through a gateway: listed in the shop's refunds owed")
		p.Status, p.Reason = PaymentOwed, ReasonRefund
	case Refunded:
		p.Status, p.Reason = PaymentSent, ReasonRefund
	}
	return p
}

func (c *Converter) count(o ImportedOrder) {
	written := c.Report.Written
	written["tb_voucher_order"]++
	written["tb_order_event"] += int64(len(o.Events))
	written["tb_balance_entry"] += int64(len(o.Entries))
	if o.Payment != nil {
		written["tb_payment"]++
	}
	if len(o.Entries) > 0 && !c.buyer.hasBalance {
		c.buyer.hasBalance = true
		written["tb_balance"]++
	}
}
