package browser_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// everyDay makes a sale the first of a series. It closes in an hour.
func (w *world) everyDay(title string, times int) M {
	return M{"title": title, "endTime": w.Clock.Now().Add(time.Hour), "repeat": M{"every": "day", "times": times}}
}

// branchNamed adds a branch to the world's shop.
func (w *world) branchNamed(name string) int64 {
	return w.Admin().Post(M{"name": name, "typeId": 1, "address": "2 Lake Road", "headId": w.shop.ID}, "/shop").OK().Int("")
}

func TestTheHomePageShowsASeriesOnceAndReadsNoOrders(t *testing.T) {
	w, p, b := onWeakLink(t)
	// The two series fill more than one of the server's pages, and hide the sales after them.
	w.shop.Sale(5, w.everyDay("Lunch", 31))
	w.shop.Sale(5, w.everyDay("Supper", 31))
	for i := range 5 {
		opens := w.Clock.Now().AddDate(0, 2, i)
		w.shop.Sale(5, M{"title": fmt.Sprint("Later ", i), "beginTime": opens, "endTime": opens.Add(time.Hour)})
	}
	b.enter("app", w.buyer.Token).seeIn(".running .deal", "Lunch Test shop Repeats ¥80 worth ¥100 Grab it Ends in 00:5")
	assert.ElementsMatch(t, []string{"Lunch", "Supper", "100 yuan voucher"}, b.texts(".running h3"))
	assert.Equal(t, []string{"Lunch", "Supper", "Later 0", "Later 1", "Later 2", "Later 3"}, b.texts(".coming h3"))

	b.click("See all")
	b.see("Later 4")
	assert.Len(t, b.texts(".deal"), 7)
	assert.Zero(t, p.count("/of/me"))

	b.visit("/shop/%d", w.shop.ID)
	assert.ElementsMatch(t, []string{"Lunch", "Supper", "100 yuan voucher"}, b.texts("[data-phase=open] h3"))
	assert.Len(t, b.texts("[data-phase=upcoming]"), 7)
}

func TestASharedLinkOutlastsLoggingInAndAReload(t *testing.T) {
	w, p, b := onWeakLink(t)
	link := fmt.Sprint("/app/#/voucher/", w.sale)
	b.beforeEachPage("delete Navigator.prototype.share; delete Navigator.prototype.clipboard") // as on plain HTTP
	b.onPhone().open(link).seeIn(".share", p.URL+link)
	b.click("Copy link")
	b.see("The link is copied")
	b.click("Grab it")
	b.see("You come back to the voucher")

	// A phone may reload the page while its owner reads the text message.
	b.reload().click("Grab it")
	logIn(w.Server, b, w.buyer.Phone)
	b.seeIn("h1", "100 yuan voucher")
	b.click("Grab it")
	b.see("Order ID")
	assert.EqualValues(t, 1, w.Orders(w.sale))
}

func TestAVouchersPageSharesThePublicAddressAndLeavesOrdersAlone(t *testing.T) {
	s := start(t, func(c *config.Config) { c.PublicURL = "https://deals.example/api" })
	w, p := newWorld(t, s), newProxy(t, s)
	b := newTab(t, p.URL, "en")
	b.beforeEachPage(`navigator.share = async ({ url }) => { window.sharedLink = url; }`)
	w.atVoucher(b, w.sale).click("Share")
	assert.Equal(t, fmt.Sprint("https://deals.example/api/app/#/voucher/", w.sale), eval[string](b, "sharedLink"))

	p.awaitMore(2, fmt.Sprint("GET /voucher/", w.sale))
	assert.Equal(t, 1, p.count("/of/me"))
}

func TestASaleThatCannotBeBoughtLeadsOn(t *testing.T) {
	w, _, b := onWeakLink(t)
	poster := w.shop.Sale(1, w.everyDay("Lunch", 3))
	w.User().Buy(poster).OK()
	w.atVoucher(b, poster).seeIn(".next-sale", "This sale is sold out. The next opens")
	b.click("Go to the next sale")
	b.seeIn(".voucher", "Upcoming 1 left")

	w.edit(w.sale, M{"status": 2})
	b.visit("/voucher/%d", w.sale).see("The shop may have paused or withdrawn it")
	w.edit(w.sale, M{"status": 1})
	eval[bool](b, "dispatchEvent(new Event('online'))")
	b.seeIn(".voucher", "Grab it")
}

func TestABranchOffersItsChainsVouchers(t *testing.T) {
	w, _, b := onWeakLink(t)
	branch := w.branchNamed("Lakeside")
	w.edit(w.sale, M{"allBranches": true})
	order := w.unpaid()
	b.enter("app", w.buyer.Token).visit("/shop/%d", branch).seeIn(".heading", "Lakeside A branch of Test shop")
	b.see("your balance at Test shop")
	b.click("Your order")
	b.see("Order ID " + order)
	b.see("Your balance at the head shop ¥240.00")
	b.seeIn(".places", "Use it at any of 2 shops Test shop 1 Test Road Lakeside 2 Lake Road")
}

