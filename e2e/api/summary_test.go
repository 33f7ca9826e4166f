package api_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/model"
)

const pastDays = 6

// past is a shop's made-up orders and events of the last days.
type past struct {
	*life
	rand   *rand.Rand
	start  time.Time
	orders []model.Order // newest first
	events []model.Event
}

func plantPast(l *life, orders int) *past {
	p := &past{life: l, rand: rand.New(rand.NewPCG(testSeed(), 0)), start: l.Clock.Now().Add(-pastDays * 24 * time.Hour)}
	vouchers, rush := []int64{l.shop.Ordinary(), l.shop.Ordinary(), l.shop.Ordinary()}, p.anyTime()
	for i := range orders {
		placed := p.anyTime()
		if i%3 == 0 { // more than a span holds, at one instant
			placed = rush
		}
		p.orders = append(p.orders, p.live(model.Order{ID: model.OrderID(i + 1), ShopID: l.shop.ID, UserID: 1_000_000 + int64(i),
			VoucherID: vouchers[p.rand.IntN(3)], PayValue: 1 + p.rand.Int64N(999), Status: model.Unpaid, CreateTime: placed, UpdateTime: placed}))
	}
	slices.SortFunc(p.orders, func(a, b model.Order) int {
		return cmp.Or(b.CreateTime.Compare(a.CreateTime), cmp.Compare(b.ID, a.ID))
	})
	l.PlantHistory(l.t, p.orders, p.events)
	return p
}

// anyTime is often a midnight, and never on the third day.
func (p *past) anyTime() time.Time {
	t := p.start.Add(time.Duration(p.rand.Int64N(pastDays*24*3600*1000)) * time.Millisecond)
	day := model.DayOf(t, p.Config.Zone)
	switch {
	case day == model.DayOf(p.start.Add(48*time.Hour), p.Config.Zone):
		return p.anyTime()
	case p.rand.IntN(20) == 0:
		return day.Start.UTC()
	}
	return t
}

// live takes an order through a few moves. Some are dated before the last, as clocks that differ would have it.
func (p *past) live(o model.Order) model.Order {
	moves := []model.Move{model.MovePay, model.MovePay, model.MoveCancel, model.MoveRedeem}
	if p.rand.IntN(40) == 0 {
		moves = []model.Move{model.MovePay, model.MoveRefund, model.MoveRefundSent, model.MoveReplacePayment}
	}
	for range 3 {
		act := model.Act{Move: moves[p.rand.IntN(len(moves))], PayType: model.PayType(1 + p.rand.IntN(3)), Now: p.anyTime()}
		if act.Now.Before(o.UpdateTime) && p.rand.IntN(10) > 0 {
			act.Now = o.UpdateTime
		}
		if after, ok := o.After(act); ok {
			p.events, o = append(p.events, model.NewEvents(o, after, act)...), after
		}
	}
	return o
}

func (p *past) checkSearch(status model.OrderStatus, period model.Period, lastPage bool) {
	ids, query := []any{}, url.Values{"size": {"7"}}
	for _, o := range p.orders {
		if (status == 0 || o.Status == status) && !o.CreateTime.Before(period.From) && (period.To.IsZero() || o.CreateTime.Before(period.To)) {
			ids = append(ids, o.ID.String())
		}
	}
	page := 0
	if lastPage {
		page = len(ids) / 7
	} else if p.rand.IntN(2) == 0 {
		page = p.rand.IntN(len(ids)/7 + 2)
	}
	query.Set("current", fmt.Sprint(page+1))
	if status != 0 {
		query.Set("status", fmt.Sprint(int(status)))
	}
	for name, t := range map[string]time.Time{"from": period.From, "to": period.To} {
		if !t.IsZero() {
			query.Set(name, t.Format(time.RFC3339Nano))
		}
	}
	found := p.shop.Owner.Get("/shop/%d/orders?%s", p.shop.ID, query.Encode()).OK()
	require.Equal(p.t, []any{ids[min(len(ids), page*7):min(len(ids), page*7+7)], len(ids)}, []any{found.Each("", "id"), found.Total}, query.Encode())
}

