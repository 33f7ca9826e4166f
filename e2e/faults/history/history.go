// Package history judges what the clients of one shop were told against what
// SQL holds. It imports none of the server's code, so it shares none of its mistakes.
package history

import "time"

const (
	// Patience is how long the web client waits for an answer.
	Patience = 2 * time.Second
	// Recovery is how soon after the stores are back the rest of the stock must be gone.
	Recovery = 10 * time.Second
)

// Action is what a request asked for.
type Action string

// Pay, Cancel, Redeem and Refund are spelt as the events that they leave.
const (
	Buy         Action = "buy" // in the flash sale
	BuyOrdinary Action = "buy ordinary"
	Look        Action = "look"
	TopUp       Action = "top-up" // a buyer's tries share one idempotency key
	Notify      Action = "notify"
	Pay         Action = "pay"
	Cancel      Action = "cancel"
	Redeem      Action = "redeem"
	Refund      Action = "refund"
	Join        Action = "join" // the sale's line
	SeePlace    Action = "see place"
	Leave       Action = "leave"
)

// Codes that the API does not have.
const (
	OK       = "ok"
	NoAnswer = "no answer"
)

// Outcome is what a client can conclude from one try.
type Outcome int

// A refused try changed nothing. An unknown one may have, even after it ended.
const (
	Won Outcome = iota
	Refused
	Unknown
)

// Try is one HTTP request.
type Try struct {
	Action     Action
	Buyer      int64
	Order      int64  // the one acted on, or the one that a purchase's reply or a place named
	Unit       int    // which of the buyer's units a flash-sale purchase named; 0 if none, which means the first
	Key        string // an ordinary purchase's idempotency key, or a notification's transaction ID
	Shown      int64  // the order that the reply to a buyer's move showed
	Place      Place  // what the reply about a line showed
	Instance   int
	Start, End time.Time
	Code       string
	Detail     string // why there was no answer
}

// Outcome reads the try's code. Only a flash-sale purchase promises that busy changed nothing.
func (t Try) Outcome() Outcome {
	switch {
	case t.Code == OK:
		return Won
	case t.Code == NoAnswer, t.Code == "order_pending", t.Code == "busy" && t.Action != Buy:
		return Unknown
	default:
		return Refused
	}
}

func (t Try) unit() int { return max(1, t.Unit) }

// gaveOrder reports whether a purchase's reply or a place named an order, new or not.
func (t Try) gaveOrder() bool {
	return t.Place.State == Served || (t.Action == Buy || t.Action == BuyOrdinary) && (t.Code == OK || t.Code == "already_ordered")
}

// Outage is a time in which an instance was dead, frozen or stopping. To is zero while it lasts.
type Outage struct {
	Instance int
	From, To time.Time
}

// History is all that was seen of one shop, which has one flash sale and may have an ordinary voucher.
type History struct {
	Units   int64 // put on sale
	Limit   int   // the sale's limitPerBuyer, which nobody edits
	Price   int64 // of either voucher; also the amount of each top-up and gateway payment. A free sale has neither
	Tries   []Try
	Outages []Outage
	Back    time.Time // when the stores were back
	SoldOut time.Time // when the stock was first seen at 0 after that; zero if never

	Restocks []Restock // Units includes them
	Draw     *Draw     // nil if the sale is a race
	Ended    time.Time // a moment before the books were read
}

// Restock is units that were added to the sale, by the time that this was acknowledged.
type Restock struct {
	Units int64
	By    time.Time
}

// Count returns how many tries match.
func (h History) Count(match func(Try) bool) (n int) {
	for _, try := range h.Tries {
		if match(try) {
			n++
		}
	}
	return n
}
