package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

var (
	weekdayLunch = []any{M{"days": []any{1.0, 2.0, 3.0, 4.0, 5.0}, "from": "11:00", "to": "14:00"}}
	termNames    = []string{"rules", "limitPerBuyer", "useFrom", "validDays", "useHours", "closedDates", "allBranches"}
)

// startOnFriday stops the clock at noon on Friday, 7 March 2025. New York's clocks go forward on the Sunday after.
func startOnFriday(t *testing.T, tweaks ...func(*config.Config)) *life {
	t.Helper()
	l := startLife(t, tweaks...)
	l.setClock("2025-03-07 12:00")
	return l
}

func inNewYork(cfg *config.Config) { cfg.Zone, _ = time.LoadLocation("America/New_York") }

func (l *life) setClock(wall string) {
	l.t.Helper()
	at, err := time.ParseInLocation("2006-01-02 15:04", wall, l.Config.Zone)
	require.NoError(l.t, err)
	l.Clock.Set(at)
}

func (l *life) edit(voucherID int64, changes M) *Reply {
	return l.shop.Owner.Do(http.MethodPatch, changes, "/voucher/%d", voucherID)
}

// termsAt picks the terms out of a voucher or an order.
func termsAt(r *Reply, path string) M {
	terms := M{}
	for _, name := range termNames {
		if value, ok := r.At(path).(M)[name]; ok {
			terms[name] = value
		}
	}
	return terms
}

func TestOrderKeepsItsTermsWhateverIsEditedLater(t *testing.T) {
	l := startOnFriday(t)
	first := M{"rules": "堂食 <b>only</b>", "limitPerBuyer": 3.0, "useFrom": "2025-03-07T09:00:00+08:00", "validDays": 30.0,
		"useHours": weekdayLunch, "closedDates": []any{"2025-03-10"}, "allBranches": true}
	sale := l.shop.Sale(9, first)
	assert.Equal(t, first, termsAt(l.Anonymous().Get("/voucher/%d", sale), ""))
	assert.Equal(t, first, termsAt(l.Anonymous().Get("/voucher/list/%d", l.shop.ID), "0"))
	early := l.win(sale)

	l.edit(sale, M{"rules": "new", "useFrom": nil, "validDays": "", "useHours": []any{}, "closedDates": nil, "allBranches": false}).OK()
	second := M{"rules": "new", "limitPerBuyer": 3.0}
	late := l.buyer.BuyUnit(sale, 2).OK().Text("")
	assert.Equal(t, M{"rules": "", "limitPerBuyer": 1.0}, termsAt(l.edit(sale, M{"rules": nil, "limitPerBuyer": nil}).OK(), ""))
	l.edit(sale, M{"title": "No term"}).OK()
	assert.EqualValues(t, 2, l.rows("tb_past_terms"))

	for id, want := range map[string]M{early: first, late: second} {
		assert.Equal(t, want, termsAt(l.view(id), ""))
		assert.Equal(t, want, termsAt(l.shop.Owner.Get("/shop/%d/orders?orderId=%s", l.shop.ID, id), "0"))
		assert.Equal(t, want, termsAt(l.counter("redeem/preview", M{"code": l.code(id)}), ""))
	}
	assert.Equal(t, second, termsAt(l.buyer.Get("/voucher-order/of/me"), "0"))
	l.setClock("2025-03-07 15:00")
	l.counter("redeem", M{"orderId": early, "collected": true}).Refused("not_usable_now")
	l.counter("redeem", M{"orderId": late, "collected": true}).OK()
	assert.Equal(t, first, termsAt(l.move(early, "cancel").OK(), ""))
	assert.Equal(t, M{"rules": ""}, termsAt(l.view(l.order(l.shop.Ordinary(M{"limitPerBuyer": 1}))), ""), "an ordinary voucher has no limit")
}

func TestCounterSaysWhyAVoucherCannotBeUsedAndWhenItCan(t *testing.T) {
	l := startOnFriday(t, inNewYork)
	nights := []M{{"days": []int{5, 6}, "from": "22:00", "to": "02:30"}}
	id := l.pay(l.order(l.shop.Ordinary(M{"useFrom": "2025-03-07 23:00", "useHours": nights, "closedDates": []string{"2025-03-14"}, "useBy": "2025-03-21 20:00"})))
	code := M{"code": l.code(id)}

	for _, c := range []struct{ at, reason, next string }{
		{"2025-03-07 22:30", "not_yet", "2025-03-07T23:00:00-05:00"},
		{"2025-03-08 02:29", "", ""},
		{"2025-03-08 02:30", "outside_hours", "2025-03-08T22:00:00-05:00"},
		{"2025-03-09 01:59", "", ""},
		{"2025-03-09 03:00", "outside_hours", "2025-03-15T00:00:00-04:00"}, // a minute later; and Friday is closed
		{"2025-03-14 23:00", "closed_date", "2025-03-15T00:00:00-04:00"},
		{"2025-03-16 02:30", "outside_hours", ""},
	} {
		l.setClock(c.at)
		ticket, reply := l.counter("redeem/preview", code).OK(), l.counter("redeem", code)
		if assert.Equal(t, c.reason == "", ticket.Bool("redeemable"), c.at); c.reason == "" {
			reply.OK()
			l.counter("redeem/undo", code).OK()
			continue
		}
		want := M{"reason": c.reason, "next": c.next}
		if c.next == "" {
			delete(want, "next")
		}
		assert.Equal(t, want, reply.Refused("not_usable_now").Data, c.at)
		assert.Equal(t, want, ticket.At("notUsable"), c.at)
	}
	unpaid := l.order(l.shop.Ordinary(M{"payWithin": 900, "validDays": 1, "useHours": nights}))
	assert.Equal(t, M{"reason": "outside_hours"}, l.counter("redeem/preview", M{"orderId": unpaid}).At("notUsable"), "paid or not, it is gone by Friday")
	l.setClock("2025-03-14 23:00")
	assert.Equal(t, "This voucher cannot be used today; it can next be used at 2025-03-15 00:00:00",
		l.shop.Cashier.With("Accept-Language", "en").Post(code, "/shop/%d/redeem", l.shop.ID).ErrorMsg)
}

