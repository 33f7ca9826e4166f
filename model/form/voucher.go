package form

import (
	"time"

	"github.com/voucherd/voucherd/model"
)

// Voucher creates a voucher or changes some of its fields.
type Voucher struct {
	ShopID      Field[int64]     `json:"shopId"`
	Type        Field[int64]     `json:"type"`
	Title       Field[string]    `json:"title"`
	SubTitle    Field[string]    `json:"subTitle"`
	PayValue    Field[int64]     `json:"payValue"`
	ActualValue Field[int64]     `json:"actualValue"`
	Status      Field[int64]     `json:"status"`
	PayWithin   Field[int64]     `json:"payWithin"`
	UseBy       Field[time.Time] `json:"useBy"`
	Stock       Field[int64]     `json:"stock"`
	BeginTime   Field[time.Time] `json:"beginTime"`
	EndTime     Field[time.Time] `json:"endTime"`
	Repeat      Field[Repeat]    `json:"repeat"`
	Terms
	Line
}

// NewVoucher builds a listed voucher of the given shop and type, without an ID.
func NewVoucher(in Voucher, shopID, voucherType int64, now time.Time) (*model.Voucher, error) {
	v := &model.Voucher{ShopID: shopID, Type: voucherType, Status: model.VoucherListed, CreateTime: now, UpdateTime: now}
	if voucherType == model.VoucherSeckill {
		v.LimitPerBuyer = 1
	}
	if in.mode() == model.ModeDraw {
		v.DrawStep = model.TakingEntries
	}
	v.Normalize()
	var f Form
	in.apply(&f, v)
	f.Require("payValue", in.PayValue.Given)
	f.Require("actualValue", in.ActualValue.Given)
	if voucherType == model.VoucherSeckill {
		v.Stock = new(int64)
		v.Total = v.Stock
		f.Require("stock", in.Stock.Given)
		f.Int("stock", in.Stock, v.Stock, 0, model.MaxStock)
	} else {
		f.onlyForSales("stock", in.Stock.Value != 0)
	}
	return v, f.Err()
}

// Apply copies the fields that were sent, but for the stock, into v and checks the result.
func (in Voucher) Apply(v *model.Voucher) error {
	var f Form
	in.apply(&f, v)
	return f.Err()
}

func (in Voucher) apply(f *Form, v *model.Voucher) {
	f.Check(!in.Type.Given || in.Type.Value == v.Type, "type", "必须是 %d", "must be %d", v.Type)
	f.Check(!in.ShopID.Given || in.ShopID.Value == v.ShopID, "shopId", "不能修改", "cannot be changed")
	f.Check(!in.Repeat.Given, "repeat", "只能在发布时设置", "can be set only when publishing")
	f.Text("title", in.Title, &v.Title, 255)
	f.Require("title", v.Title != "")
	f.Text("subTitle", in.SubTitle, &v.SubTitle, 255)
	in.Terms.apply(f, v)
	f.Int("payValue", in.PayValue, &v.PayValue, 0, model.MaxAmount)
	f.Int("actualValue", in.ActualValue, &v.ActualValue, 0, model.MaxAmount)
	f.Int("status", in.Status, &v.Status, model.VoucherListed, model.VoucherPaused)
	f.Int("payWithin", in.PayWithin, new(int64), 1, model.MaxPayWithin)
	optional(in.PayWithin, &v.PayWithin)
	optional(in.UseBy, &v.UseBy)
	in.Line.apply(f, v)
	if v.Type == model.VoucherOrdinary {
		f.onlyForSales("beginTime", in.BeginTime.Given)
		f.onlyForSales("endTime", in.EndTime.Given)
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
		f.Check(v.UseBy == nil || v.UseBy.After(*v.EndTime) || !v.IsDraw(), "useBy", "必须晚于 endTime，即开奖时间", "must be after endTime, when the draw is made")
	}
}

// onlyForSales records a fault if the named field was sent for an ordinary voucher.
func (f *Form) onlyForSales(name string, misplaced bool) {
	f.Check(!misplaced, name, "只适用于秒杀券", "is only for flash sales")
}
