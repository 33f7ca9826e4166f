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

var paymentStatusNames = map[PaymentStatus]Text{
	PaymentKept: {"已收款", "kept"}, PaymentOwed: {"待退回", "owed back"}, PaymentSent: {"已退回", "sent back"},
}

// Name is the status in words.
func (s PaymentStatus) Name() Text { return paymentStatusNames[s] }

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

var reasonNames = map[RefundReason]Text{
	ReasonRefund: {"订单退款", "order refunded"}, ReasonLate: {"逾期付款", "paid too late"}, ReasonSecond: {"重复付款", "paid twice"},
	ReasonWrongAmount: {"金额不符", "wrong amount"}, ReasonEarly: {"退款先于付款通知", "refund reported before its payment"},
}

// Name is the reason in words; it is empty if there is none.
func (r RefundReason) Name() Text { return reasonNames[r] }

// Payment is money that a gateway says it has taken, or that an imported order of PayOther was paid with.
type Payment struct {
	ID            int64         `json:"id"`
	ShopID        int64         `json:"shopId"`
	OrderID       OrderID       `json:"orderId"`
	PayType       PayType       `json:"payType"`
	TransactionID string        `json:"transactionId"`
	Amount        int64         `json:"amount"`
	Applied       bool          `json:"-"` // it is the payment that pays its order
	Status        PaymentStatus `json:"status"`
	Reason        RefundReason  `json:"reason,omitzero"`
	RefundID      string        `json:"-"` // the transaction ID in the gateway's refund notification
	RefundBy      int64         `json:"-"` // the owner who said that it was sent, or RefundConfirmed
	CreateTime    time.Time     `json:"createTime"`
	RefundTime    *time.Time    `json:"refundTime,omitzero"`
	// Number is that of its checkout, which knows it by TransactionID. A payment that an adapter reported has none.
	Number string `json:"number,omitzero" gorm:"-"`
}

// PaymentView is a payment as its shop's owner and the admin see it.
type PaymentView struct {
	Payment
	ShopName string `json:"shopName,omitzero"`
	Account  string `json:"account,omitzero"` // AccountOfSite or AccountOfShop, if it has a checkout
	Sending  bool   `json:"sending,omitzero"`
	Work     *Work  `json:"work,omitzero"` // that of sending it back
}

// ExportedPayment is a row of the payments' CSV.
type ExportedPayment struct {
	PaymentView
	RefundedBy   NamedActor // who refunded the order that it paid
	MarkedSentBy NamedActor // who said that they had sent it back by hand
}

// Whose account was paid.
const (
	AccountOfSite = "site"
	AccountOfShop = "shop"
)

// PaymentQuery filters a shop's payments. A zero field matches all.
type PaymentQuery struct {
	TransactionIDs []string // any of them
	Period         Period
}

// RefundConfirmed in RefundBy means that the payment went back for certain, although RefundID does not name it.
const RefundConfirmed = -1

// WentBack reports whether the gateway or the owner has said that the money went back.
// The payment of a redeemed order stays kept even so.
func (p *Payment) WentBack() bool { return p.RefundID != "" || p.RefundBy != 0 }
