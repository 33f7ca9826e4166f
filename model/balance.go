package model

import (
	"fmt"
	"time"
)

// EntryKind says why a balance changed.
type EntryKind string

// Kinds of ledger entry.
const (
	EntryTopUp  EntryKind = "top_up" // negative when the owner corrects one
	EntryPay    EntryKind = "pay"
	EntryRefund EntryKind = "refund"
	EntryImport EntryKind = "import" // money paid in before an import
)

// Entry is one line of a buyer's prepaid ledger at a shop. Entries are only ever added.
type Entry struct {
	ID         int64     `json:"id,omitzero"`
	ShopID     int64     `json:"-"`
	UserID     int64     `json:"userId"`
	Kind       EntryKind `json:"kind"`
	Amount     int64     `json:"amount"`
	Balance    int64     `json:"balance"` // after this entry
	OrderID    OrderID   `json:"orderId,omitzero"`
	ActorID    int64     `json:"-"`
	CreateTime time.Time `json:"createTime"`
}

// Balance is what a buyer can spend at one shop, with a page of its ledger.
type Balance struct {
	Amount  int64   `json:"amount"`
	Entries []Entry `json:"entries"`
	Total   int64   `json:"total"`
}

// HeldBalance is a buyer's prepaid money as the shop's owner sees it.
type HeldBalance struct {
	Buyer  Person `json:"buyer"`
	Amount int64  `json:"amount"`
}

// SummedList is a page of amounts, and the fen on all pages.
type SummedList[T any] struct {
	List[T]
	Sum int64
}

// SumOfAll lets a reply be built without knowing T.
func (l SummedList[T]) SumOfAll() int64 { return l.Sum }

// TopUp is a top-up as the shop's staff see it.
type TopUp struct {
	Entry
	Buyer   Person `json:"buyer"`
	Cashier Person `json:"cashier"`
}

// InsufficientBalance refuses to take need from a balance of have.
func InsufficientBalance(have, need int64) *Error {
	return Refuse(CodeInsufficientBalance, "余额不足：余额 ¥%s，需要 ¥%s", "The balance is ¥%s, but ¥%s is needed", Yuan(have), Yuan(need))
}

// TopUpLimitReached refuses a top-up of more than is left of an actor's limit for the day.
func TopUpLimitReached(limit, left int64) *Error {
	refusal := Refuse(CodeLimitReached, "超出每日充值限额 ¥%s：今天还可充值 ¥%s", "That is over the daily top-up limit of ¥%s: ¥%s is left today", Yuan(limit), Yuan(left))
	refusal.Field = "amount"
	return refusal
}

// Yuan writes fen as yuan with two decimals.
func Yuan(fen int64) string {
	if fen < 0 {
		return "-" + Yuan(-fen)
	}
	return fmt.Sprintf("%d.%02d", fen/100, fen%100)
}
