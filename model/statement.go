package model

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Sum is a number of orders and their price in fen.
type Sum struct {
	Count  int64 `json:"count"`
	Amount int64 `json:"amount"`
}

// Flow sums the events that took orders from one status to another.
type Flow struct {
	FromStatus OrderStatus `json:"from"`
	ToStatus   OrderStatus `json:"to"`
	PayType    PayType     `json:"payType"`
	Count      int64       `json:"count"`
	Amount     int64       `json:"amount"`
}

func compareFlowKinds(a, b Flow) int {
	return cmp.Or(cmp.Compare(a.FromStatus, b.FromStatus), cmp.Compare(a.ToStatus, b.ToStatus), cmp.Compare(a.PayType, b.PayType))
}

// Totals is a number of orders placed, and the sums of the events of the same period.
type Totals struct {
	Orders   int64
	Flows    []Flow
	Branches BranchSums
}

// BranchSums are the redemptions of each branch, less those undone.
type BranchSums map[int64]Sum

// plus returns the sums with others added, or with a sign of -1 taken off. It leaves zeros out, so that equal sums are equal maps.
func (b BranchSums) plus(others BranchSums, sign int64) BranchSums {
	sums := BranchSums{}
	maps.Copy(sums, b)
	for id, other := range others {
		if sums[id] = (Sum{sums[id].Count + sign*other.Count, sums[id].Amount + sign*other.Amount}); sums[id] == (Sum{}) {
			delete(sums, id)
		}
	}
	if len(sums) == 0 {
		return nil
	}
	return sums
}

// Plus returns the totals of both periods together, with one flow of each kind, sorted.
func (t Totals) Plus(other Totals) Totals { return t.plus(other, 1) }

// Minus takes the totals of a part of the period off.
func (t Totals) Minus(part Totals) Totals { return t.plus(part, -1) }

func (t Totals) plus(other Totals, sign int64) Totals {
	sum := Totals{Orders: t.Orders + sign*other.Orders, Branches: t.Branches.plus(other.Branches, sign)}
	sum.Flows = addFlows(addFlows(make([]Flow, 0, max(len(t.Flows), len(other.Flows))), t.Flows, 1), other.Flows, sign)
	return sum
}

// addFlows keeps sums sorted. Flows mostly come sorted too, so it tries the next place before it searches.
func addFlows(sums, flows []Flow, sign int64) []Flow {
	for i, f := range flows {
		if f.Count, f.Amount = sign*f.Count, sign*f.Amount; i >= len(sums) || compareFlowKinds(sums[i], f) != 0 {
			var found bool
			if i, found = slices.BinarySearchFunc(sums, f, compareFlowKinds); !found {
				sums = slices.Insert(sums, i, f)
				continue
			}
		}
		sums[i].Count += f.Count
		sums[i].Amount += f.Amount
	}
	return sums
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
	Date   string `json:"date"`
	Closed bool   `json:"closed"`
	Figures
	RedeemedAt []ShopSum `json:"redeemedAt,omitzero"` // a chain's Redeemed, by shop
}

// ShopStatement is a shop's books for a whole period.
type ShopStatement struct {
	ShopID   int64  `json:"shopId"`
	ShopName string `json:"shopName"`
	Figures
	Held Sum `json:"held"` // prepaid balances at present, whatever the period
}

// Figures are the books of some business days.
type Figures struct {
	Orders   int64  `json:"orders"`
	Paid     Sum    `json:"paid"`
	PaidBy   PaidBy `json:"paidBy"`
	Redeemed Sum    `json:"redeemed"`
	Refunded Sum    `json:"refunded"`
	Unused   Sum    `json:"unused"` // paid but unused at their end, whenever it was paid
}

// ShopSum is one shop's part of a sum.
type ShopSum struct {
	ShopID   int64  `json:"shopId"`
	ShopName string `json:"shopName"`
	Sum
}

// PaidBy splits a day's takings by pay type.
type PaidBy struct {
	Balance Sum `json:"balance"`
	Alipay  Sum `json:"alipay"`
	WeChat  Sum `json:"wechat"`
	Counter Sum `json:"counter"`
	Free    Sum `json:"free,omitzero"`
	Other   Sum `json:"other,omitzero"`
}

// FiguresBetween returns a period's sums, given all that had been done when it started, and when it ended.
func FiguresBetween(start, end Totals) Figures {
	during, atEnd := end.Minus(start), Figures{}
	figures := Figures{Orders: during.Orders}
	figures.add(during.Flows)
	atEnd.add(end.Flows)
	figures.Unused = atEnd.Unused // which alone carries over from earlier days
	return figures
}

// SplitByBranch says where the day's redemptions were made: at the head, and then at each branch that has any.
func (d *StatementDay) SplitByBranch(start, end Totals, headID int64, names map[int64]string) {
	branches := end.Branches.plus(start.Branches, -1)
	d.RedeemedAt = []ShopSum{{headID, names[headID], d.Redeemed}}
	for _, id := range slices.Sorted(maps.Keys(branches)) {
		d.RedeemedAt[0].Count -= branches[id].Count
		d.RedeemedAt[0].Amount -= branches[id].Amount
		d.RedeemedAt = append(d.RedeemedAt, ShopSum{id, names[id], branches[id]})
	}
}

func (d *Figures) add(flows []Flow) {
	byType := map[PayType]*Sum{PayBalance: &d.PaidBy.Balance, PayAlipay: &d.PaidBy.Alipay,
		PayWeChat: &d.PaidBy.WeChat, PayCounter: &d.PaidBy.Counter, PayFree: &d.PaidBy.Free, PayOther: &d.PaidBy.Other}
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

// NamedActor has the ID too, since names change and may be alike.
type NamedActor struct {
	ID   int64
	Name string
}

// ExportedOrder is a row of the orders' CSV.
type ExportedOrder struct {
	OrderView
	// RefundBooked is when the statement counts the order as refunded. A gateway's money goes back later, at RefundTime.
	RefundBooked *time.Time
	// These name the actors of the moves that stand. A move that no person or key made has none.
	RedeemedBy, RefundedBy NamedActor
}

// DailyCount compares how many order IDs were issued on a day with how many orders SQL holds for it.
type DailyCount struct {
	Date   string `json:"date"`
	Issued int64  `json:"issued"`
	Orders int64  `json:"orders"`
	// RedisDown means that Issued could not be read.
	RedisDown bool `json:"redisDown,omitzero"`
}
