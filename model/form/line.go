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

// CheckDraw refuses an edit that has moved the window of a draw whose entries had closed.
func CheckDraw(before, after *model.Voucher, now time.Time) error {
	if !before.IsDraw() || before.TakesEntries(now) {
		return nil
	}
	const zh, en = "不能修改：抽签报名已截止", "cannot be changed, since the draw's entries have closed"
	var f Form
	f.Check(after.BeginTime.Equal(*before.BeginTime), "beginTime", zh, en)
	f.Check(after.EndTime.Equal(*before.EndTime), "endTime", zh, en)
	return f.Err()
}
