package model

import (
	"fmt"
	"time"
)

// The kinds of work that send a buyer a message.
const (
	MessageWon      WorkKind = "message_won"      // a line has given them an order
	MessageClosed   WorkKind = "message_closed"   // a waiting list has ended before their turn
	MessageReminder WorkKind = "message_reminder" // a sale is about to open
)

// Message is one thing to tell a buyer about a sale.
type Message struct {
	Kind                      WorkKind
	ShopID, VoucherID, UserID int64
	// Occasion tells the message from the buyer's others of its kind and sale: a win's order ID, or the place in a line that ended.
	Occasion int64
}

const messageSubject = "%d:%d:%d"

// Work is the outbox's row for the message, due at once.
func (m Message) Work(now time.Time) Work {
	return WorkKey{m.ShopID, m.Kind, fmt.Sprintf(messageSubject, m.VoucherID, m.UserID, m.Occasion)}.DueAt(now, now)
}

// MessageOf reads what Work wrote.
func MessageOf(key WorkKey) (Message, error) {
	m := Message{Kind: key.Kind, ShopID: key.ShopID}
	_, err := fmt.Sscanf(key.Subject, messageSubject, &m.VoucherID, &m.UserID, &m.Occasion)
	return m, err
}

// RemindBefore is how long before a sale opens its reminders go out.
const RemindBefore = 5 * time.Minute

// Reminder is a buyer's wish to be told that a sale is about to open.
type Reminder struct {
	RemindTime time.Time `json:"remindTime"`
	Sent       bool      `json:"sent"` // it has been handed to the outbox
}
