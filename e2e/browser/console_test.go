package browser_test

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestEachRoleSeesOnlyWhatItMayDo(t *testing.T) {
	s := start(t)
	shop, other := s.NewShop(), s.NewShop()
	sale := shop.Sale(5)
	b := newTab(t, s.URL, "en").enter("admin", shop.Cashier.Token)
	assert.Equal(t, []string{"Counter", "Top-ups", "Vouchers"}, b.texts(".side nav a"))
	assert.Empty(t, b.visit("/shop/%d/vouchers", shop.ID).texts(".heading .actions"))
	assert.Empty(t, b.visit("/shop/%d/vouchers/%d", shop.ID, sale).texts(".heading .actions"))
	b.visit("/shop/%d/statement", shop.ID).see("Your role does not allow this page")

	b.visit("token=%s", shop.Owner.Token)
	assert.Equal(t, []string{"Counter", "Top-ups", "Vouchers", "Orders", "Statement", "Payments", "Refunds owed", "Balances",
		"Staff", "Shop details", "API keys", "Change log"}, b.texts(".side nav a"))
	for _, view := range []string{"daily", "search", "bans", "blogs", "admins", "categories", "changes", "statement"} {
		b.visit("/%s", view).see("Your role does not allow this page")
	}
	b.visit("/shop/%d/counter", other.ID).see("Your role does not allow this page")

	b.visit("token=%s", s.User().Token).see("is not on any shop’s staff")
	assert.Empty(t, b.texts(".side nav a"))
}

func TestAPhoneShowsOneGroupOfTheMenuAtATime(t *testing.T) {
	s := start(t)
	b := newTab(t, s.URL, "en").onPhone().enter("admin", s.Admin().Token).visit("/shop/%d/staff", s.NewShop().ID)
	assert.Equal(t, []string{"Sales", "Money", "Shop", "People", "Books", "Site"}, b.texts(".side nav button"))
	assert.Equal(t, []string{"Staff", "Shop details", "API keys", "Change log"}, b.texts(".side nav a"))
	b.click("People")
	assert.Equal(t, []string{"Find a buyer", "Bans", "Blogs", "Admins"}, b.texts(".side nav a"))
	b.click("Bans")
	b.see("Nobody is banned")
	b.seeIn(".side [aria-current]", "Bans")
}

func TestTheCounterTakesMoneyForAnOrderFoundByPhoneAndUndoesIt(t *testing.T) {
	s := start(t)
	shop, customer := s.NewShop(), s.User()
	order := customer.Buy(shop.Sale(5)).OK().Text("")
	status := func() int64 { return customer.Get("/voucher-order/%s", order).Int("status") }
	b := newTab(t, s.URL, "en").enter("admin", shop.Cashier.Token)
	b.resize(phoneWidth)
	b.press("0000 0000 0000" + kb.Enter)
	b.seeIn(".verdict.bad", "This shop has no such code")

	b.fill("Buyer’s phone", customer.Phone)
	b.click("Find unpaid orders")
	b.click("Choose")
	b.seeIn(".verdict.warn", "Collect ¥80.00 first")
	b.press(kb.Enter) // as from a scanner that ends with two
	b.errorBeside("Voucher code")
	assert.EqualValues(t, 1, status())
	b.click("I took ¥80.00: redeem")
	b.seeIn(".verdict.good", "Redeemed")
	assert.EqualValues(t, 3, status())
	b.click("Undo")
	b.seeIn(".verdict", "Undone Hand ¥80.00 back")
	assert.EqualValues(t, 1, status())
}

func TestTheCounterHandsCashBackToABuyerWhoPaidMeanwhile(t *testing.T) {
	s := start(t)
	shop, customer := s.NewShop(), s.User()
	order := customer.Buy(shop.Sale(5)).OK().Text("")
	b := newTab(t, s.URL, "en").enter("admin", shop.Cashier.Token)
	b.fill("Voucher code", customer.Get("/voucher-order/%s", order).Text("redeemCode"))
	b.click("Look up")
	b.seeIn(".verdict.warn", "Collect ¥80.00 first")

	shop.TopUp(customer, Price)
	customer.Post(nil, "/voucher-order/%s/pay", order).OK()
	b.click("I took ¥80.00: redeem")

	b.seeIn(".verdict.warn", "Redeemed, but already paid online Hand ¥80.00 back")
}

