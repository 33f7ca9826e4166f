package model

import (
	"slices"
	"time"
)

// Limits of a voucher's terms. A list goes out with every voucher and order, so it stays within a few KiB.
const (
	MaxLimitPerBuyer = 100
	MaxValidDays     = 3650
	MaxUseHours      = 21 // three meals on each day of the week
	MaxClosedDates   = 200
)

// Terms are the conditions that an order keeps by pointing to a version of them. Days and hours are the business zone's.
type Terms struct {
	Rules         string     `json:"rules"`
	LimitPerBuyer int64      `json:"limitPerBuyer,omitzero"` // 0 for an ordinary voucher
	UseFrom       *time.Time `json:"useFrom,omitzero"`
	ValidDays     *int64     `json:"validDays,omitzero"`
	UseHours      []Hours    `json:"useHours,omitzero" gorm:"serializer:json"`
	ClosedDates   []string   `json:"closedDates,omitzero" gorm:"serializer:json"` // as 2027-02-06, sorted
	AllBranches   bool       `json:"allBranches,omitzero"`
}

// PastTerms is a version of a voucher's terms that an edit has replaced.
type PastTerms struct {
	VoucherID, TermsVersion, ShopID int64
	Terms
}

// ValidUntil is when the valid days of an order that was paid at the given time run out, or nil if they never do.
func (t *Terms) ValidUntil(paid time.Time, zone *time.Location) *time.Time {
	if t == nil || t.ValidDays == nil {
		return nil
	}
	lastDay := wallOf(paid, zone).AddDate(0, 0, int(*t.ValidDays))
	return new(Stored(DayOn(lastDay, zone).End))
}

// UseReason names the term that keeps an order from being used just now.
type UseReason string

// The reasons are part of the API.
const (
	NotYet       UseReason = "not_yet"
	ClosedDate   UseReason = "closed_date"
	OutsideHours UseReason = "outside_hours"
)

var useReasons = map[UseReason]Text{
	NotYet:       {"还没到可用日期", "This voucher is not valid yet"},
	ClosedDate:   {"今天不可用", "This voucher cannot be used today"},
	OutsideHours: {"不在可用时段内", "This voucher cannot be used at this hour"},
}

// Forbids returns the first term that forbids use at a time, or "". Hours go by the clock on the shop's wall,
// so an hour that the zone repeats counts twice, and one that it skips not at all.
func (t *Terms) Forbids(at time.Time, zone *time.Location) UseReason {
	at = at.In(zone)
	switch _, closed := slices.BinarySearch(t.ClosedDates, at.Format(time.DateOnly)); {
	case t.UseFrom != nil && at.Before(*t.UseFrom):
		return NotYet
	case closed:
		return ClosedDate
	case len(t.UseHours) > 0 && !slices.ContainsFunc(t.UseHours, func(h Hours) bool { return h.include(at) }):
		return OutsideHours
	}
	return ""
}

// NextUse returns the first time, from the given one on, at which the terms allow use.
// There is one, since hours come back every week and closed dates run out.
func (t *Terms) NextUse(from time.Time, zone *time.Location) time.Time {
	if t.UseFrom != nil && from.Before(*t.UseFrom) {
		from = *t.UseFrom
	}
	for t.Forbids(from, zone) != "" {
		from = nextOpening(from.In(zone), t.UseHours)
	}
	return Stored(from)
}

// NotUsable says why an order cannot be used now.
type NotUsable struct {
	Reason UseReason  `json:"reason"`
	Next   *time.Time `json:"next,omitzero"` // nil if the order expires first
}

// NotUsableAt returns nil if the order's terms let it be used at now.
func (o *Order) NotUsableAt(now time.Time, zone *time.Location) *NotUsable {
	why := NotUsable{Reason: o.Forbids(now, zone)}
	if why.Reason == "" {
		return nil
	}
	expiry := o.UseBy
	if o.Status == Unpaid && o.DueTime != nil { // at best it is paid at the last moment
		expiry = earlier(expiry, o.ValidUntil(o.DueTime.Add(-time.Millisecond), zone))
	}
	if next := o.NextUse(now, zone); expiry == nil || next.Before(*expiry) {
		why.Next = &next
	}
	return &why
}

// Refusal tells the cashier.
func (n NotUsable) Refusal(zone *time.Location) *Error {
	when := Text{"过期前不再有可用时间", "it expires before it can be used"}
	if n.Next != nil {
		when = Textf("下次可用时间为 %s", "it can next be used at %s", Shown(*n.Next, zone).Format(time.DateTime))
	}
	return &Error{Code: CodeNotUsableNow, Message: Textf("%s，%s", "%s; %s", useReasons[n.Reason], when), Data: n}
}
