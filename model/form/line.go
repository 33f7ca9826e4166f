package form

import (
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
)

// Line sets how a flash sale shares its units out.
type Line struct {
	Mode       Field[string] `json:"mode"`
	Waitlist   Field[bool]   `json:"waitlist"`
	MaxCancels Field[int64]  `json:"maxCancels"`
}

func (in Line) mode() model.Mode { return model.Mode(strings.ToLower(Narrow(in.Mode.Value))) }

func (in Line) apply(f *Form, v *model.Voucher) {
	f.Check(!in.Mode.Given || in.mode() == model.ModeRace || in.mode() == model.ModeDraw, "mode", "必须是 race 或 draw", "must be race or draw")
	if v.Type == model.VoucherOrdinary { // a client may copy a sale's defaults unawares
		f.onlyForSales("mode", in.mode() == model.ModeDraw)
		f.onlyForSales("waitlist", in.Waitlist.Value)
		f.onlyForSales("maxCancels", in.MaxCancels.Given)
		return
	}
	f.Check(!in.Mode.Given || in.mode() == v.Mode, "mode", "发布后不能修改", "cannot be changed once the sale is published")
	if in.Waitlist.sent() {
		v.Waitlist = in.Waitlist.Value
	}
	f.Int("maxCancels", in.MaxCancels, new(int64), 1, model.MaxCancels)
	optional(in.MaxCancels, &v.MaxCancels)
	f.Check(v.PayWithin != nil || !v.HasLine(), "payWithin",
		"不能为空：候补和抽签的订单需要支付期限", "is required with a waiting list or a draw, so that an unpaid unit goes on to the next buyer")
}

// KeepLine holds an edit to what has already happened in a sale's line. A draw that it closes, closes now and not in the past.
func KeepLine(before, after *model.Voucher, now time.Time) error {
	var f Form
	if before.TakesEntries(now) && after.EndTime.Before(now) {
		after.EndTime = &now
	} else if before.IsDraw() && !before.TakesEntries(now) {
		const zh, en = "不能修改：抽签报名已截止", "cannot be changed, since the draw's entries have closed"
		f.Check(after.BeginTime.Equal(*before.BeginTime), "beginTime", zh, en)
		f.Check(after.EndTime.Equal(*before.EndTime), "endTime", zh, en)
	}
	if before.LineIsOver(now) && !after.LineIsOver(now) {
		f.Check(!before.IsDraw(), "useBy", "不能延后：抽签的候补已结束", "cannot be put off, since the draw's line has ended")
		if f.Err() == nil && before.Waiting > 0 { // its front may have been told already, and the rest would move ahead of them
			return model.ErrLineEnding
		}
	}
	return f.Err()
}