func (p *past) checkSearches() {
	for status := range model.Refunded + 1 {
		a, b := p.anyTime(), p.anyTime()
		if b.Before(a) {
			a, b = b, a
		}
		p.checkSearch(status, model.Period{}, false)
		p.checkSearch(status, []model.Period{{}, {From: a}, {To: b}}[p.rand.IntN(3)], true)
		p.checkSearch(status, model.Period{From: a, To: b.Add(time.Millisecond)}, false)
	}
}

func (p *past) checkVouchers() {
	list := p.shop.Owner.Get("/shop/%d/vouchers", p.shop.ID).OK()
	for i := range 3 {
		want, id := M{"unpaid": 0.0, "paid": 0.0, "redeemed": 0.0, "cancelled": 0.0, "refunding": 0.0, "refunded": 0.0}, list.Int(fmt.Sprint(i, ".id"))
		for _, o := range p.orders {
			if name := o.Status.Name().En; o.VoucherID == id {
				want[name] = want[name].(float64) + 1
			}
		}
		require.Equal(p.t, want, list.At(fmt.Sprint(i, ".orders")))
	}
}

func (l *life) summarize() {
	l.t.Helper()
	require.NoError(l.t, l.App.Summarizer.SummarizeAll(l.t.Context()))
}

// summaryFindings leaves out what the audit says of planted orders, which have no money.
func (l *life) summaryFindings() []string {
	findings, err := app.Audit(l.t.Context(), l.Config)
	require.NoError(l.t, err)
	return slices.DeleteFunc(findings, func(f string) bool { return !strings.Contains(f, "summary") })
}

// checkStatement compares each day with the plain sums of its rows.
func (p *past) checkStatement() {
	period := model.Period{From: p.start.Add(time.Duration(p.rand.IntN(4)-1) * 24 * time.Hour), To: p.start.Add((pastDays + 1) * 24 * time.Hour)}
	days, err := period.Days(p.start, p.Config.Zone)
	require.NoError(p.t, err)
	got := p.shop.Owner.Get("/shop/%d/statement?from=%s&to=%s", p.shop.ID, days[0].Date(), days[len(days)-1].Date()).OK()
	for i, day := range days {
		want := map[string]int64{"orders": 0}
		for _, o := range p.orders {
			if model.DayOf(o.CreateTime, p.Config.Zone).Start.Equal(day.Start) {
				want["orders"]++
			}
		}
		book := func(name string, from time.Time, counts func(model.Event, model.OrderStatus) bool) {
			var count, amount int64
			for _, e := range p.events {
				if to := counts(e, e.ToStatus); to != counts(e, e.FromStatus) && !e.CreateTime.Before(from) && e.CreateTime.Before(day.End) {
					sign := map[bool]int64{true: 1, false: -1}[to]
					count, amount = count+sign, amount+sign*e.Amount
				}
			}
			want[name+".count"], want[name+".amount"] = count, amount
		}
		paid := func(_ model.Event, s model.OrderStatus) bool { return s != model.Unpaid && s != model.Cancelled }
		book("paid", day.Start, paid)
		book("paidBy.alipay", day.Start, func(e model.Event, s model.OrderStatus) bool { return paid(e, s) && e.PayType == model.PayAlipay })
		book("redeemed", day.Start, func(_ model.Event, s model.OrderStatus) bool { return s == model.Redeemed })
		book("refunded", day.Start, func(_ model.Event, s model.OrderStatus) bool { return s >= model.Refunding })
		book("unused", time.Time{}, func(_ model.Event, s model.OrderStatus) bool { return s == model.Paid })
		for field, n := range want {
			require.Equal(p.t, n, got.Int(fmt.Sprint(i, ".", field)), "%s of %s", field, day.Date())
		}
	}
}

