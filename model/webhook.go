package model

import "time"

// WorkWebhook is the kind of work that posts its body to webhook.url. Its subject is the message's ID.
const WorkWebhook WorkKind = "webhook"

// Webhook tells the operator's own program of one move of an order.
type Webhook struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      Order     `json:"data"`
}

// WebhookType names a move by the statuses that it is between. It is "" for the two that are not told:
// a refund that is only owed so far, and a payment that replaces a live order's.
func WebhookType(from, to OrderStatus) string {
	switch {
	case from == to, to == Refunding:
		return ""
	case to == Redeemed:
		return "order.redeemed"
	case to == Cancelled:
		return "order.cancelled"
	case to == Refunded:
		return "order.refunded"
	case from == Redeemed:
		return "order.undone"
	default:
		return "order.paid"
	}
}