func TestTermsAreSaidInPlainWords(t *testing.T) {
	s := start(t)
	b := newTab(t, s.URL, "en").open("/app/")
	await[bool](b, "settled")
	today := s.Anonymous().Get("/meta").OK().Time("time")
	day := func(n int) string { return today.AddDate(0, 0, n).Format(time.DateOnly) }
	said := func(n int) string { return today.AddDate(0, 0, n).Format("2 Jan") }
	hours := func(from, to string, days ...int) M { return M{"days": days, "from": from, "to": to} }
	for want, terms := range map[string]M{
		"":                       {"closedDates": []string{day(-1)}},
		"One for each buyer":     {"beginTime": "2080-01-01T10:00:00+08:00"},
		"Up to 2 for each buyer": {"limitPerBuyer": 2},
		"Usable from 2080-01-02; Valid for 1 day after the day of payment": {"useFrom": "2080-01-02T00:00:00+08:00", "validDays": 1, "payValue": 1},
		"Usable Mon–Fri 11:00–14:00; Fri, Sat 22:00–02:00 (next day)":      {"useHours": []M{hours("11:00", "14:00", 1, 2, 3, 4, 5), hours("22:00", "02:00", 6, 5)}},
		"Usable every day 18:00–24:00; Mon–Wed, Sun all day":               {"useHours": []M{hours("18:00", "00:00", 1, 2, 3, 4, 5, 6, 7), hours("00:00", "00:00", 1, 2, 3, 7)}},
		"Usable at all branches; Use by 2079-12-31 24:00":                  {"allBranches": true, "useBy": "2080-01-01T00:00:00+08:00", "payValue": 0},
		fmt.Sprintf("Not usable on %s to %s, %s, %s, %s and 2 more days", said(1), said(3), said(5), said(7), said(9)): {
			"closedDates": []string{day(-1), day(3), day(1), day(2), day(5), day(7), day(9), day(11), day(12)},
		},
	} {
		encoded, err := json.Marshal(terms)
		require.NoError(t, err)
		assert.Equal(t, want, eval[string](b, fmt.Sprintf(`import('../shared/terms.js').then(({ termsInWords }) => termsInWords(%s).join('; '))`, encoded)))
	}
}

func TestTheViewsForFindingASaleFitAndAreTranslated(t *testing.T) {
	for language, names := range map[string][]string{
		"zh": {"湖畔小馆", "工作日午餐 100 元代金券", "仅限堂食，不与其他优惠同享", "招牌柠檬茶一杯", "西湖店"},
		"en": {"Lakeside Kitchen", "¥100 off a weekday lunch", "Dine in only. Not with other offers", "A glass of lemon tea", "West Lake"},
	} {
		t.Run(language, func(t *testing.T) {
			s := start(t)
			v, w := tour{newTab(t, s.URL, language)}, newWorld(t, s)
			w.shop.Owner.Do(http.MethodPut, M{"id": w.shop.ID, "name": names[0], "openHours": "10:00-22:00"}, "/shop").OK()
			branch := w.branchNamed(names[4])
			for i := range 6 {
				w.branchNamed(fmt.Sprint(names[0], " ", i+2))
			}
			var closed []string
			for _, days := range []int{1, 2, 3, 37, 38, 95, 121, 122, 170, 400} {
				closed = append(closed, s.Clock.Now().AddDate(0, 0, days).Format(time.DateOnly))
			}
			lunch := w.shop.Sale(200, w.everyDay(names[1], 3), M{
				"rules": names[2], "limitPerBuyer": 2, "validDays": 30, "allBranches": true, "closedDates": closed,
				"useHours": []M{{"days": []int{1, 2, 3, 4, 5}, "from": "11:00", "to": "14:00"}, {"days": []int{5, 6}, "from": "22:00", "to": "02:00"}},
			})
			tea := w.shop.Sale(1, w.everyDay(names[3], 2), M{"payValue": 0, "actualValue": 1800, "validDays": 7})
			w.edit(w.sale, M{"title": strings.Repeat("W", 255), "payValue": 1e10, "actualValue": 1e10})
			unpaid, claimed := w.buyer.Buy(lunch).OK().Text(""), w.buyer.Buy(tea).OK().Text("")

			v.enter("app", w.buyer.Token)
			v.inspect("app-home")
			v.walk(fmt.Sprint("app-voucher /voucher/", lunch), fmt.Sprint("app-next-sale /voucher/", tea), fmt.Sprint("app-long-voucher /voucher/", w.sale),
				"app-no-voucher /voucher/999999", fmt.Sprint("app-branch /shop/", branch), "app-chain-order /orders/"+unpaid, "app-free-order /orders/"+claimed)
		})
	}
}