func TestOnlyAnOwnerSetsTheTermsAsideAndTheEventRecordsIt(t *testing.T) {
	l := startOnFriday(t)
	voucher := l.shop.Ordinary(M{"useFrom": "2025-04-01", "payWithin": 60})
	id, expired := l.order(voucher), l.order(voucher)
	override := func(id string, collected bool) *Reply {
		return l.shop.Owner.Post(M{"orderId": id, "override": true, "collected": collected}, "/shop/%d/redeem", l.shop.ID)
	}

	l.counter("redeem", M{"orderId": id}).Refused("not_usable_now") // before any money is asked for
	l.counter("redeem", M{"orderId": id, "collected": true, "override": true}).Refused("forbidden")
	assert.Equal(t, "collected", override(id, false).Refused("wrong_state").Field)
	override(id, true).OK()

	assert.Equal(t, []any{nil, true}, l.view(id).Each("events", "override"))
	l.Clock.Advance(time.Minute)
	override(expired, true).Refused("wrong_state")
}

func TestValidDaysRunFromTheDayOfPayment(t *testing.T) {
	l := startOnFriday(t, inNewYork)
	voucher := l.shop.Ordinary(M{"validDays": 2, "useBy": "2025-03-11 18:00"})
	byBalance, byGateway, atCounter := l.order(voucher), l.order(voucher), l.order(voucher)
	const voucherUseBy = "2025-03-11T18:00:00-04:00"

	l.counter("redeem", M{"orderId": atCounter, "collected": true}).OK()
	assert.Equal(t, voucherUseBy, l.counter("redeem/undo", M{"orderId": atCounter}).OK().At("useBy"))
	l.setClock("2025-03-08 23:59")
	assert.Equal(t, "2025-03-11T00:00:00-04:00", l.view(l.pay(byBalance)).At("useBy"))
	l.setClock("2025-03-09 00:00")
	l.notify("paid", byGateway, "T").OK()
	assert.Equal(t, voucherUseBy, l.view(byGateway).At("useBy"), "the earlier holds")

	l.setClock("2025-03-10 23:59")
	assert.True(t, l.counter("redeem/preview", M{"code": l.code(byBalance)}).Bool("redeemable"))
	l.after(time.Minute)
	assert.Equal(t, []int64{isRefunded, isPaid, isUnpaid, Price}, []int64{l.status(byBalance), l.status(byGateway), l.status(atCounter), l.balance()})
}

func TestTermsThatCouldNeverBeMetAreRefusedByName(t *testing.T) {
	l := startOnFriday(t)
	hours := func(days any, from, to any) []M { return []M{{"days": days, "from": from, "to": to}} }
	var tooManyDates []string
	for day := range 201 {
		tooManyDates = append(tooManyDates, l.Clock.Now().AddDate(0, 0, day).Format(time.DateOnly))
	}
	sale := l.shop.Sale(1)
	for field, bodies := range map[string][]M{
		"limitPerBuyer": {{"limitPerBuyer": 0}, {"limitPerBuyer": 101}, {"limitPerBuyer": "two"}},
		"useFrom":       {{"useFrom": "2025-04-01", "useBy": "2025-04-01"}, {"useFrom": "soon"}},
		"validDays": {{"validDays": 0}, {"validDays": 3651}, {"validDays": 3, "useFrom": "2025-03-11"},
			{"validDays": 1, "useHours": hours([]int{1}, "11:00", "14:00"), "endTime": "2025-03-08 22:00"}},
		"useHours": {
			{"useHours": hours([]int{1}, "11:00", "14:00"), "useBy": "2025-03-10 11:00"},
			{"useHours": hours([]int{5}, "11:00", "11:30"), "useBy": "2025-03-10"}, // those have passed
			{"useHours": hours([]int{}, "11:00", "14:00")}, {"useHours": hours([]int{0}, "11:00", "14:00")}, {"useHours": hours([]string{"Mon"}, "11:00", "14:00")},
			{"useHours": hours(nil, "25:00", "14:00")}, {"useHours": hours(nil, "24:00", "02:00")}, {"useHours": hours(nil, "11:00", nil)},
			{"useHours": "11:00-14:00"}, {"useHours": M{"from": "11:00"}}, {"useHours": []any{[]any{}}}, {"useHours": slices.Repeat(weekdayLunch, 22)},
		},
		"closedDates": {
			{"closedDates": []string{"2025-03-07", "2025-03-08"}, "useBy": "2025-03-09"},
			{"closedDates": []string{"2025-03-10"}, "useHours": hours([]int{1}, "11:00", "14:00"), "useBy": "2025-03-17"},
			{"closedDates": []string{"2025-02-30"}}, {"closedDates": []string{"2025-03-08 10:00"}}, {"closedDates": "2025-03-08"}, {"closedDates": tooManyDates},
		},
	} {
		for _, body := range bodies {
			l.shop.Owner.Post(l.shop.SaleBody(1, body), "/voucher/seckill").Invalid(field)
			l.edit(sale, body).Invalid(field)
		}
	}
	l.shop.Owner.Post(M{"shopId": l.shop.ID, "title": "t", "payValue": 1, "actualValue": 1, "limitPerBuyer": 2}, "/voucher").Invalid("limitPerBuyer")
	assert.Equal(t, []int64{1, 1, 0}, []int64{l.rows("tb_voucher"), l.rows("tb_voucher_shop"), l.rows("tb_past_terms")})
}

