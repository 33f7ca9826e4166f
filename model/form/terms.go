package form

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
)

// Terms sets or removes some of a voucher's terms.
type Terms struct {
	Rules         Field[string]          `json:"rules"`
	LimitPerBuyer Field[int64]           `json:"limitPerBuyer"`
	UseFrom       Field[time.Time]       `json:"useFrom"`
	ValidDays     Field[int64]           `json:"validDays"`
	UseHours      Field[[]Hours]         `json:"useHours"`
	ClosedDates   Field[[]Field[string]] `json:"closedDates"`
	AllBranches   Field[bool]            `json:"allBranches"`
}

// Hours is one entry of useHours.
type Hours struct {
	Days []Field[int64] `json:"days"`
	From Field[string]  `json:"from"`
	To   Field[string]  `json:"to"`
}

func (in Terms) apply(f *Form, v *model.Voucher) {
	f.Text("rules", in.Rules, &v.Rules, 1024)
	if v.Type == model.VoucherOrdinary {
		f.onlyForSales("limitPerBuyer", in.LimitPerBuyer.Given && in.LimitPerBuyer.Value != 1) // a client may copy a sale's default unawares
	} else if f.Int("limitPerBuyer", in.LimitPerBuyer, &v.LimitPerBuyer, 1, model.MaxLimitPerBuyer); in.LimitPerBuyer.Null {
		v.LimitPerBuyer = 1
	}
	optional(in.UseFrom, &v.UseFrom)
	f.Int("validDays", in.ValidDays, new(int64), 1, model.MaxValidDays)
	optional(in.ValidDays, &v.ValidDays)
	if in.UseHours.sent() {
		v.UseHours = f.useHours(in.UseHours.Value)
	}
	if in.ClosedDates.sent() {
		v.ClosedDates = f.closedDates(in.ClosedDates.Value)
	}
	if in.AllBranches.sent() {
		v.AllBranches = in.AllBranches.Value
	}
}

func (f *Form) useHours(in []Hours) (hours []model.Hours) {
	f.Check(len(in) <= model.MaxUseHours, "useHours", "最多 %d 个时段", "may have at most %d entries", model.MaxUseHours)
	for _, h := range in {
		from, fromOK := ParseTimeOfDay(h.From.Value)
		to, toOK := ParseTimeOfDay(h.To.Value)
		f.Check(fromOK && toOK, "useHours", "的 from 和 to 必须是时刻，如 11:00", "needs a from and a to, such as 11:00")
		f.Check(from < wholeDay, "useHours", "的 from 必须早于 24:00", "needs a from before 24:00")
		hours = append(hours, model.Hours{Days: f.weekdays(h.Days), From: from, To: to % wholeDay})
	}
	return hours
}

func (f *Form) weekdays(in []Field[int64]) (days []int64) {
	if in == nil {
		return []int64{1, 2, 3, 4, 5, 6, 7}
	}
	f.Check(len(in) > 0, "useHours", "的 days 至少要有一天", "needs at least one of the days")
	for _, day := range in {
		f.Check(1 <= day.Value && day.Value <= 7, "useHours", "的 days 必须在 1（周一）到 7（周日）之间", "needs days from 1 (Monday) to 7 (Sunday)")
		days = append(days, day.Value)
	}
	slices.Sort(days)
	return slices.Compact(days)
}

func (f *Form) closedDates(in []Field[string]) (dates []string) {
	for i, typed := range in {
		date, dateOnly, ok := ParseTime(typed.Value, time.UTC)
		f.Check(ok && dateOnly, "closedDates", "的第 %d 项必须是日期，如 2027-02-06", "needs a date, such as 2027-02-06, as its entry %d", i+1)
		dates = append(dates, date.Format(time.DateOnly))
	}
	slices.Sort(dates)
	dates = slices.Compact(dates)
	f.Check(len(dates) <= model.MaxClosedDates, "closedDates", "最多 %d 天", "may have at most %d dates", model.MaxClosedDates)
	return dates
}

const wholeDay = model.TimeOfDay(24 * time.Hour)

var timeOfDayPattern = regexp.MustCompile(`^(\d{1,2})\s*(?:[:.]\s*(\d\d)(?::00)?|[点时]\s*(?:(\d{1,2})\s*分?)?)$`)

// ParseTimeOfDay reads "9:30", "09:30:00", "9.30" and "9点半", from 0:00 to 24:00.
func ParseTimeOfDay(s string) (model.TimeOfDay, bool) {
	m := timeOfDayPattern.FindStringSubmatch(strings.Replace(Narrow(s), "点半", "点30", 1))
	if m == nil {
		return 0, false
	}
	minute := digits(m[2] + m[3])
	d := model.TimeOfDay(time.Duration(digits(m[1])*60+minute) * time.Minute)
	return d, minute < 60 && d <= wholeDay
}

// CheckUsable refuses terms that leave nobody who buys from now on any time for using the voucher, or that sell it too early to be used.
// It looks only if the request, which has been applied to v, sent something that bears on that. So any voucher can be paused.
func (in Voucher) CheckUsable(v *model.Voucher, now time.Time, zone *time.Location) error {
	if !in.UseFrom.Given && !in.ValidDays.Given && !in.UseHours.Given && !in.ClosedDates.Given &&
		!in.UseBy.Given && !in.BeginTime.Given && !in.EndTime.Given {
		return nil
	}
	opens := now
	if first := v.FirstOrders(); first != nil && first.After(now) {
		opens = *first
	}
	var f Form
	first := v.NextUse(opens, zone)
	f.Check(v.UseFrom == nil || v.UseBy == nil || v.UseFrom.Before(*v.UseBy), "useFrom", "必须早于 useBy", "must be before useBy")
	if v.UseBy != nil && v.UseBy.After(opens) {
		hoursAlone := model.Terms{UseFrom: v.UseFrom, UseHours: v.UseHours}
		f.Check(hoursAlone.NextUse(opens, zone).Before(*v.UseBy), "useHours", "在 useBy 之前没有可用的时段", "leaves no time for use before useBy")
		f.Check(first.Before(*v.UseBy), "closedDates", "排除了 useBy 之前所有可用的日期", "leaves no day for use before useBy")
	}
	if lapses := v.ValidUntil(opens, zone); lapses != nil && v.UseFrom != nil {
		f.Check(v.UseFrom.Before(*lapses), "validDays", "太短：最早卖出的订单在 useFrom 之前就会过期", "is too short: the first orders would expire before useFrom")
	}
	if v.ValidDays != nil && v.Type == model.VoucherSeckill && v.Closes().After(now) {
		lastBuyer := v.Closes().Add(-time.Millisecond)
		if v.IsDraw() {
			lastBuyer = opens
		}
		f.Check(first.Before(*v.ValidUntil(lastBuyer, zone)), "validDays", "太短：最早可用时间是 %s，那时所有订单都已过期",
			"is too short: every order would expire before it can first be used, at %s", model.Shown(first, zone).Format(time.DateTime))
	}
	return f.Err()
}
