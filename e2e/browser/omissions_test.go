package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestRunningSalesComeFirstInBothLists(t *testing.T) {
	w, _, b := onWeakLink(t)
	in := func(hours int) time.Time { return time.Now().Add(time.Duration(hours) * time.Hour) }
	w.shop.Sale(1, M{"title": "Next", "beginTime": in(1)})
	w.shop.Sale(1, M{"title": "Later", "beginTime": in(2)})
	for range 20 {
		w.shop.Sale(1, M{"title": "Over", "beginTime": in(-2), "endTime": in(-1)})
	}
	want := []string{"100 yuan voucher", "Next", "Later", "Over"}

	assert.Equal(t, want, w.atShop(b, w.buyer, "").texts("h3")[:4])
	assert.Equal(t, want, w.atShop(b, w.shop.Owner, "/vouchers").texts("td a")[:4])
}

func TestPublishingAsksAboutALikelySlip(t *testing.T) {
	w, _, b := onWeakLink(t)
	before := w.books()
	w.atShop(b, w.shop.Owner, "/vouchers/new").fill("Title", "Tea", "Price (¥)", "590", "Worth (¥)", "100", "Units", "0",
		"Start time", "2020-01-01T10:00", "End time", "2020-01-02T10:00")
	b.click("Publish")
	b.seeIn("dialog", "The end time has passed, so nobody can buy it. It has no units, so it will show as sold out. "+
		"The price, ¥590.00, is above its worth of ¥100.00.")
	b.click("Go back")
	assert.Empty(t, w.books().since(before))
	b.click("Publish")
	b.click("Publish anyway")
	b.seeIn(".heading", "Tea Ended")

	b.visit("/shop/%d/vouchers/%d/edit", w.shop.ID, w.sale).fill("Worth (¥)", "10")
	b.click("Save")
	b.seeIn("dialog", "The price, ¥80.00, is above its worth of ¥10.00.")
}

func TestASecondShopOfOneNameAndAddressIsAskedAbout(t *testing.T) {
	w, _, b := onWeakLink(t)
	shops := func() int { return w.buyer.Get("/shop/of/name?name=test").OK().Len("") }
	b.enter("admin", w.Admin().Token).visit("/shops/new").fill("Name", "test shop", "Address", "１ Test  Road")
	b.click("Create")
	b.seeIn("dialog", "“Test shop” at 1 Test Road exists already.")
	assert.Equal(t, 1, shops())
	b.click("Carry on")
	b.see("This shop has no owner yet")
	assert.Equal(t, 2, shops())
}

func TestAnOwnerIsAskedBeforeSteppingDown(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.Admin().Do(http.MethodPut, M{"phone": w.buyer.Phone, "role": "owner"}, "/shop/%d/staff", w.shop.ID).OK()
	w.atShop(b, w.shop.Owner, "/staff").fill("Phone", "+86 "+w.shop.Owner.Phone, "Role", "cashier")
	b.click("Save")
	b.seeIn("dialog", "Make yourself a cashier?")
	assert.Equal(t, "owner", w.shop.Owner.Get("/user/me").Text("roles.0.role"))
	b.click("Step down")
	b.see("Ready for a code")
	assert.Equal(t, "cashier", w.shop.Owner.Get("/user/me").Text("roles.0.role"))
}

func TestAVisitorAtACountdownIsAskedToLogInBeforeItOpens(t *testing.T) {
	w, _, b := onWeakLink(t)
	b.expectLog("status of 401")
	w.edit(w.sale, M{"beginTime": time.Now().Add(time.Hour)})
	w.atShop(b, w.buyer, "").seeIn("button:disabled", "Upcoming")
	w.buyer.Post(nil, "/user/logout").OK()

	b.reload().click("Log in first")
	logIn(w.Server, b, w.buyer.Phone)
	b.seeIn("button:disabled", "Upcoming")
}

func TestTheOrderPageShowsTheEarlierDeadlineTheBalanceAndStrayPayments(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.edit(w.sale, M{"payWithin": 7200, "useBy": time.Now().Add(10 * time.Minute)})
	order := w.unpaid()
	b.enter("app", w.buyer.Token).visit("/orders/%s", order)
	b.see("Pay within 00:09:")
	b.see("To pay ¥80.00 Your balance here ¥240.00")

	for _, transaction := range []string{"T-1", "T-2"} {
		w.Notify(M{"type": "paid", "orderId": order, "transactionId": transaction, "amount": Price, "payType": 2}).OK()
	}
	b.seeIn(".lines", "Alipay · Paid twice T-2")
	assert.Equal(t, []string{"Received", "Owed back"}, b.texts(".lines .badge"))

	late := w.buyer.Post(M{"voucherId": w.shop.Ordinary()}, "/voucher-order").OK().Text("")
	w.buyer.Post(nil, "/voucher-order/%s/cancel", late).OK()
	w.Notify(M{"type": "paid", "orderId": late, "transactionId": "T-3", "amount": Price, "payType": 3}).OK()
	w.atShop(b, w.shop.Owner, "/orders/%s", late).seeIn(".lines", "WeChat · Paid too late T-3")
	b.click("See the refund")
	b.seeIn("tbody", "T-3")
}

