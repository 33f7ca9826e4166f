package model

import "time"

// PaymentStatus says where a gateway payment's money is.
type PaymentStatus int

// A payment is kept until it is owed back, and owed until it is sent.
const (
	PaymentKept PaymentStatus = 1
	PaymentOwed PaymentStatus = 2
	PaymentSent PaymentStatus = 3
)

// RefundReason says why a payment has to go back.
type RefundReason string

// Reasons for a refund owed.
const (
	ReasonRefund      RefundReason = "refund"       // its order was refunded
	ReasonLate        RefundReason = "late"         // its order was cancelled or had expired
	ReasonSecond      RefundReason = "second"       // its order had been paid already
	ReasonWrongAmount RefundReason = "wrong_amount" // it was not the order's price
	ReasonEarly       RefundReason = "early"        // it went back before the gateway said that it came in
)

// Payment is money that a gateway says it has taken.
type Payment struct {
	ID            int64         `json:"id"`
	ShopID        int64         `json:"-"`
	OrderID       OrderID       `json:"orderId"`
	PayType       PayType       `json:"payType"`
	TransactionID string        `json:"transactionId"`
	Amount        int64         `json:"amount"`
	Applied       bool          `json:"-"` // it is the payment that paid its order
	Status        PaymentStatus `json:"-"`
	Reason        RefundReason  `json:"reason,omitzero"`
	RefundID      string        `json:"-"` // the transaction ID in the gateway's word of the refund
	RefundBy      int64         `json:"-"` // the owner who said that it was sent
	CreateTime    time.Time     `json:"createTime"`
	RefundTime    *time.Time    `json:"refundTime,omitzero"`
}

// Notification types.
const (
	NotifyPaid     = "paid"
	NotifyRefunded = "refunded"
)

// Notification is a gateway's word that money came in or went back.
type Notification struct {
	Type          Field[string]  `json:"type"`
	OrderID       Field[OrderID] `json:"orderId"`
	TransactionID Field[string]  `json:"transactionId"`
	Amount        Field[int64]   `json:"amount"`
	PayType       Field[int64]   `json:"payType"`
}

// Payment checks the notification and returns the payment that it speaks of.
func (n Notification) Payment(now time.Time) (Payment, error) {
	p := Payment{OrderID: n.OrderID.Value, PayType: PayType(n.PayType.Value), CreateTime: now}
	var f Form
	f.Check(n.Type.Value == NotifyPaid || n.Type.Value == NotifyRefunded, "type", "必须是 paid 或 refunded", "must be paid or refunded")
	f.Require("orderId", n.OrderID.Given)
	f.Text("transactionId", n.TransactionID, &p.TransactionID, 128)
	f.Require("transactionId", p.TransactionID != "")
	f.Require("amount", n.Amount.Given)
	f.Int("amount", n.Amount, &p.Amount, 0, MaxAmount)
	f.Check(p.PayType.Gateway(), "payType", "必须是 2（支付宝）或 3（微信）", "must be 2 (Alipay) or 3 (WeChat)")
	return p, f.Err()
}
