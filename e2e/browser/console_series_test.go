package browser_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// publishSeries publishes sales of five units that are open from 10:00 to 12:00, the first on that day. It returns their IDs in order.
func publishSeries(shop *Shop, day time.Time, every string, times int, changes ...M) (ids []int64) {
	first := shop.Sale(5, append(changes, M{
		"beginTime": day.Add(10 * time.Hour), "endTime": day.Add(12 * time.Hour), "repeat": M{"every": every, "times": times},
	})...)
	for _, id := range slices.Backward(shop.Owner.Get("/shop/%d/vouchers?seriesId=%d", shop.ID, first).OK().Each("", "id")) {
		number, _ := id.(float64)
		ids = append(ids, int64(number))
	}
	return ids
}

func TestAnOwnerPausesAndEditsTheRestOfASeries(t *testing.T) {
	s := start(t)
	p, shop := newProxy(t, s), s.NewShop()
	sales := publishSeries(shop, stopClockOnMonday(s, 11), "day", 4)
	shop.Ordinary(M{"title": "Tea"})
	newestFirst := func(field string) []any {
		return shop.Owner.Get("/shop/%d/vouchers?seriesId=%d", shop.ID, sales[0]).OK().Each("", field)
	}
	b := newTab(t, p.URL, "en").enter("admin", shop.Owner.Token)
	b.expectLog("status of 502")
	assert.Equal(t, []string{"100 yuan voucher", "Tea"}, b.texts("td a"), "a series takes one row")
	b.seeIn("tbody tr", "Series: 3 more On sale")

	b.visit("/shop/%d/vouchers/%d", shop.ID, sales[1]).click("Pause")
	b.fill("Apply to", "series")
	b.doubleTap("Pause")
	b.click("Resume")
	assert.Equal(t, []any{2.0, 2.0, 2.0, 1.0}, newestFirst("status"))
	b.click("Resume")
	b.seeIn(".heading", "Upcoming")
	assert.Equal(t, []any{2.0, 2.0, 1.0, 1.0}, newestFirst("status"), "one sale alone, unless more are chosen")

	b.visit("/shop/%d/vouchers/%d/edit", shop.ID, sales[2]).fill("Price (¥)", "70", "Apply to", "series", "Units in each sale", "20")
	p.spoil("PATCH .*/series", loseReply)
	b.click("Save")
	b.see("This may have taken effect")
	b.click("Save")
	b.see("Sold in the whole series: 0 of 50")
	assert.Equal(t, []any{20.0, 20.0, 5.0, 5.0}, newestFirst("stock"))
	assert.Equal(t, []any{7000.0, 7000.0, 8000.0, 8000.0}, newestFirst("payValue"))
}

func TestACopyKeepsTheTermsAndMovesToTheNextFreeDay(t *testing.T) {
	s := start(t)
	monday, shop := stopClockOnMonday(s, 11), s.NewShop()
	at := func(days, hour int) string {
		return monday.AddDate(0, 0, days).Add(time.Duration(hour) * time.Hour).Format(typedMinute)
	}
	terms := M{"limitPerBuyer": 2, "useHours": []M{{"days": []int{6, 7}, "from": "22:00", "to": "02:00"}}}
	sale := shop.Sale(5, terms, M{"beginTime": at(-1, 10), "endTime": at(0, 12), "useBy": at(10, 0)})
	s.User().Buy(sale).OK()
	b := newTab(t, s.URL, "en").enter("admin", shop.Owner.Token).visit("/shop/%d/vouchers/%d", shop.ID, sale)
	b.click("Copy")
	assert.Equal(t, []string{at(1, 10), at(2, 12), at(12, 0), "5"}, []string{b.value("Start time"), b.value("End time"), b.value("Use by"), b.value("Units")})
	b.click("Publish")
	b.seeIn(".stats", "Units left 5 of 5")
	both := shop.Owner.Get("/shop/%d/vouchers", shop.ID).OK()
	for _, field := range []string{"title", "payValue", "actualValue", "limitPerBuyer", "useHours"} {
		assert.Equal(t, both.At("1."+field), both.At("0."+field), field)
	}

	b.visit("/shop/%d/vouchers/%d/copy", shop.ID, publishSeries(shop, monday, "week", 2)[0])
	assert.Equal(t, at(14, 10), b.value("Start time"), "it follows the series")
}
