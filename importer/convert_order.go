package importer

import (
	"cmp"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
)

// importedOrder is an order with the history and the money that its status implies.
type importedOrder struct {
	model.Order
	Events  []model.Event
	Entries []model.Entry // the last one holds the buyer's balance so far
	Payment *model.Payment
}

// buyerSoFar sums up one buyer's orders at one shop, up to the last that was converted.
type buyerSoFar struct {
	shopID, userID, voucherID int64
	live                      int // of that voucher
	balance                   int64
	hasBalance                bool
}

// histories are the moves that lead to each status. A balance is refunded in one move.
var histories = map[model.OrderStatus][]model.Move{
	model.Unpaid: nil, model.Paid: {model.MovePay}, model.Redeemed: {model.MovePay, model.MoveRedeem}, model.Cancelled: {model.MoveCancel},
	model.Refunding: {model.MovePay, model.MoveRefund}, model.Refunded: {model.MovePay, model.MoveRefund, model.MoveRefundSent},
}

// Order converts an order, whose row also holds its voucher's columns. Rows
// must come sorted by shop, buyer, voucher and ID.
func (c *converter) Order(row sourceRow) importedOrder {
	v := rowReader{sourceRow: row}.offer("voucher_id")
	r := c.read("tb_voucher_order", row)
	if row["voucher"] == "" {
		r.decide("its voucher is gone: kept, with the price 0")
	} else if r.lacksPrice() {
		r.decide("its voucher has no price: kept, with the price 0")
	}
	created := r.timeOr("create_time", cmp.Or(r.instant("pay_time"), r.instant("update_time")))
	o := importedOrder{Order: model.NewOrder(&v, created)}
	o.ID, o.UserID = model.OrderID(r.integer("id")), r.reference("user_id")
	if !r.instant("create_time").IsZero() && idworker.Time(int64(o.ID)).Sub(created) > time.Hour {
		r.decide("its ID runs ahead of its time: kept, and no new ID can equal it")
	}
	if c.buyer.shopID != o.ShopID || c.buyer.userID != o.UserID {
		c.buyer = buyerSoFar{shopID: o.ShopID, userID: o.UserID}
	}
	o.replay(r)
	c.numberLive(r, &o)
	switch {
	case o.PayType == model.PayBalance:
		c.writeLedger(r, &o)
	case o.PayType.External():
		o.Payment = importedPayment(r, o.Order)
	}
	if row["shop"] == "" {
		c.noteStandInShop(r, o.Order)
	}
	c.count(o)
	return o
}

// noteStandInShop reports an order whose voucher has no shop.
func (c *converter) noteStandInShop(r rowReader, o model.Order) {
	if o.Status != model.Paid {
		r.decide("has no shop: in a stand-in shop")
		return
	}
	r.decide("is paid and unused, and has no shop: in a stand-in shop, where alone it can be redeemed")
	c.Stranded.Count++
	c.Stranded.Amount += o.PayValue
}

// outcome decides the status that an order has reached, and how it was paid if it was.
// Where the source leaves money in doubt, it neither makes any nor forgets any: the owner settles it.
func (r rowReader) outcome() (model.OrderStatus, model.PayType) {
	status, payType := model.OrderStatus(r.integer("status")), model.PayType(r.integer("pay_type"))
	switch history, known := histories[status]; {
	case !known && !r.instant("pay_time").IsZero() && r.instant("use_time").IsZero() && r.instant("refund_time").IsZero():
		r.decide("status is unknown, but it was paid and not used: now refunding, with the pay type other")
		return model.Refunding, model.PayOther
	case !known:
		r.decide("status is unknown: now cancelled")
		return model.Cancelled, model.NotPaid
	case status == model.Unpaid && r.lacksPrice():
		r.decide("is unpaid, and its voucher has no price: now cancelled")
		return model.Cancelled, model.NotPaid
	case !slices.Contains(history, model.MovePay):
		return status, model.NotPaid
	case payType != model.PayBalance && !payType.Gateway():
		r.decide("pay_type is unknown: now other, so a refund is owed until the owner settles it, and makes no balance")
		return status, model.PayOther
	}
	return status, payType
}