// VOUCHERD_TEST_SEED tries another run.
func TestReportsAreExactHoweverFarTheSummaryHasCome(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	now, p := l.Clock.Now(), plantPast(l, 3300)

	spans := int64(-1)
	for _, at := range []time.Time{p.start.Add(-48 * time.Hour), p.start.Add(40 * time.Hour), now.Add(-24 * time.Hour), now.Add(24 * time.Hour)} {
		l.Clock.Set(at)
		Together(2, func(int) *Reply { // as two instances would
			assert.NoError(t, l.App.Summarizer.SummarizeAll(t.Context()))
			return nil
		})
		require.Greater(t, l.rows("tb_span"), spans)
		spans = l.rows("tb_span")
		p.checkSearches()
		p.checkVouchers()
		p.checkStatement()
	}
	assert.Empty(t, l.summaryFindings())

	l.Config.Zone = time.FixedZone("Kathmandu", 5*3600+45*60)
	l.Restart()
	l.shop.Owner = l.shop.Owner.On(l.Server)
	p.checkStatement()
}

// summedUp is a shop with a paid and an unpaid order of yesterday, which are in its summary.
func summedUp(t *testing.T) (l *life, voucher int64) {
	l = startLife(t)
	voucher = l.shop.Ordinary()
	l.pay(l.order(voucher))
	l.order(voucher)
	l.after(24 * time.Hour)
	l.summarize()
	require.EqualValues(t, 1, l.rows("tb_span"))
	return l, voucher
}

func TestReportsTakeAClosedDayFromTheSummaryAndTheAuditChecksIt(t *testing.T) {
	l, _ := summedUp(t)
	read := func() []int64 {
		days := l.shop.Owner.Get("/shop/%d/statement", l.shop.ID).OK()
		total := func(query string) int64 {
			return int64(l.shop.Owner.Get("/shop/%d/orders?%s", l.shop.ID, query).OK().Total)
		}
		return []int64{days.Int("28.orders"), days.Int("28.paid.count"), total(""), total("status=2"),
			l.shop.Owner.Get("/shop/%d/vouchers", l.shop.ID).OK().Int("0.orders.paid")}
	}
	for _, e := range []struct {
		plant, mend string
		want        []int64
	}{
		{"tb_span SET orders = 7", "tb_span SET orders = 2", []int64{7, 1, 7, 1, 1}},
		{`tb_span SET flows = REPLACE(flows, '"count":1', '"count":7')`, `tb_span SET flows = REPLACE(flows, '"count":7', '"count":1')`, []int64{2, 7, 2, 1, 1}},
		{"tb_span_status SET orders = 7", "tb_span_status SET orders = 1", []int64{2, 1, 2, 7, 1}},
		{"tb_voucher_status SET orders = 7", "tb_voucher_status SET orders = 1", []int64{2, 1, 2, 1, 7}},
	} {
		l.Exec(t, "UPDATE "+e.plant+" WHERE shop_id = ?", l.shop.ID)
		assert.Equal(t, e.want, read(), e.plant)
		assert.Len(t, l.summaryFindings(), 1, e.plant)
		l.Exec(t, "UPDATE "+e.mend+" WHERE shop_id = ?", l.shop.ID)
	}
}

func TestSummaryThatAWrongClockMadeIsDiscarded(t *testing.T) {
	l, voucher := summedUp(t)
	l.after(-24 * time.Hour)
	l.order(voucher)
	require.Len(t, l.summaryFindings(), 1)

	l.summarize()

	assert.Equal(t, 3, l.shop.Owner.Get("/shop/%d/orders", l.shop.ID).OK().Total)
}

func TestReadingAReportHasTheShopSummedUpButNotDuringAnImport(t *testing.T) {
	l := startLife(t)
	l.order(l.shop.Ordinary())
	l.after(24 * time.Hour)
	l.Exec(t, "INSERT INTO tb_setting (name, value) VALUES ('import_begun', 'a source')")
	require.Error(t, l.App.Summarizer.SummarizeAll(t.Context()))
	require.Zero(t, l.rows("tb_span"))
	l.Exec(t, "DELETE FROM tb_setting WHERE name = 'import_begun'")

	l.statement(l.today())

	require.Eventually(t, func() bool { return l.rows("tb_span") == 1 }, 10*time.Second, 20*time.Millisecond)
}