func TestNoPageOfAListIsEmpty(t *testing.T) {
	w, _, b := onWeakLink(t)
	addShop := func() { w.Admin().Post(M{"name": "Branch", "typeId": 1, "address": "2 Lake Road"}, "/shop").OK() }
	for range 19 {
		addShop()
	}
	assert.Len(t, b.enter("app", w.buyer.Token).texts(".tile"), 20)
	assert.Empty(t, b.texts(".pager"))
	addShop()
	b.visit("/").click("Next")
	b.seeIn(".pager button:disabled", "Next")
	assert.Len(t, b.texts(".tile"), 1)

	order := w.paid()
	for i := range 21 {
		w.Notify(M{"type": "paid", "orderId": order, "transactionId": fmt.Sprint("T-", i), "amount": Price, "payType": 2}).OK()
	}
	w.atShop(b, w.shop.Owner, "/refunds?current=2").click("Mark as sent")
	b.click("It was sent")
	b.seeIn("tbody", "T-0")
	assert.Len(t, b.texts("tbody tr"), 20)
	assert.Empty(t, b.texts(".pager"))
}

func TestOrderSearchTakesAnIDAndExportUsesWhatIsOnScreen(t *testing.T) {
	w, _, b := onWeakLink(t)
	mine, other := w.paid(), w.User().Buy(w.sale).OK().Text("")
	w.atShop(b, w.shop.Owner, "/orders").fill("Order ID", " "+other)
	b.press(kb.Enter)
	b.see("Orders found: 1")
	b.seeIn("tbody", other)

	b.fill("Order ID", "", "Status", "2")
	sheet := b.exportCSV()
	assert.Contains(t, sheet, mine)
	assert.NotContains(t, sheet, other)

	b.visit("/shop/%d/statement", w.shop.ID).fill("From", "2026-01-01", "To", "2026-01-03")
	assert.Equal(t, 4, strings.Count(b.exportCSV(), "\n"))
}

func TestThePagesAndTheExportUseTheSameWords(t *testing.T) {
	s := start(t)
	w := newWorld(t, s)
	ordinary := w.shop.Ordinary()
	order := func() string { return w.buyer.Post(M{"voucherId": ordinary}, "/voucher-order").OK().Text("") }
	move := func(id, move string) { w.buyer.Post(nil, "/voucher-order/%s/%s", id, move).OK() }
	viaGateway := func(payType int) string {
		id := order()
		w.Notify(M{"type": "paid", "orderId": id, "transactionId": id, "amount": Price, "payType": payType}).OK()
		return id
	}
	order()
	viaGateway(2)
	move(order(), "cancel")
	move(viaGateway(3), "refund")
	move(w.paid(), "refund")
	w.shop.Cashier.Post(M{"orderId": order(), "collected": true}, "/shop/%d/redeem", w.shop.ID).OK()

	for _, language := range []string{"zh", "en"} {
		b := w.atShop(newTab(t, s.URL, language), w.shop.Owner, "/orders")
		sheet := w.shop.Owner.With("Accept-Language", language).Get("/shop/%d/orders?format=csv", w.shop.ID).Body
		words := b.texts("td:nth-child(3), td:nth-child(4)")
		assert.Len(t, words, 12)
		for _, word := range words {
			assert.Contains(t, strings.ToLower(string(sheet)), ","+strings.ToLower(strings.Trim(word, "–"))+",")
		}
	}
}

func TestABuyerSetsAndReplacesAPassword(t *testing.T) {
	w, _, b := onWeakLink(t)
	logsIn := func(password string) bool {
		return w.Anonymous().Post(M{"phone": w.buyer.Phone, "password": password}, "/user/login").Success
	}
	b.enter("app", w.buyer.Token).visit("/account").click("Set a password")
	b.fill("New password", "short")
	b.click("Save")
	assert.Equal(t, "New password must have at least 8 characters", b.errorBeside("New password"))
	b.fill("New password", "the first one")
	b.click("Save")
	b.see("The password is saved")
	assert.True(t, logsIn("the first one"))

	b.fill("New password", "the second one")
	b.click("Save")
	b.errorBeside("Current password")
	b.fill("Current password", "the first one")
	b.click("Save")
	await[bool](b, "settled")
	assert.Equal(t, []bool{false, true}, []bool{logsIn("the first one"), logsIn("the second one")})
}

func TestAnOlderBrowserWorksOrSaysThatItIsTooOld(t *testing.T) {
	w, p, b := onWeakLink(t)
	b.beforeEachPage("delete AbortSignal.timeout; delete AbortSignal.any; delete window.structuredClone; delete Object.hasOwn")
	p.spoil(`/seckill/\d+`, neverAnswer)
	w.atShop(b, w.buyer, "").click("Grab it")
	b.see("Order ID")

	b.expectLog("at is not a function")
	b.beforeEachPage("delete Array.prototype.at")
	for _, pages := range []string{"/app/", "/admin/"} {
		b.open(pages).see("This browser is too old")
		assert.Empty(t, b.texts("main"))
	}
}

func TestAPageWhoseScriptIsLostSaysWhatToDo(t *testing.T) {
	_, p, b := onWeakLink(t)
	p.spoil("/shared/form.js", loseRequest)
	b.open("/app/").see("If this stays, reload the page")
	b.reload().seeIn("h1", "Deals")
	b.seeNo("If this stays")
}
