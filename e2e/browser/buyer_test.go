package browser_test

import (
	"fmt"
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func logCodes(c *config.Config) { c.SMS.LogCodes = true }

// logIn goes through the login form by keyboard alone.
func logIn(s *Server, b *tab, phone string) {
	b.t.Helper()
	b.see("Send me a code")
	b.press(phone + kb.Enter)
	b.see("The 6 digits")
	b.press(codeSentTo(b.t, s, phone) + kb.Enter)
}

func codeSentTo(t *testing.T, s *Server, phone string) string {
	t.Helper()
	sent := regexp.MustCompile(`phone=` + phone + ` code=(\d{6})`).FindStringSubmatch(s.Log.String())
	require.NotNil(t, sent)
	return sent[1]
}

func TestAVisitorLogsInToBuyAndLogsOut(t *testing.T) {
	s := start(t, logCodes)
	sale := s.NewShop().Sale(5)
	b := newTab(t, s.URL, "en").open("/")
	b.click("Test shop")
	b.click("Grab it")
	b.fill("Phone", "12345")
	b.click("Send me a code")
	assert.Contains(t, b.errorBeside("Phone"), "not a mainland China mobile number")
	b.fill("Phone", "")
	logIn(s, b, "13700000001")
	b.click("Grab it")
	b.see("Your balance is too low")
	assert.EqualValues(t, 1, s.Orders(sale))

	token := eval[string](b, `localStorage.getItem('voucherd.token.app')`)
	b.click("Account")
	b.see("Test shop ¥0.00")
	b.click("Log out")
	b.seeIn("h1", "Deals")
	b.click("Orders")
	b.see("Send me a code")
	s.WithToken(token).Get("/user/me").Refused("unauthorized")
}

func TestAnExpiredLoginAsksAgainAndCarriesOn(t *testing.T) {
	s := start(t, logCodes)
	shop, customer := s.NewShop(), s.User()
	order := customer.Buy(shop.Sale(5)).OK().Text("")
	b := newTab(t, s.URL, "en").enter("app", customer.Token)
	b.expectLog("status of 401")
	customer.Post(nil, "/user/logout").OK()

	b.visit("/orders/%s", order).see("Your login has expired")
	logIn(s, b, customer.Phone)
	b.seeIn("main", "Order ID "+order)
}

func TestAPasswordLogsIn(t *testing.T) {
	const password = " spaces count "
	s := start(t)
	shop := s.NewShop()
	shop.Cashier.Do(http.MethodPut, M{"password": password}, "/user/password").OK()
	b := newTab(t, s.URL, "en").open("/admin/")
	b.click("Use a password")
	b.fill("Phone", shop.Cashier.Phone, "Password", password)
	b.press(kb.Enter)
	b.see("Ready for a code")
}

func TestTheLastUnitGoesToSomeoneElse(t *testing.T) {
	s := start(t)
	p, shop, rival := newProxy(t, s), s.NewShop(), s.User()
	sale := shop.Sale(1)
	b := newTab(t, p.URL, "zh-CN").enter("app", s.User().Token).visit("/shop/%d", shop.ID)
	p.justBefore(fmt.Sprint("/seckill/", sale), func() *Reply { return rival.Buy(sale) })
	b.click("立即抢购")
	b.seeIn("[role=alert]", "库存不足")
	b.seeIn("button:disabled", "已抢光")
	assert.EqualValues(t, 1, s.Orders(sale))
}

func TestTheBuyButtonSeesAnUnknownOutcomeThrough(t *testing.T) {
	s := start(t)
	p, shop := newProxy(t, s), s.NewShop()
	sale, ordinary := shop.Sale(1), shop.Ordinary()
	b := newTab(t, p.URL, "en").enter("app", s.User().Token).visit("/shop/%d", shop.ID)
	b.expectLog("status of 502")

	p.spoil(fmt.Sprint("/seckill/", sale), answerPending, neverAnswer)
	b.click("Grab it")
	b.see("No answer yet. Checking…")
	assert.Len(t, b.texts(".voucher button[aria-busy]"), 1)
	b.seeIn("main", "Order ID")
	assert.EqualValues(t, 1, s.Orders(sale))

	p.spoil("/voucher-order", loseReply)
	b.visit("/shop/%d", shop.ID).click("Buy")
	b.press(kb.Enter + kb.Enter) // the button has the focus, and is locked
	b.seeIn("main", "Order ID")
	assert.EqualValues(t, 1, s.Orders(ordinary))

	b.visit("/shop/%d", shop.ID).click("Buy")
	b.seeIn("main", "Order ID")
	assert.EqualValues(t, 2, s.Orders(ordinary), "a new purchase has a new key")
}

func TestTheCountdownFollowsTheServersClock(t *testing.T) {
	s := start(t)
	shop, customer := s.NewShop(), s.User()
	s.Clock.Advance(48 * time.Hour)
	shop.Sale(5, M{"beginTime": s.Clock.Now().Add(time.Hour), "title": "Later"})
	soon := shop.Sale(5, M{"beginTime": s.Clock.Now().Add(3 * time.Second), "title": "Soon"})
	b := newTab(t, s.URL, "en").enter("app", customer.Token).visit("/shop/%d", shop.ID)
	b.seeIn(".voucher:last-child", "Starts in 00:59:")
	b.seeIn(".voucher:last-child button:disabled", "Upcoming")

	s.Clock.Advance(3 * time.Second)
	b.click("Grab it")
	b.seeIn("h1", "Soon")
	assert.EqualValues(t, 1, s.Orders(soon))
}

func TestABuyerCancelsAndRefunds(t *testing.T) {
	s := start(t)
	shop, customer := s.NewShop(), s.User()
	sale := shop.Sale(1, M{"payWithin": 600})
	shop.TopUp(customer, 10000)
	b := newTab(t, s.URL, "en").enter("app", customer.Token).visit("/orders/%s", customer.Buy(sale).OK().Text(""))
	b.see("Pay within 00:09:")
	b.click("Cancel order")
	b.click("Cancel order")
	b.seeIn(".heading .badge", "Cancelled")
	assert.Empty(t, b.texts(".pass"))

	b.visit("/orders/%s", customer.Buy(sale).OK().Text("")).click("Pay ¥80.00 from balance")
	b.click("Refund")
	b.click("Refund")
	b.seeIn(".heading .badge", "Refunded")
	b.click("Account")
	b.click("Test shop ¥100.00")
	b.seeIn(".wallet", "¥100.00")
	assert.Equal(t, []string{"+¥80.00", "−¥80.00", "+¥100.00"}, b.texts(".tail strong"))
}

func TestAViewThatFailsCanBeTriedAgain(t *testing.T) {
	s := start(t)
	p := newProxy(t, s)
	b := newTab(t, p.URL, "en").enter("app", s.User().Token)
	b.expectLog("status of 502")
	loading := make(chan struct{})
	p.spoil("/of/me", func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		select {
		case <-loading:
		case <-r.Context().Done():
		}
		loseReply(w, r, server)
	})
	b.click("Orders")
	b.see("Loading…")
	close(loading)
	b.seeIn("[role=alert]", "The server did not answer")
	b.click("Try again")
	b.see("No orders here yet")
}

