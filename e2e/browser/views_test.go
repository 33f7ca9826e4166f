package browser_test

import (
	"fmt"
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

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/e2e/standin/paycore"
)

// screenshot saves the page if VOUCHERD_TEST_SCREENSHOTS names a folder.
func (b *tab) screenshot(name string, width int64) {
	b.t.Helper()
	folder := os.Getenv("VOUCHERD_TEST_SCREENSHOTS")
	if folder == "" {
		return
	}
	require.NoError(b.t, os.MkdirAll(folder, 0o750))
	require.NoError(b.t, os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d-%s.png", width, name)), run(b, chromedp.FullScreenshot(100)), 0o600))
}

// tour inspects views in one language.
type tour struct{ *tab }

// inspect checks what is on screen at both widths; probe.js lists the checks.
func (v tour) inspect(name string) {
	v.t.Helper()
	assert.Empty(v.t, v.texts(".failed"), name)
	for _, width := range []int64{v.width, phoneWidth + desktopWidth - v.width} { // the current one first, to save a resize
		v.resize(width)
		assert.Empty(v.t, await[[]string](v.tab, "faults", v.language == "zh"), "%s at %d px", name, width)
		v.screenshot(v.language+"-"+name, width)
	}
}

// walk inspects views, given as "name address".
func (v tour) walk(views ...string) {
	v.t.Helper()
	for _, view := range views {
		name, address, _ := strings.Cut(view, " ")
		v.visit("%s", address)
		v.inspect(name)
	}
}

// addStrayLines puts a payment and a refund in a bill, of which voucherd knows nothing.
func addStrayLines(_ time.Time, lines []paycore.Line) []paycore.Line {
	payment := paycore.Line{Number: "123456789012345678_1", TransactionID: "4200001234202611110987654321", Amount: 5990}
	refund := payment
	refund.RefundNumber, refund.RefundID, refund.RefundState = "R1", "50300000001", paycore.RefundSucceeded
	return append(lines, payment, refund)
}

func TestEveryViewFitsIsLabelledAndIsTranslated(t *testing.T) {
	s := startPaidSite(t, func(c *config.Config, g *Gateways) {
		c.Demo = true
		g.WeChat.EditBills(addStrayLines)
	})
	demo := s.App.Demo
	owner, buyer := s.WithToken(demo.OwnerToken), s.WithToken(demo.BuyerToken)
	shop := fmt.Sprint("/shop/", owner.Get("/user/me").OK().Int("roles.0.shopId"))
	sale := fmt.Sprint(shop, "/vouchers/", demo.VoucherID)
	unpaid := buyer.Buy(demo.VoucherID).OK().Text("")
	paid := buyer.Get("/voucher-order/of/me?status=2").OK().Text("0.id")
	code := buyer.Get("/voucher-order/%s", paid).OK().Text("redeemCode")
	s.Notify(M{"type": "paid", "orderId": unpaid, "transactionId": "4200001234202611110123456789", "amount": 1, "payType": 3}).OK()

	// The longest texts that a shop may have, with nowhere to break. It has no trade, so it shows the empty states too.
	long := s.NewShop()
	long.Owner.Do(http.MethodPut, M{"id": long.ID, "name": strings.Repeat("W", 128), "address": strings.Repeat("W", 255)}, "/shop").OK()
	long.Sale(1e9, M{"title": strings.Repeat("W", 255), "payValue": 1e10, "actualValue": 1e10})
	rich := s.NewShop()
	s.Notify(M{"type": "paid", "orderId": buyer.Buy(rich.Sale(1, M{"payValue": 1e10, "actualValue": 1e10})).OK().Text(""),
		"transactionId": "T", "amount": 1e10, "payType": 2}).OK()
	rich.TopUp(s.User(), 1e10)
	large := fmt.Sprint("/shop/", rich.ID)
	odd := fmt.Sprint("/shop/", long.ID)
	refusing := s.NewShop()
	refunding, _ := s.refusedRefunds(t, buyer, refusing)
	s.Admin().Do(http.MethodPut, M{"id": refusing.ID, "wechatSubMchId": s.WeChat.AddShop(), "alipayAppAuthToken": s.Alipay.AddShop().Token}, "/shop").OK()
	refused := fmt.Sprint("/shop/", refusing.ID)

	for _, language := range []string{"zh", "en"} {
		t.Run(language, func(t *testing.T) {
			v := tour{newTab(t, s.PublicURL, language)}
			v.open("/app/")
			v.walk("app-login /orders", "app-login-from-gateway /orders/"+unpaid+"?from=gateway", "app-shops token="+demo.BuyerToken, "app-shop "+shop, "app-long "+odd, "app-no-shops /?name=none",
				"app-orders /orders", "app-unpaid /orders/"+unpaid, "app-paid /orders/"+paid, "app-balance "+shop+"/balance", "app-account /account",
				"app-password /account/password", "app-refunding /orders/"+refunding[0], "app-confirming /orders/"+unpaid+"?from=gateway")
			v.click(map[string]string{"zh": "微信支付", "en": "Pay with WeChat"}[language])
			v.scan()
			v.inspect("app-scan-to-pay")
			v.posingAs(phoneWeChat).reload()
			v.walk("app-in-wechat /orders/" + unpaid)
			v.open("/admin/")
			v.walk("admin-login /", "admin-vouchers token="+demo.OwnerToken, "admin-publish "+shop+"/vouchers/new", "admin-edit "+sale+"/edit",
				"admin-top-up "+shop+"/top-up", "admin-orders "+shop+"/orders", "admin-order "+shop+"/orders/"+paid,
				"admin-statement "+shop+"/statement", "admin-refunds "+shop+"/refunds", "admin-staff "+shop+"/staff",
				"admin-details "+shop+"/details", "admin-balances "+shop+"/balances", "admin-sale "+sale)
			v.click(map[string]string{"zh": "调整库存", "en": "Restock"}[language])
			v.inspect("admin-restock")
			v.counter(shop, code)
			owner.Post(M{"code": code}, "%s/redeem/undo", shop).OK()
			v.walk("admin-shops token="+demo.AdminToken, "admin-new-shop /shops/new", "admin-daily /daily",
				"admin-long "+odd+"/vouchers", "admin-no-orders "+odd+"/orders", "admin-no-trade "+odd+"/statement",
				"admin-large-sums "+large+"/statement", "admin-large-orders "+large+"/orders", "admin-large-top-ups "+large+"/top-up",
				"admin-site-statement /statement", "admin-by-shop /statement?by=shop", "admin-large-balances "+large+"/balances",
				"admin-long-changes "+odd+"/changes", "admin-found /search?q="+refunding[0],
				"admin-password /password", "admin-payments "+refused+"/payments", "admin-refused-refunds "+refused+"/refunds",
				"admin-accounts "+refused+"/details", "admin-unsent-refunds /refunds", "admin-failed-work /outbox", "admin-reconciliation /reconciliations")
			v.seeIn(".reconciliation li", map[string]string{"zh": "账单有一笔 ¥59.90 的收款", "en": "The bill has a payment of ¥59.90"}[language])
		})
	}
}

func TestNoticesOfAttemptsFitAndAreTranslated(t *testing.T) {
	s := start(t)
	for language, grab := range map[string]string{"zh": "立即抢购", "en": "Grab it"} {
		w, p := newWorld(t, s), newProxy(t, s)
		v := tour{newTab(t, p.URL, language)}
		v.expectLog("status of 502")
		w.edit(w.sale, M{"title": map[string]string{"zh": "代金券", "en": "Tea"}[language]})
		p.breakAt(`/seckill/\d+`)
		w.atShop(v.tab, w.buyer, "").click(grab)
		v.seeIn(".stale", "")
		v.inspect("app-no-answer")
		v.outwait()
		p.mend()
		v.seeIn(".outcomes .good", "¥80.00")
		v.seeIn(".voucher a.button", "")
		v.inspect("app-went-through")
	}
}

func (v tour) counter(shop, code string) {
	v.t.Helper()
	v.walk("admin-counter " + shop + "/counter")
	for _, step := range [][2]string{{code + kb.Enter, "info"}, {kb.Tab + kb.Tab + kb.Enter, "good"}, {code + kb.Enter, "bad"}} {
		v.press(step[0])
		v.seeIn(".verdict."+step[1], "¥")
		assert.Empty(v.t, v.texts(".error"))
		v.inspect("admin-counter-" + step[1])
	}
}
