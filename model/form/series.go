package form

import (
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
)

// maxRepeats is a month of daily sales. One transaction edits them all.
const maxRepeats = 31

// Repeat makes a flash sale the first of a series.
type Repeat struct {
	Every Field[string] `json:"every"`
	Times Field[int64]  `json:"times"`
}

// Series returns a request for each voucher that this one publishes: itself alone, unless it repeats.
func (in Voucher) Series(voucherType int64, zone *time.Location) ([]Voucher, error) {
	repeat := in.Repeat
	if in.Repeat = (Field[Repeat]{}); !repeat.Given {
		return []Voucher{in}, nil
	}
	var f Form
	step, times := map[string]int{"day": 1, "week": 7}[strings.ToLower(Narrow(repeat.Value.Every.Value))], repeat.Value.Times.Value
	f.onlyForSales("repeat", voucherType != model.VoucherSeckill)
	f.Check(step != 0, "repeat", "的 every 必须是 day 或 week", "needs every to be day or week")
	if f.Check(2 <= times && times <= maxRepeats, "repeat", "的 times 必须在 2 到 %d 之间", "needs times from 2 to %d", maxRepeats); f.Err() != nil {
		return nil, f.Err()
	}
	series := make([]Voucher, times)
	for i := range series {
		series[i] = in.DaysLater(i*step, zone)
	}
	return series, nil
}

// DaysLater returns the request with its sale's window moved to the same times of a later day.
func (in Voucher) DaysLater(days int, zone *time.Location) Voucher {
	for _, t := range []*Field[time.Time]{&in.BeginTime, &in.EndTime} {
		if t.Given {
			t.Value = model.AddDays(t.Value, days, zone)
		}
	}
	return in
}

// SeriesEdit changes a sale and the later ones of its series.
type SeriesEdit struct {
	Voucher
	Total Field[int64] `json:"total"`
}

// ApplyTotal sets how many units a sale puts on sale. Unlike a restock, it is harmless to repeat.
func (in SeriesEdit) ApplyTotal(v *model.Voucher) error {
	var f Form
	sold := *v.Total - *v.Stock
	f.Int("total", in.Total, v.Total, 0, model.MaxStock)
	f.Check(*v.Total >= sold, "total", "不能少于已售出的 %d 份", "must not be below the %d units that are sold", sold)
	*v.Stock = *v.Total - sold
	return f.Err()
}
