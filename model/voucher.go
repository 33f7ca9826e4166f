package model

import (
	"strconv"
	"time"
)

// Voucher types.
const (
	VoucherOrdinary int64 = 0
	VoucherSeckill  int64 = 1
)

// Voucher statuses.
const (
	VoucherListed    int64 = 1
	VoucherPaused    int64 = 2
	VoucherWithdrawn int64 = 3 // for good
)

// Limits of a voucher's numbers.
const (
	MaxAmount    = 10_000_000_000 // fen; sums of millions of these still fit 64 bits
	MaxStock     = MaxCount
	MaxPayWithin = 365 * 24 * 60 * 60
)

// Voucher is what a shop sells. Amounts are fen.
type Voucher struct {
	ID          int64      `json:"id" gorm:"autoIncrement:false"`
	ShopID      int64      `json:"shopId"`
	Title       string     `json:"title"`
	SubTitle    string     `json:"subTitle"`
	PayValue    int64      `json:"payValue"`
	ActualValue int64      `json:"actualValue"`
	Type        int64      `json:"type"`
	Status      int64      `json:"status"`
	PayWithin   *int64     `json:"payWithin,omitzero"` // seconds
	UseBy       *time.Time `json:"useBy,omitzero"`
	SeriesID    int64      `json:"seriesId,omitzero"` // the ID of its series' first sale
	CreateTime  time.Time  `json:"createTime"`
	UpdateTime  time.Time  `json:"updateTime"`

	Terms
	TermsVersion int64 `json:"-"` // how often Terms have been edited

	// A flash sale has these too, in a table of their own.
	Stock     *int64     `json:"stock,omitzero" gorm:"->"`
	Total     *int64     `json:"-" gorm:"->"` // units put on sale: stock plus live orders
	BeginTime *time.Time `json:"beginTime,omitzero" gorm:"->"`
	EndTime   *time.Time `json:"endTime,omitzero" gorm:"->"`
	Mode      Mode       `json:"mode,omitzero" gorm:"-"`
	// MaxCancels is how many of a buyer's orders may go back, before they can have no other.
	MaxCancels *int64 `json:"maxCancels,omitzero" gorm:"->"`
	Line
}

// Normalize drops the limit that the column's default gives an ordinary voucher, and names a sale's mode.
func (v *Voucher) Normalize() {
	switch {
	case v.Type == VoucherOrdinary:
		v.LimitPerBuyer = 0
	case v.IsDraw():
		v.Mode = ModeDraw
	default:
		v.Mode = ModeRace
	}
}

// VoucherPage is the path of a voucher's page. Posters and messages have it, so it cannot change.
func VoucherPage(id int64) string { return "/app/#/voucher/" + strconv.FormatInt(id, 10) }

// SaleKey names a flash sale, and the shard that has it.
type SaleKey struct{ ShopID, VoucherID int64 }

// Key names the voucher's sale.
func (v *Voucher) Key() SaleKey { return SaleKey{v.ShopID, v.ID} }

// FirstOrders is when a flash sale's first orders can be placed. It is nil for an ordinary voucher.
func (v *Voucher) FirstOrders() *time.Time {
	if v.IsDraw() {
		return v.EndTime
	}
	return v.BeginTime
}

// Closes is when a flash sale stops taking orders.
func (v *Voucher) Closes() time.Time { return *earlier(v.EndTime, v.UseBy) }

// OnSale returns why the voucher cannot be bought at now, stock aside, or nil.
func (v *Voucher) OnSale(now time.Time) *Error {
	switch {
	case v.Status == VoucherWithdrawn:
		return ErrWithdrawn
	case v.Status != VoucherListed:
		return ErrNotOnSale
	case v.Type == VoucherOrdinary && v.UseBy != nil && !now.Before(*v.UseBy):
		return ErrExpired
	case v.Type == VoucherOrdinary:
		return nil
	case now.Before(*v.BeginTime):
		return ErrNotStarted
	case !now.Before(v.Closes()):
		return ErrEnded
	}
	return nil
}

func earlier(a, b *time.Time) *time.Time {
	if a == nil || b != nil && b.Before(*a) {
		return b
	}
	return a
}

// Deal is a flash sale in the list of all shops.
type Deal struct {
	Voucher
	ShopName string `json:"shopName"`
}

// OrderCounts counts a voucher's orders by status.
type OrderCounts struct {
	Unpaid    int64 `json:"unpaid"`
	Paid      int64 `json:"paid"`
	Redeemed  int64 `json:"redeemed"`
	Cancelled int64 `json:"cancelled"`
	Refunding int64 `json:"refunding"`
	Refunded  int64 `json:"refunded"`
}

// Add counts n more orders of the given status.
func (c *OrderCounts) Add(status OrderStatus, n int64) {
	counts := map[OrderStatus]*int64{Unpaid: &c.Unpaid, Paid: &c.Paid, Redeemed: &c.Redeemed,
		Cancelled: &c.Cancelled, Refunding: &c.Refunding, Refunded: &c.Refunded}
	if count, ok := counts[status]; ok {
		*count += n
	}
}

// StaffVoucher is a voucher as its shop's staff see it.
type StaffVoucher struct {
	Voucher
	Total   *int64      `json:"total,omitzero"`
	Entries *int64      `json:"entries,omitzero"`
	Orders  OrderCounts `json:"orders"`
}

// Progress is how a voucher has sold over time.
type Progress struct {
	StaffVoucher
	StepSeconds int64           `json:"stepSeconds"`
	Points      []ProgressPoint `json:"points"`
}

// ProgressPoint counts the orders placed in the step that starts at Time.
type ProgressPoint struct {
	Time   time.Time `json:"time"`
	Orders int64     `json:"orders"`
}
