package browser_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestTermsAreReadAsTypedQuestionedAndRemoved(t *testing.T) {
	s := start(t)
	monday, shop := stopClockOnMonday(s, 10), s.NewShop()
	day := func(n int) string { return monday.AddDate(0, 0, n).Format(time.DateOnly) }
	b := newTab(t, s.URL, "en").enter("admin", shop.Owner.Token).visit("/shop/%d/vouchers/new", shop.ID)
	b.toggle("More terms")
	assert.NotContains(t, b.texts("label"), "Usable at", "a shop with no branches is not asked about them")
	b.click("Add hours")
	b.fill("Title", "Tea", "Price (¥)", "0", "Worth (¥)", "10", "Units", "3", "End time", day(9)+"T10:00", "From", "晚上８点半", "To", "2400",
		"First day", day(3), "Valid days", "2天", "Closed dates", "next week")
	b.press("\t\r")
	assert.Contains(t, b.errorBeside("Closed dates"), "“next” is not a date")
	b.fill("Closed dates", monday.AddDate(0, 0, 5).Format("1月2日")+" 至 "+monday.AddDate(0, 0, 7).Format("2006/1/2")+"，"+day(20))
	b.click("Publish")
	b.seeIn("dialog", "The price is 0, so buyers get it free.")
	b.click("Publish anyway")
	b.seeIn(".error", "the first orders would expire before First day")
	b.fill("Valid days", "3天")
	b.click("Publish")
	b.click("Publish anyway")
	b.seeIn(".stats", "Units left 3")
	sale := s.Anonymous().Get("/voucher/list/%d", shop.ID).OK()
	assert.Equal(t, []any{"20:30", "00:00", 3.0, []any{day(5), day(6), day(7), day(20)}},
		[]any{sale.At("0.useHours.0.from"), sale.At("0.useHours.0.to"), sale.At("0.validDays"), sale.At("0.closedDates")})
	assert.WithinDuration(t, monday.AddDate(0, 0, 3), sale.Time("0.useFrom"), 0)

	b.visit("/shop/%d/vouchers/%d/edit", shop.ID, sale.Int("0.id"))
	assert.Equal(t, day(5)+" ~ "+day(7)+", "+day(20), b.value("Closed dates"))
	b.fill("Use by", day(3)+"T12:00")
	b.toggle("More terms")
	b.click("Save")
	b.seeIn(".error", "Hours of use leaves no time for use before Use by") // the refusal has unfolded it
	b.fill("First day", "", "Valid days", "", "Closed dates", "")
	b.click("Remove")
	b.click("Save")
	b.seeIn(".stats", "Units left 3")
	sale = s.Anonymous().Get("/voucher/list/%d", shop.ID).OK()
	for _, term := range []string{"useFrom", "validDays", "useHours", "closedDates"} {
		assert.Nil(t, sale.At("0."+term), term)
	}
}

func TestTimesAndDatesAreReadAsPeopleWriteThem(t *testing.T) {
	b := newTab(t, start(t).URL, "en").open("/admin/")
	read := func(expression, typed string) string {
		return eval[string](b, fmt.Sprintf(`import('./vouchers/typed-times.js').then((m, typed = %q) => %s ?? '').catch((refusal) => refusal.code)`, typed, expression))
	}
	for typed, want := range map[string]string{
		"9": "09:00", "930": "09:30", "１１：３０": "11:30", "11.30": "11:30", "2:15 PM": "14:15", "12am": "00:00", "中午1点": "13:00",
		"晚上12点": "00:00", "24:00": "00:00", "24:01": "", "11:60": "", "11.5": "", "": "",
	} {
		assert.Equal(t, want, read("m.parseTimeOfDay(typed)", typed), typed)
	}
	const week = "2080-02-06 ~ 2080-02-12"
	for typed, want := range map[string]string{
		week: week, "2080.2.6-2.12": week, "2080 年 2 月 6 日-12日": week, "2080/2/6 to 2080/2/12, 20800207": week,
		"2080-12-31～1-1": "2080-12-31 ~ 2081-01-01", "2080-3-1、2080-1-1；": "2080-01-01, 2080-03-01",
		"2080-02-30": "invalid", "2080-02-12 ~ 2080-02-06": "invalid", "2080-01-01 ~ 9999-01-01": "invalid", "6": "invalid",
	} {
		assert.Equal(t, want, read("m.writeDates(m.readDates({typed}, 'typed'))", typed), typed)
	}
}

func TestTheCounterRedeemsAFreeOrderByPhoneAndExplainsALateRefusal(t *testing.T) {
	s := start(t)
	stopClockOnMonday(s, 13)
	shop, customer := s.NewShop(), s.User()
	customer.Buy(shop.Sale(5, M{"payValue": 0})).OK()
	b := newTab(t, s.URL, "en").enter("admin", shop.Cashier.Token)
	b.fill("Buyer’s phone", customer.Phone)
	b.press("\r")
	b.click("Choose")
	b.seeIn(".verdict.info", "Free: nothing to collect")
	b.click("Redeem")
	b.seeIn(".verdict.good", "Redeemed")

	order := customer.Buy(shop.Sale(5, M{"useHours": []M{{"from": "11:00", "to": "13:01"}}})).OK().Text("")
	b.lookUp(customer.Get("/voucher-order/%s", order).Text("redeemCode"))
	b.seeIn(".verdict.warn", "Collect ¥80.00 first")
	s.Clock.Advance(time.Minute)
	b.click("I took ¥80.00: redeem")
	b.seeIn(".verdict.bad", "Next usable tomorrow 11:00 Hand ¥80.00 back")

	b.visit("token=%s", shop.Owner.Token).visit("/shop/%d/statement", shop.ID).seeIn(".facts", "Free 1 order")
}

// It is done at a branch, where the counter's shop is not the order's, and for an order that is still to be paid.
func TestAnOverrideIsBookedOnceWhateverHappens(t *testing.T) {
	s := start(t)
	override := action{
		presses: "Redeem anyway… > I took ¥80.00: redeem", request: "/redeem", success: "Redeemed Worth", books: books{"redeem": 1},
	}
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, w := newProxy(t, s), newWorld(t, s.For(t))
			branch := openBranches(w.Server, w.shop, "North")[0]
			w.shop.Owner.Do(http.MethodPatch, M{"allBranches": true, "useFrom": time.Now().Add(48 * time.Hour)}, "/voucher/%d", w.sale).OK()
			order := w.unpaid()
			b := newTab(t, p.URL, "en").onPhone().enter("admin", w.shop.Owner.Token).visit("/shop/%d/counter", branch.ID)
			b.expectLog("status of 502")
			b.lookUp(w.code(order))
			b.seeIn(".verdict.bad", "Its first day has not come")
			before := w.books()
			mishap(override, p, b)
			assert.Equal(t, override.books, w.books().since(before))
			after := w.shop.Owner.Get("/voucher-order/%s", order).OK()
			assert.EqualValues(t, 4, after.Int("payType"))
			assert.Contains(t, after.Each("events", "override"), true)
		})
	}
}
