package model

import "slices"

// Bid is a buyer's request for a voucher.
type Bid struct {
	UserID   int64
	Unit     int    // which of the buyer's units of a flash sale, from 1; 0 for an ordinary voucher
	PayValue *int64 // the price that they saw, if they named it
}

// Accepts reports whether the buyer may be charged that price.
func (b Bid) Accepts(price int64) bool { return b.PayValue == nil || *b.PayValue == price }

// Holder is a buyer, the ID of their order, and its unit.
type Holder struct {
	ID     OrderID
	UserID int64
	Unit   int
}

// Holding is one buyer's live orders of one sale.
type Holding []Holder

// Index returns where the order of a unit is, or -1.
func (h Holding) Index(unit int) int {
	return slices.IndexFunc(h, func(held Holder) bool { return held.Unit == unit })
}

// Allows reports whether the buyer may have a unit. They can hold one above the limit, if that was lowered or the order imported.
func (h Holding) Allows(unit int, limit int64) bool {
	return int64(unit) <= limit && int64(len(h)) < limit && h.Index(unit) < 0
}

// Refusal returns why the buyer may not have a unit, or nil.
func (h Holding) Refusal(unit int, limit int64) *Error {
	switch i := h.Index(unit); {
	case h.Allows(unit, limit):
		return nil
	case i >= 0:
		return AlreadyOrdered(h[i].ID)
	case unit == 1:
		return h.AtLimit(limit)
	}
	return limitReached(limit)
}

// AtLimit refuses a buyer who holds all that they may. A client that knows no units must hear of their order, whatever its number.
func (h Holding) AtLimit(limit int64) *Error {
	if limit == 1 {
		return AlreadyOrdered(slices.MinFunc(h, func(a, b Holder) int { return a.Unit - b.Unit }).ID)
	}
	return limitReached(limit)
}

func limitReached(limit int64) *Error {
	return Refuse(CodeLimitReached, "每人限购 %d 份", "The limit is %d for each buyer", limit)
}

// TooManyCancels refuses a buyer who has given back as many units of a sale as it allows.
func TooManyCancels(limit int64) *Error {
	return Refuse(CodeTooManyCancels, "你在本场已有 %d 个订单取消、过期或退款，不能再购买",
		"You cannot buy in this sale again: it allows each buyer %d cancelled, expired or refunded order(s)", limit)
}

// FreeUnit returns the lowest unit that the buyer may have, or 0.
func (h Holding) FreeUnit(limit int64) int {
	for unit := 1; int64(unit) <= limit; unit++ {
		if h.Allows(unit, limit) {
			return unit
		}
	}
	return 0
}
