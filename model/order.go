package model

import (
	"strconv"
	"time"
)

// OrderID exceeds 2^53, so it is a string wherever JavaScript or Lua may read it.
type OrderID int64

func (id OrderID) String() string { return strconv.FormatInt(int64(id), 10) }

// MarshalText makes the ID a JSON string.
func (id OrderID) MarshalText() ([]byte, error) { return id.AppendText(nil) }

// AppendText spares the encoder an allocation.
func (id OrderID) AppendText(text []byte) ([]byte, error) {
	return strconv.AppendInt(text, int64(id), 10), nil
}

// UnmarshalText reads what MarshalText wrote.
func (id *OrderID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 64)
	*id = OrderID(n)
	return err
}

// OrderStatus is where an order is in its life.
type OrderStatus int

// The numbers are hm-dianping's.
const (
	Unpaid    OrderStatus = 1
	Paid      OrderStatus = 2
	Redeemed  OrderStatus = 3
	Cancelled OrderStatus = 4
	Refunding OrderStatus = 5
	Refunded  OrderStatus = 6
)

var statusNames = map[OrderStatus]Text{
	Unpaid: {"未支付", "unpaid"}, Paid: {"已支付", "paid"}, Redeemed: {"已核销", "redeemed"},
	Cancelled: {"已取消", "cancelled"}, Refunding: {"退款中", "refunding"}, Refunded: {"已退款", "refunded"},
}

// Name is the status in words.
func (s OrderStatus) Name() Text { return statusNames[s] }

// Live reports whether an order of this status holds a unit.
func (s OrderStatus) Live() bool { return s == Unpaid || s == Paid || s == Redeemed }

// Open reports whether an order of this status has yet to be paid or used.
func (s OrderStatus) Open() bool { return s == Unpaid || s == Paid }

// Order is one purchase of one voucher. It keeps the title, prices, dates and terms
// that applied when it was placed.
type Order struct {
	ID          OrderID     `json:"id" gorm:"autoIncrement:false"`
	UserID      int64       `json:"userId"`
	VoucherID   int64       `json:"voucherId"`
	ShopID      int64       `json:"shopId"`
	Title       string      `json:"title"`
	PayValue    int64       `json:"payValue"`
	ActualValue int64       `json:"actualValue"`
	Status      OrderStatus `json:"status"`
	PayType     PayType     `json:"payType,omitzero"`
	// Live is set while the order holds a unit of a flash sale. It is the number of
	// its buyer's unit, so that a unique key refuses a second order of the same one.
	Live       *int       `json:"unit,omitzero"`
	PayBy      *time.Time `json:"payBy,omitzero"`
	UseBy      *time.Time `json:"useBy,omitzero"`
	DueTime    *time.Time `json:"-"` // when the sweep must move the order on
	CreateTime time.Time  `json:"createTime"`
	PayTime    *time.Time `json:"payTime,omitzero"`
	UseTime    *time.Time `json:"useTime,omitzero"`
	RefundTime *time.Time `json:"refundTime,omitzero"`
	UpdateTime time.Time  `json:"updateTime"`

	TermsVersion int64      `json:"-"`
	*Terms       `gorm:"-"` // that version, shared with other orders
}

// NewOrder is an unpaid order of v, still without an ID and a buyer.
func NewOrder(v *Voucher, now time.Time) Order {
	o := Order{
		VoucherID: v.ID, ShopID: v.ShopID, Title: v.Title, PayValue: v.PayValue, ActualValue: v.ActualValue,
		Status: Unpaid, UseBy: v.UseBy, CreateTime: now, UpdateTime: now, TermsVersion: v.TermsVersion, Terms: &v.Terms,
	}
	if v.Type == VoucherSeckill {
		o.Live = new(1)
	}
	if v.PayWithin != nil {
		o.PayBy = new(now.Add(time.Duration(*v.PayWithin) * time.Second))
	}
	o.DueTime = o.due()
	return o
}

func (o *Order) due() *time.Time {
	switch o.Status {
	case Unpaid:
		return earlier(o.PayBy, o.UseBy)
	case Paid:
		return o.UseBy
	default:
		return nil
	}
}

// Overdue reports whether the order's time has run out, swept or not.
func (o *Order) Overdue(now time.Time) bool { return o.DueTime != nil && !now.Before(*o.DueTime) }

// OrderView is an order with what its reader may see beside it.
type OrderView struct {
	Order
	ShopName   string         `json:"shopName,omitzero"`
	RedeemCode string         `json:"redeemCode,omitzero"` // for its buyer alone
	Buyer      *Person        `json:"buyer,omitzero"`      // for staff
	Events     []EventView    `json:"events,omitzero"`
	Payments   []OrderPayment `json:"payments,omitzero"`
}

// OrderPayment is gateway money that came in for an order, whether or not it paid it.
// It has no ID, since the gap between two would show a buyer how much was sold.
type OrderPayment struct {
	PayType       PayType       `json:"payType"`
	TransactionID string        `json:"transactionId"`
	Amount        int64         `json:"amount"`
	Status        PaymentStatus `json:"status"`
	Reason        RefundReason  `json:"reason,omitzero"`
	CreateTime    time.Time     `json:"createTime"`
	RefundTime    *time.Time    `json:"refundTime,omitzero"`
}

// MyOrders filters a buyer's orders. But for UserID, a zero field matches all.
type MyOrders struct {
	UserID, ShopID, VoucherID int64
	Status                    OrderStatus
}

// OrderQuery filters a shop's orders. A zero field matches all.
type OrderQuery struct {
	ID        OrderID
	VoucherID int64
	Status    OrderStatus
	UserID    int64
	Period    Period
}

// Ticket is an order as the cashier sees it.
type Ticket struct {
	Order
	Buyer        Person     `json:"buyer"`
	Redeemable   bool       `json:"redeemable"`
	NotUsable    *NotUsable `json:"notUsable,omitzero"`    // set if only its terms stand in the way
	ToCollect    int64      `json:"toCollect"`             // fen still to be taken at the counter
	HandBack     int64      `json:"handBack,omitzero"`     // fen of cash that go back to the buyer because of this move
	RedemptionID int64      `json:"redemptionId,omitzero"` // what an undo names
	RedeemedBy   string     `json:"redeemedBy,omitzero"`
	RedeemedAt   string     `json:"redeemedAt,omitzero"` // the shop, if it is another of the chain
	UndoUntil    *time.Time `json:"undoUntil,omitzero"`
}
