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

// Payment is money that a gateway says it has taken, or that an imported order of PayOther was paid with.
type Payment struct {
	ID            int64         `json:"id"`
	ShopID        int64         `json:"-"`
	OrderID       OrderID       `json:"orderId"`
	PayType       PayType       `json:"payType"`
	TransactionID string        `json:"transactionId"`
	Amount        int64         `json:"amount"`
	Applied       bool          `json:"-"` // it is the payment that pays its order
	Status        PaymentStatus `json:"-"`
	Reason        RefundReason  `json:"reason,omitzero"`
	RefundID      string        `json:"-"` // the transaction ID in the gateway's refund notification
	RefundBy      int64         `json:"-"` // the owner who said that it was sent, or RefundConfirmed
	CreateTime    time.Time     `json:"createTime"`
	RefundTime    *time.Time    `json:"refundTime,omitzero"`
}

// RefundConfirmed in RefundBy means that the payment went back for certain, although RefundID does not name it.
const RefundConfirmed = -1

// WentBack reports whether the gateway or the owner has said that the money went back.
// The payment of a redeemed order stays kept even so.
func (p *Payment) WentBack() bool { return p.RefundID != "" || p.RefundBy != 0 }
