package model

import "time"

// Voucher types.
const (
	VoucherOrdinary int64 = 0
	VoucherSeckill  int64 = 1
)

// Voucher statuses.
const (
	VoucherListed int64 = 1
	VoucherPaused int64 = 2
)

// Limits of a voucher's numbers.
const (
	MaxAmount    = 10_000_000_000 // fen; sums of millions of these still fit 64 bits
	MaxStock     = maxCount
	MaxPayWithin = 365 * 24 * 60 * 60
)

// Voucher is what a shop sells. Amounts are fen.
type Voucher struct {
	ID          int64      `json:"id" gorm:"autoIncrement:false"`
	ShopID      int64      `json:"shopId"`
	Title       string     `json:"title"`
	SubTitle    string     `json:"subTitle"`
	Rules       string     `json:"rules"`
	PayValue    int64      `json:"payValue"`
	ActualValue int64      `json:"actualValue"`
	Type        int64      `json:"type"`
	Status      int64      `json:"status"`
	PayWithin   *int64     `json:"payWithin,omitzero"` // seconds
	UseBy       *time.Time `json:"useBy,omitzero"`
	CreateTime  time.Time  `json:"createTime"`
	UpdateTime  time.Time  `json:"updateTime"`

	// A flash sale has these too, in a table of their own.
	Stock     *int64     `json:"stock,omitzero" gorm:"->"`
	Total     *int64     `json:"-" gorm:"->"` // units put on sale: stock plus live orders
	BeginTime *time.Time `json:"beginTime,omitzero" gorm:"->"`
	EndTime   *time.Time `json:"endTime,omitzero" gorm:"->"`
}

// Closes is when a flash sale stops taking orders.
func (v *Voucher) Closes() time.Time { return *earlier(v.EndTime, v.UseBy) }

// OnSale returns why the voucher cannot be bought at now, stock aside, or nil.
func (v *Voucher) OnSale(now time.Time) *Error {
	switch {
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

// VoucherInput creates a voucher or changes some of its fields.
type VoucherInput struct {
	ShopID      Field[int64]     `json:"shopId"`
	Type        Field[int64]     `json:"type"`
	Title       Field[string]    `json:"title"`
	SubTitle    Field[string]    `json:"subTitle"`
	Rules       Field[string]    `json:"rules"`
	PayValue    Field[int64]     `json:"payValue"`
	ActualValue Field[int64]     `json:"actualValue"`
	Status      Field[int64]     `json:"status"`
	PayWithin   Field[int64]     `json:"payWithin"`
	UseBy       Field[time.Time] `json:"useBy"`
	Stock       Field[int64]     `json:"stock"`
	BeginTime   Field[time.Time] `json:"beginTime"`
	EndTime     Field[time.Time] `json:"endTime"`
}

// NewVoucher builds a listed voucher of the given type, without an ID.
func NewVoucher(in VoucherInput, voucherType int64, now time.Time) (*Voucher, error) {
	v := &Voucher{ShopID: in.ShopID.Value, Type: voucherType, Status: VoucherListed, CreateTime: now, UpdateTime: now}
	var f Form
	in.apply(&f, v)
	f.Require("payValue", in.PayValue.Given)
	f.Require("actualValue", in.ActualValue.Given)
	if voucherType == VoucherSeckill {
		v.Stock = new(int64)
		v.Total = v.Stock
		f.Require("stock", in.Stock.Given)
		f.Int("stock", in.Stock, v.Stock, 0, MaxStock)
	} else {
		f.Check(in.Stock.Value == 0, "stock", "只适用于秒杀券", "is only for flash sales")
	}
	return v, f.Err()
}

// Apply copies the fields that were sent, but for the stock, into v and checks the result.
func (in VoucherInput) Apply(v *Voucher) error {
	var f Form
	in.apply(&f, v)
	return f.Err()
}

func (in VoucherInput) apply(f *Form, v *Voucher) {
	f.Check(!in.Type.Given || in.Type.Value == v.Type, "type", "必须是 %d", "must be %d", v.Type)
	f.Check(!in.ShopID.Given || in.ShopID.Value == v.ShopID, "shopId", "不能修改", "cannot be changed")
	f.Text("title", in.Title, &v.Title, 255)
	f.Require("title", v.Title != "")
	f.Text("subTitle", in.SubTitle, &v.SubTitle, 255)
	f.Text("rules", in.Rules, &v.Rules, 1024)
	f.Int("payValue", in.PayValue, &v.PayValue, 0, MaxAmount)
	f.Int("actualValue", in.ActualValue, &v.ActualValue, 0, MaxAmount)
	f.Int("status", in.Status, &v.Status, VoucherListed, VoucherPaused)
	f.Int("payWithin", in.PayWithin, new(int64), 1, MaxPayWithin)
	optional(in.PayWithin, &v.PayWithin)
	optional(in.UseBy, &v.UseBy)
	if v.Type == VoucherOrdinary {
		f.Check(!in.BeginTime.Given, "beginTime", "只适用于秒杀券", "is only for flash sales")
		f.Check(!in.EndTime.Given, "endTime", "只适用于秒杀券", "is only for flash sales")
		return
	}
	optional(in.BeginTime, &v.BeginTime)
	optional(in.EndTime, &v.EndTime)
	f.Require("beginTime", v.BeginTime != nil)
	f.Require("endTime", v.EndTime != nil)
	// An imported sale may have any window, and must still be pausable.
	if f.Err() == nil && (in.BeginTime.Given || in.EndTime.Given || in.UseBy.Given) {
		f.Check(v.EndTime.After(*v.BeginTime), "endTime", "必须晚于 beginTime", "must be after beginTime")
		f.Check(v.UseBy == nil || v.UseBy.After(*v.BeginTime), "useBy", "必须晚于 beginTime", "must be after beginTime")
	}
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
	Total  *int64      `json:"total,omitzero"`
	Orders OrderCounts `json:"orders"`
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