func TestATopUpWhoseReplyIsLostCountsOnce(t *testing.T) {
	s := start(t)
	p, shop, customer := newProxy(t, s), s.NewShop(), s.User()
	b := newTab(t, p.URL, "en").enter("admin", shop.Owner.Token).visit("/shop/%d/top-up", shop.ID)
	b.expectLog("status of 502")
	p.spoil("/top-up", loseReply)
	for _, step := range [][2]string{{"50", "Balance ¥50.00"}, {"50", "Balance ¥100.00"}, {"-0.5", "Balance ¥99.50"}} {
		b.fill("Buyer’s phone", customer.Phone, "Amount (¥)", step[0])
		b.click("Top up")
		b.click("Confirm")
		b.seeIn(".verdict.good", step[1])
	}
	b.seeIn("tbody tr", "−¥0.50 balance ¥99.50")
	assert.EqualValues(t, 3, customer.Get("/shop/%d/balance", shop.ID).Int("total"))
}

func TestATryThatThePageGaveUpOnIsNotMistakenForTheNext(t *testing.T) {
	s := start(t)
	p, shop, customer := newProxy(t, s), s.NewShop(), s.User()
	order := customer.Buy(shop.Sale(5)).OK().Text("")
	b := newTab(t, p.URL, "en").enter("admin", shop.Cashier.Token)
	b.expectLog("status of 502")
	lookUp := func() {
		b.fill("Voucher code", customer.Get("/voucher-order/%s", order).Text("redeemCode"))
		b.click("Look up")
	}

	p.breakAt("/redeem")
	lookUp()
	b.click("I took ¥80.00: redeem")
	b.outwait()
	b.seeIn(".verdict.warn", "No answer")
	p.mend()
	lookUp()
	b.click("Undo")
	b.seeIn(".verdict", "Undone")
	lookUp()
	b.click("I took ¥80.00: redeem")
	b.seeIn(".verdict.good", "Redeemed")
	assert.EqualValues(t, 3, customer.Get("/voucher-order/%s", order).Int("status"))

	p.breakAt("/top-up")
	b.click("Top-ups")
	b.topUp(customer.Phone, "50")
	b.outwait()
	b.topUp(customer.Phone, "50")
	b.see("Nothing was sent, since the last try")
	p.mend()
	b.topUp(customer.Phone, "50")
	b.click("Do both")
	b.seeIn(".verdict.good", "Balance ¥100.00")
}

func TestAnOwnerSearchesOrdersAndSettlesARefund(t *testing.T) {
	s := start(t)
	shop, crowd := s.NewShop(), s.Users(21)
	sale := shop.Sale(30)
	var orders []string
	for _, customer := range crowd {
		orders = append(orders, customer.Buy(sale).OK().Text(""))
	}
	s.Notify(M{"type": "paid", "orderId": orders[3], "transactionId": "T-3", "amount": Price, "payType": 2}).OK()
	b := newTab(t, s.URL, "en").enter("admin", shop.Owner.Token).visit("/shop/%d/orders", shop.ID)
	assert.Len(t, b.texts("tbody tr"), 20)
	b.click("Next")
	b.seeIn("tbody", orders[0])
	b.click("100 yuan voucher")
	b.click("Cancel order")
	b.click("Cancel order")
	b.seeIn(".history", "Cancelled")

	b.click("Orders")
	b.fill("Buyer’s phone", "123")
	b.click("Apply")
	assert.Contains(t, b.errorBeside("Buyer’s phone"), "not a mainland China mobile number")
	b.fill("Buyer’s phone", crowd[3].Phone, "Status", "2")
	b.click("Apply")
	b.see("Orders found: 1")
	sheet := b.exportCSV()
	assert.Contains(t, sheet, orders[3])
	assert.Equal(t, 2, strings.Count(sheet, "\n"))

	b.click("100 yuan voucher")
	b.click("Refund")
	b.click("Refund")
	b.click("See the refund")
	b.seeIn("tbody", "T-3 Alipay")
	b.click("Mark as sent")
	b.click("It was sent")
	b.see("Nothing is owed")
	assert.EqualValues(t, 6, crowd[3].Get("/voucher-order/%s", orders[3]).Int("status"))
}