func TestTheLanguageFollowsTheBrowserUntilItIsSwitched(t *testing.T) {
	s := start(t)
	b := newTab(t, s.URL, "fr,zh-TW,en").open("/app/#/shop/999999")
	b.see("店铺不存在")
	b.click("English")
	b.see("No such shop")
	b.open("/admin/").see("Shop console")
	assert.Equal(t, "en", eval[string](b, "document.documentElement.lang"))
}

func TestTheConsoleAndTheBuyerPagesKeepSeparateLogins(t *testing.T) {
	s := start(t)
	shop, customer := s.NewShop(), s.User()
	b := newTab(t, s.URL, "en").enter("app", customer.Token)
	assert.Equal(t, s.URL+"/app/#/", run(b, chromedp.Location()))
	b.enter("admin", shop.Owner.Token).seeIn(".brand", "Owner")
	b.open("/app/#/account").see(customer.Phone)

	// The start-up message has two links to the console; the second changes only the fragment.
	b.open("/admin/").seeIn(".brand", "Owner")
	eval[string](b, fmt.Sprintf("location.hash = 'token=%s'", s.Admin().Token))
	b.seeIn("h1", "All shops")
	for _, entry := range run(b, chromedp.NavigationEntries()).Entries {
		assert.NotContains(t, entry.URL, "token")
	}
}

func TestAmountsAreReadAsPeopleTypeThem(t *testing.T) {
	b := newTab(t, start(t).URL, "en").open("/app/")
	read := func(typed string) string {
		return eval[string](b, fmt.Sprintf(`import('../shared/format.js').then(({ parseDecimal }) => String(parseDecimal(%q, 2)))`, typed))
	}
	for typed, fen := range map[string]string{
		"59": "5900", "0.29": "29", "1.1": "110", ".5": "50", "5.": "500", "19.900": "1990", "¥ 1,280.50": "128050",
		"５９。９元": "5990", "-3": "-300", "−¥3.05": "-305",
	} {
		assert.Equal(t, fen, read(typed), typed)
	}
	for _, typed := range []string{"", ".", "-", "1.234", "1,5", "1e3", "0x10", "1 2", "1.2.3", "1234567890123"} {
		assert.Equal(t, "undefined", read(typed), typed)
	}
	assert.Empty(t, eval[[]int](b, `import('../shared/format.js').then(({ money, parseDecimal }) =>
		Array.from({ length: 20000 }, (_, i) => (i - 10000) * 999983).filter((fen) => parseDecimal(money(fen), 2) !== fen))`))
}
