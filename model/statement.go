package model

import "time"

// Sum is a number of orders and their price in fen.
type Sum struct {
	Count  int64 `json:"count"`
	Amount int64 `json:"amount"`
}

// Flow sums the events that took orders from one status to another.
type Flow struct {
	FromStatus, ToStatus OrderStatus
	PayType              PayType
	Count, Amount        int64
}

// net adds a flow that enters one of the statuses, and subtracts a flow that leaves one.
func (s *Sum) net(f Flow, statuses ...OrderStatus) {
	for _, status := range statuses {
		switch status {
		case f.ToStatus:
			s.Count, s.Amount = s.Count+f.Count, s.Amount+f.Amount
		case f.FromStatus:
			s.Count, s.Amount = s.Count-f.Count, s.Amount-f.Amount
		}
	}
}

// StatementDay is a shop's books for one business day. A move counts on the
// day on which it was made, so an undo after midnight lowers the new day and
// leaves the old one alone.
type StatementDay struct {
	Date     string `json:"date"`
	Closed   bool   `json:"closed"`
	Orders   int64  `json:"orders"`
	Paid     Sum    `json:"paid"`
	PaidBy   PaidBy `json:"paidBy"`
	Redeemed Sum    `json:"redeemed"`
	Refunded Sum    `json:"refunded"`
	Unused   Sum    `json:"unused"` // paid but unused at the day's end, whenever it was paid
}

// PaidBy splits a day's takings by pay type.
type PaidBy struct {
	Balance Sum `json:"balance"`
	Alipay  Sum `json:"alipay"`
	WeChat  Sum `json:"wechat"`
	Counter Sum `json:"counter"`
	Other   Sum `json:"other,omitzero"`
}

// Add books flows on the day.
func (d *StatementDay) Add(flows []Flow) {
	byType := map[PayType]*Sum{PayBalance: &d.PaidBy.Balance, PayAlipay: &d.PaidBy.Alipay,
		PayWeChat: &d.PaidBy.WeChat, PayCounter: &d.PaidBy.Counter, PayOther: &d.PaidBy.Other}
	for _, f := range flows {
		d.Paid.net(f, Paid, Redeemed, Refunding, Refunded)
		if sum, ok := byType[f.PayType]; ok {
			sum.net(f, Paid, Redeemed, Refunding, Refunded)
		}
		d.Redeemed.net(f, Redeemed)
		d.Refunded.net(f, Refunding, Refunded)
		d.Unused.net(f, Paid)
	}
}

// ExportedOrder is a row of the orders' CSV.
type ExportedOrder struct {
	OrderView
	// RefundBooked is when the statement counts the order as refunded. A gateway's money goes back later, at RefundTime.
	RefundBooked *time.Time
}

// DailyCount compares how many order IDs were issued on a day with how many orders SQL holds for it.
type DailyCount struct {
	Date   string `json:"date"`
	Issued int64  `json:"issued"`
	Orders int64  `json:"orders"`
}