func TestTermsThatHaveRunOutStopNeitherARetryNorAPause(t *testing.T) {
	l := startOnFriday(t)
	owner, body := l.shop.Owner.With("Idempotency-Key", "k"), l.shop.SaleBody(1, M{"useHours": weekdayLunch, "useBy": "2025-03-10"})
	sale := owner.Post(body, "/voucher/seckill").OK().Int("")
	l.setClock("2025-03-07 14:00")

	assert.Equal(t, sale, owner.Post(body, "/voucher/seckill").OK().Int(""))
	l.edit(sale, M{"status": 2}).OK()
	for name, other := range map[string]any{
		"limitPerBuyer": 2, "useFrom": "2025-03-07", "validDays": 1, "useHours": []M{{"from": "0:00", "to": "24:00"}},
		"closedDates": []string{"2025-05-01"}, "allBranches": true, "repeat": M{"every": "day", "times": 2},
	} {
		owner.Post(l.shop.SaleBody(1, body, M{name: other}), "/voucher/seckill").Invalid("Idempotency-Key")
	}
}

func TestTermsAreReadAsPeopleTypeThem(t *testing.T) {
	l := startOnFriday(t)
	sale := l.shop.Sale(1, M{
		"limitPerBuyer": " ２ ", "validDays": "30", "useFrom": "2025年3月8日", "allBranches": "true",
		"useHours":    []M{{"days": []any{"5", 1, "１"}, "from": "９：３０", "to": "24:00"}, {"from": "11点半", "to": "14:00:00"}},
		"closedDates": []any{"2025/5/1", 20250405, "2025年5月1日"},
	})
	assert.Equal(t, "map[allBranches:true closedDates:[2025-04-05 2025-05-01] limitPerBuyer:2 rules: useFrom:2025-03-08T00:00:00+08:00 "+
		"useHours:[map[days:[1 5] from:09:30 to:00:00] map[days:[1 2 3 4 5 6 7] from:11:30 to:14:00]] validDays:30]",
		fmt.Sprint(termsAt(l.Anonymous().Get("/voucher/%d", sale), "")))
}

func TestFreeOrderIsBornPaidAndAnOldClientCanStillPayAndCancel(t *testing.T) {
	l := startOnFriday(t)
	sale := l.shop.Sale(1, M{"payValue": 0, "payWithin": 60, "validDays": 1})
	id := l.win(sale)
	born := l.view(id)
	assert.Equal(t, []any{2.0, 5.0, nil, "2025-03-09T00:00:00+08:00"}, []any{born.At("status"), born.At("payType"), born.At("payBy"), born.At("useBy")})

	l.after(time.Hour)
	l.move(id, "pay").OK()
	assert.Equal(t, born.Data, l.view(id).Data)
	assert.Equal(t, M{"count": 1.0, "amount": 0.0}, l.statement(l.today()).At("0.paidBy.free"))

	assert.Equal(t, isCancelled, l.move(id, "cancel").OK().Int("status"))
	l.move(id, "pay").Refused("wrong_state")
	assert.Equal(t, []any{booked(0), booked(0)}, []any{l.statement(l.today()).At("0.paid"), l.statement(l.today()).At("0.unused")})

	again, ordinary := l.win(sale), l.order(l.shop.Ordinary(M{"payValue": 0}))
	assert.ElementsMatch(t, []any{again, ordinary}, l.counter("redeem/preview", M{"phone": l.buyer.Phone}).Each("", "id"), "such a client shows no code")
	l.counter("redeem", M{"orderId": ordinary, "collected": true}).OK()
	l.move(ordinary, "cancel").Refused("wrong_state")
	l.after(48 * time.Hour)
	assert.Equal(t, []int64{isRefunded, 1}, []int64{l.status(again), l.Stock(sale)})
}
