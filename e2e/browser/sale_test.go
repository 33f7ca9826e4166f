package browser_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// The whole story runs under a prefix, so that any absolute address breaks it.
func TestASaleFromPublishingToTheStatement(t *testing.T) {
	s := start(t)
	site, shop, customer := newProxy(t, s).URL, s.NewShop(), s.User()

	owner := newTab(t, site, "en").enter("admin", shop.Owner.Token)
	owner.click("New voucher")
	owner.fill("Title", "Noodles for two", "Price (¥)", "79.9", "Worth (¥)", "120", "Units", "3")
	owner.seeIn("aside", "Noodles for two ¥79.90 worth ¥120")
	owner.click("Publish")
	owner.seeIn(".stats", "Units left 3 of 3")

	cashier := newTab(t, site, "en").enter("admin", shop.Cashier.Token)
	cashier.click("Top-ups")
	cashier.fill("Buyer’s phone", customer.Phone, "Amount (¥)", "100")
	cashier.click("Top up")
	cashier.click("Confirm")
	cashier.seeIn(".verdict.good", "Added ¥100.00")

	buyer := newTab(t, site, "en").enter("app", customer.Token)
	buyer.resize(phoneWidth)
	buyer.click("Test shop")
	buyer.click("Grab it")
	buyer.click("Pay ¥79.90 from balance")
	buyer.see("Show this at the counter")
	order := customer.Get("/voucher-order/of/me").OK().Text("0.id")
	code := strings.ReplaceAll(buyer.texts(".pass .code")[0], " ", "")
	assert.Equal(t, customer.Get("/voucher-order/%s", order).Text("redeemCode"), code)
	shown, err := base64.StdEncoding.DecodeString(await[string](buyer, "imageAsPNG", ".pass img"))
	require.NoError(t, err)
	assert.Equal(t, code, ScanQR(t, shown))
	owner.seeIn(".stats", "Units left 2 of 3")
	owner.seeIn(".legend", "Unpaid 0 Paid 1 Redeemed 0")

	cashier.click("Counter")
	cashier.see("Ready for a code")
	cashier.press(code + kb.Enter)
	cashier.seeIn(".verdict.info", "Paid and valid Worth ¥120.00")
	cashier.press(kb.Tab + kb.Tab + kb.Enter)
	cashier.seeIn(".verdict.good", "Redeemed")
	cashier.press(code + kb.Enter)
	cashier.seeIn(".verdict.bad", "Already used")
	buyer.seeIn(".heading .badge", "Redeemed")

	owner.click("Statement")
	owner.seeIn(".stats", "Paid ¥79.90 1 order Redeemed ¥79.90 1 order Refunded ¥0.00")
	assert.Contains(t, owner.exportCSV(), ",79.90,")
	assert.EqualValues(t, 2010, customer.Get("/shop/%d/balance", shop.ID).Int("amount"))
}

func TestPublishingShowsErrorsBesideTheirFieldsAndUsesTheBusinessZone(t *testing.T) {
	s := start(t)
	shop := s.NewShop()
	owner := newTab(t, s.URL, "en").enter("admin", shop.Owner.Token)
	owner.click("New voucher")
	owner.click("Publish")
	assert.Equal(t, "This is required", owner.errorBeside("Title"))
	assert.Equal(t, "This is required", owner.errorBeside("Units"))

	owner.fill("Title", "Tea", "Price (¥)", "19.999", "Worth (¥)", "￥１,280", "Units", "5", "Minutes to pay", "15",
		"Start time", "2080-11-11T10:00", "End time", "2080-11-11T09:00")
	owner.click("Publish")
	assert.Contains(t, owner.errorBeside("Price (¥)"), "at most two decimals")
	owner.fill("Price (¥)", "19.99")
	owner.click("Publish")
	assert.Equal(t, "End time must be after Start time", owner.errorBeside("End time"))
	owner.fill("End time", "2080-11-11T12:00")
	owner.click("Publish")
	owner.seeIn(".heading", "Upcoming Starts in")
	owner.click("Vouchers")
	owner.see("Flash sale · 2080-11-11 10:00 – 2080-11-11 12:00")

	require.NotEqual(t, -8*60, eval[int](owner, "new Date().getTimezoneOffset()"), "the browser must be in another zone")
	saved := s.Anonymous().Get("/voucher/list/%d", shop.ID).OK()
	assert.Equal(t, []int64{1999, 128000, 900}, []int64{saved.Int("0.payValue"), saved.Int("0.actualValue"), saved.Int("0.payWithin")})
	assert.Equal(t, time.Date(2080, 11, 11, 2, 0, 0, 0, time.UTC), saved.Time("0.beginTime").UTC())
}