func TestTheAdminCreatesAShopAndNamesItsOwner(t *testing.T) {
	s := start(t)
	owner := s.User()
	owner.Buy(s.NewShop().Sale(1)).OK()
	b := newTab(t, s.URL, "en").enter("admin", s.Admin().Token)
	b.click("New shop")
	b.fill("Name", "Tea house", "Address", "2 Lake Road", "Type", "2", "Latitude", "91")
	b.click("Create")
	assert.Equal(t, "Latitude must be from -90 to 90", b.errorBeside("Latitude"))
	b.fill("Latitude", "30.25")
	b.click("Create")
	b.see("This shop has no owner yet")
	b.fill("Phone", owner.Phone)
	b.click("Save")
	b.seeIn("tbody", owner.Phone+" Owner")
	me := owner.Get("/user/me").OK()
	assert.Equal(t, []any{"Tea house", "owner"}, []any{me.At("roles.0.shopName"), me.At("roles.0.role")})

	b.click("Remove")
	b.click("Remove")
	b.see("No staff yet")
	b.click("Shop details")
	b.fill("Opening hours", "9-5", "Latitude", "")
	b.click("Save")
	await[bool](b, "settled")
	saved := owner.Get("/shop/%d", me.Int("roles.0.shopId")).OK()
	assert.Equal(t, []any{"9-5", 0.0, 2.0}, []any{saved.At("openHours"), saved.At("y"), saved.At("typeId")})

	b.click("Books")
	b.click("Daily orders")
	b.seeIn("tbody tr", " 1 1 Equal")
}

func TestTheConsoleUploadsAShopsPictures(t *testing.T) {
	const foreign = "https://pictures.invalid/old.jpg"
	s := start(t)
	shop := s.NewShop()
	shop.Owner.Do(http.MethodPut, M{"id": shop.ID, "images": foreign}, "/shop").OK()
	images := func() []string { return strings.Split(s.Anonymous().Get("/shop/%d", shop.ID).Text("images"), ",") }
	b := newTab(t, newProxy(t, s).URL, "en").enter("admin", shop.Owner.Token).visit("/shop/%d/details", shop.ID)
	b.see("On another host")

	b.choose([]byte("not a picture"))
	assert.Contains(t, b.errorBeside("Picture file"), "must be a JPEG")
	b.choose(blankPNG(t, 30), blankPNG(t, 40))
	b.click("Make cover")
	await[bool](b, "settled")
	require.Len(t, images(), 3)
	cover := images()[0]
	assert.Equal(t, blankPNG(t, 40), s.Anonymous().Get("%s", cover).Body)
	assert.Equal(t, foreign, images()[1])

	b.click("Remove")
	await[bool](b, "settled")
	assert.NotContains(t, images(), cover)
	// The page shows the change before it deletes the file.
	assert.Eventually(t, func() bool { return s.Anonymous().Get("%s", cover).Status == http.StatusNotFound }, patience, 20*time.Millisecond)
	b.click("See the buyers’ page")
	await[string](b, "imageAsPNG", ".tile img")
}

// choose picks files with these contents in the page's file field.
func (b *tab) choose(contents ...[]byte) {
	b.t.Helper()
	var paths []string
	for _, content := range contents {
		path := filepath.Join(b.t.TempDir(), "photo.png")
		require.NoError(b.t, os.WriteFile(path, content, 0o600))
		paths = append(paths, path)
	}
	run(b, chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), paths))
}

func blankPNG(t *testing.T, side int) []byte {
	t.Helper()
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, side, side))))
	return encoded.Bytes()
}

func TestTheAPIViewerCallsTheServer(t *testing.T) {
	b := newTab(t, newProxy(t, start(t)).URL, "en").open("/docs/")
	b.see("Buy in a flash sale")
	for _, width := range []int64{phoneWidth, desktopWidth} {
		b.resize(width)
		b.screenshot("docs", width)
	}
	b.click("GET /meta")
	b.click("Execute")
	b.seeIn(".live-responses-table", `"timezone": "Asia/Shanghai"`)
}