// replay takes the order through the state table to the source's status.
func (o *importedOrder) replay(r rowReader) {
	status, payType := r.outcome()
	for _, move := range histories[status] {
		if o.Status == status || o.Status == model.Refunded {
			break
		}
		act := model.Act{Move: move, PayType: payType, Now: r.moveTime(move, status, o.UpdateTime)}
		after, _ := o.After(act)
		o.Events = append(o.Events, model.NewEvents(o.Order, after, act)...)
		o.Order = after
	}
	for column, kept := range map[string]*time.Time{"pay_time": o.PayTime, "use_time": o.UseTime, "refund_time": o.RefundTime} {
		if kept == nil && !r.instant(column).IsZero() {
			r.decide(column + " does not fit the status: left out, and the status stands")
		}
	}
	if o.PayType == model.NotPaid && r.integer("pay_type") != 0 {
		r.decide("has a pay_type but was not paid: now it has none")
	}
	if updated := r.timeOr("update_time", o.UpdateTime); updated.Before(o.UpdateTime) {
		r.decide("update_time is before its last step: now the time of that")
	} else {
		o.UpdateTime = updated
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// moveTime keeps an order's history in order: no move is earlier than the previous one.
func (r rowReader) moveTime(move model.Move, status model.OrderStatus, previous time.Time) time.Time {
	var column string
	switch {
	case move == model.MovePay:
		column = "pay_time"
	case move == model.MoveRedeem:
		column = "use_time"
	case status == model.Refunded, status == model.Refunding && !r.instant("refund_time").IsZero():
		column = "refund_time"
	default: // hm-dianping has no column for when an order was cancelled, or a refund asked for
		return later(r.instant("update_time"), previous)
	}
	t := r.instant(column)
	if !t.Before(previous) {
		return t
	}
	if move != model.MoveRefundSent { // MoveRefund has reported this column
		r.decide(column + " is missing or too early: now the time of the step before")
	}
	return previous
}

// numberLive counts a buyer's live orders of one sale from 1, so that the unique key accepts them all.
func (c *converter) numberLive(r rowReader, o *importedOrder) {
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

// writeLedger writes the ledger of an order that was paid from the balance.
// hm-dianping keeps no balances, so the price comes in just before it is spent,
// and a finished refund goes out again. Only a refund still owed stays to be spent.
func (c *converter) writeLedger(r rowReader, o *importedOrder) {
	post := func(kind model.EntryKind, amount int64, at *time.Time) {
		c.buyer.balance += amount
		o.Entries = append(o.Entries, model.Entry{ShopID: o.ShopID, UserID: o.UserID, Kind: kind,
			Amount: amount, Balance: c.buyer.balance, OrderID: o.ID, CreateTime: *at})
	}
	post(model.EntryImport, o.PayValue, o.PayTime)
	post(model.EntryPay, -o.PayValue, o.PayTime)
	switch model.OrderStatus(r.integer("status")) {
	case model.Refunding:
		r.decide("refunding to the balance: now refunded, and the buyer can spend the price at that shop")
		post(model.EntryRefund, o.PayValue, o.RefundTime)
		c.Credited += o.PayValue
	case model.Refunded:
		r.decide("refunded to the balance: taken as settled, so the buyer gets nothing to spend")
		post(model.EntryRefund, o.PayValue, o.RefundTime)
		post(model.EntryImport, -o.PayValue, o.RefundTime)
	default:
		r.decide("paid from the balance: booked as paid in and spent, so the buyer gets nothing to spend")
	}
}

func importedPayment(r rowReader, o model.Order) *model.Payment {
	how := "through a gateway"
	if !o.PayType.Gateway() {
		how = "in another way"
	}
	r.decide("paid " + how + ": the transaction ID is import-<order ID>")
	p := &model.Payment{ShopID: o.ShopID, OrderID: o.ID, PayType: o.PayType, TransactionID: "import-" + o.ID.String(),
		Amount: o.PayValue, Applied: true, Status: model.PaymentKept, CreateTime: *o.PayTime, RefundTime: o.RefundTime}
	switch o.Status {
	case model.Refunding:
		r.decide("refunding " + how + ": listed in the shop's refunds owed")
		p.Status, p.Reason = model.PaymentOwed, model.ReasonRefund
	case model.Refunded:
		p.Status, p.Reason = model.PaymentSent, model.ReasonRefund
	}
	return p
}

func (c *converter) count(o importedOrder) {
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