func TestAnOwnerEditsPausesAndRestocks(t *testing.T) {
	s := start(t)
	shop := s.NewShop()
	sale := shop.Sale(5, M{"payWithin": 100})
	before := shop.Owner.Get("/voucher/%d", sale).OK()
	owner := newTab(t, s.URL, "en").enter("admin", shop.Owner.Token).visit("/shop/%d/vouchers/%d/edit", shop.ID, sale)
	shop.Owner.Do(http.MethodPatch, M{"subTitle": "A colleague's edit"}, "/voucher/%d", sale).OK()
	owner.fill("Title", "Renamed", "Minutes to pay", "")
	owner.click("Save")
	owner.seeIn("h1", "Renamed")
	after := shop.Owner.Get("/voucher/%d", sale).OK()
	assert.Equal(t, []any{"A colleague's edit", before.At("beginTime"), nil}, []any{after.At("subTitle"), after.At("beginTime"), after.At("payWithin")})

	owner.click("Restock")
	owner.fill("Units to add", "-6")
	owner.click("Apply")
	assert.Equal(t, "Units to add withdraws more than the 5 units left", owner.errorBeside("Units to add"))
	owner.fill("Units to add", "20")
	owner.press(kb.Enter)
	owner.seeIn(".stats", "Units left 25")

	owner.click("Pause")
	owner.seeIn(".badge", "Paused")
	s.User().Buy(sale).Refused("not_on_sale")
	owner.click("Resume")
	owner.seeIn(".badge", "On sale")
	s.User().Buy(sale).OK()
}

func TestPublishingAndRestockingCountOnceWhenTheReplyIsLost(t *testing.T) {
	s := start(t)
	p, shop := newProxy(t, s), s.NewShop()
	owner := newTab(t, p.URL, "en").enter("admin", shop.Owner.Token)
	owner.expectLog("status of 502")

	p.spoil("/voucher/seckill", loseReply)
	owner.click("New voucher")
	owner.fill("Title", "Tea", "Price (¥)", "8", "Worth (¥)", "10", "Units", "3")
	owner.click("Publish")
	owner.seeIn(".stats", "Units left 3 of 3")
	p.spoil("/stock", loseReply)
	owner.click("Restock")
	owner.fill("Units to add", "20")
	owner.click("Apply")
	owner.see("Units left now: 23")

	assert.Equal(t, []any{23.0}, s.Anonymous().Get("/voucher/list/%d", shop.ID).OK().Each("", "stock"))
}

func TestMarkupStaysText(t *testing.T) {
	const markup = `<img src=x onerror="window.ran=1"><b>bold</b>`
	s := start(t)
	shop, customer := s.NewShop(), s.User()
	shop.Owner.Do(http.MethodPut, M{"id": shop.ID, "name": markup, "address": markup}, "/shop").OK()
	sale := shop.Sale(5, M{"title": markup, "subTitle": markup, "rules": markup})
	order := customer.Buy(sale).OK().Text("")

	b := newTab(t, s.URL, "en")
	check := func(view string, args ...any) {
		t.Helper()
		b.visit(view, args...).seeIn("main", markup)
		assert.False(t, eval[bool](b, `"ran" in window || !!document.querySelector('b, img[src=x]')`), view)
	}
	b.enter("app", customer.Token)
	check("/")
	check("/shop/%d", shop.ID)
	check("/orders")
	check("/orders/%s", order)
	b.enter("admin", shop.Owner.Token)
	check("/shop/%d/vouchers", shop.ID)
	check("/shop/%d/vouchers/%d", shop.ID, sale)
	check("/shop/%d/vouchers/%d/edit", shop.ID, sale)
	check("/shop/%d/orders", shop.ID)
	check("/shop/%d/orders/%s", shop.ID, order)

	b.expectLog("TrustedHTML")
	assert.Equal(t, "TypeError", eval[string](b, `try { document.body.innerHTML = '<b>'; 'allowed' } catch (e) { e.name }`))
}
