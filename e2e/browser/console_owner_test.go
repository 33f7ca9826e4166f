package browser_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

const limitField = "Daily top-up limit (¥)"

func TestAnOwnerNamesACashierAndLimitsTheirTopUps(t *testing.T) {
	s := start(t)
	w, b := newWorld(t, s), newTab(t, s.URL, "en")
	hired := s.User()
	w.shop.Owner.Do(http.MethodDelete, nil, "/shop/%d/staff/%d", w.shop.ID, w.shop.Cashier.Get("/user/me").Int("id")).OK()
	w.atShop(b, w.shop.Owner, "/staff").fill("Phone", hired.Phone, "Name at this shop", shortMarkup, limitField, "５０元")
	b.press(kb.Enter)
	b.seeAsText("tbody")
	b.seeIn("tbody", hired.Phone+" Cashier Top-up limit ¥50.00 a day")

	w.atShop(b, hired, "/top-up").topUp(w.buyer.Phone, "50.01")
	assert.Contains(t, b.errorBeside("Amount (¥)"), "50.00")

	w.atShop(b, w.shop.Owner, "/staff")
	eval[bool](b, `document.querySelector('tbody tr:last-child button').focus(), true`)
	b.press(kb.Enter)
	b.seeIn("dialog", hired.Phone)
	assert.Equal(t, "50", b.value(limitField))
	b.fill("Name at this shop", "Mei", limitField, "")
	b.press(kb.Enter)
	b.seeIn("tbody", "Cashier No top-up limit")
	b.visit("/shop/%d/changes?subject=staff", w.shop.ID).seeIn("tbody", "Staff changed Mei Name changed Daily top-up limit ¥50.00 → none")
	b.seeIn("tbody", "Staff added Mei Role Cashier Daily top-up limit ¥50.00")
}

func TestAnOwnerUndoesAnOldRedemptionAndIsToldToHandCashBack(t *testing.T) {
	s := start(t)
	w, b := newWorld(t, s), newTab(t, s.URL, "en")
	order := w.unpaid()
	w.shop.Cashier.Post(M{"orderId": order, "collected": true}, "/shop/%d/redeem", w.shop.ID).OK()
	s.Clock.Advance(11 * time.Minute)
	w.atShop(b, w.shop.Owner, "/orders/%s", order).click("Undo redemption…")
	b.seeIn("dialog", "It was paid at the counter. Hand ¥80.00 back")
	b.click("Undo redemption")
	assert.Equal(t, []string{"This is required", "This is required"}, []string{b.errorBeside("Afterwards"), b.errorBeside("Reason")})
	b.fill("Afterwards", "false", "Reason", shortMarkup)
	b.click("Undo redemption")

	b.seeIn(".verdict.warn", "Hand ¥80.00 back")
	b.seeIn(".heading .badge", "Unpaid")
	b.seeAsText(".history")
}

func TestAVouchersChangesAreToldInWords(t *testing.T) {
	s := start(t)
	w, b := newWorld(t, s), newTab(t, s.URL, "en")
	w.shop.Ordinary(M{"title": "Another"})
	w.edit(w.sale, M{"title": shortMarkup, "payValue": 5990, "payWithin": 900, "status": 2})
	w.edit(w.sale, M{"useBy": "2099-01-02T03:04:00+08:00", "useHours": []M{{"days": []int{1, 2, 3}, "from": "11:00", "to": "14:00"}}})
	w.atShop(b, w.shop.Owner, "/vouchers/%d", w.sale).click("See changes")

	b.seeAsText("tbody")
	b.seeIn("tbody", "Status On sale → Paused Price ¥80.00 → ¥59.90 Time to pay none → 15 min")
	b.seeIn("tbody", "Use by none → 2099-01-02 03:04 Hours of use none → Mon–Wed 11:00–14:00")
	assert.Len(t, b.texts("tbody tr"), 3)
	b.fill("Which", "")
	b.click("Apply")
	b.seeIn("tbody", "Voucher published Another")
}

func TestAnOwnerExportsBalancesAndPaysPartOfOneBack(t *testing.T) {
	s := start(t)
	w, b := newWorld(t, s), newTab(t, s.URL, "en")
	w.shop.TopUp(s.User(), 150)
	w.atShop(b, w.shop.Owner, "/balances").seeIn(".stats", "¥241.50 2 buyers")
	assert.Contains(t, b.exportCSV(), "240.00")
	b.click("Pay back…")
	b.fill("Paid back (¥)", "240.01")
	b.press(kb.Enter)
	b.seeIn("dialog :is([role=alert], .error)", "balance")
	b.fill("Paid back (¥)", "40")
	b.press(kb.Enter)
	b.seeIn(".stats", "¥201.50 2 buyers")
	assert.EqualValues(t, 20000, w.buyer.Get("/shop/%d/balance", w.shop.ID).Int("amount"))
}

func TestAKeyIsShownOnceAndOneWhoseReplyWasLostIsRevoked(t *testing.T) {
	w, p, b := onWeakLink(t)
	w.atShop(b, w.shop.Owner, "/keys").fill("Name", shortMarkup)
	b.press(kb.Enter)
	b.see("Choose at least one thing")
	b.toggle("Top up", "Read")
	b.fill(limitField, "20")
	p.spoil(`POST /shop/\d+/keys`, loseReply)
	b.click("Make key")
	b.see("revoke it and make another")
	b.seeAsText("tbody")
	assert.Equal(t, 1, p.count(`POST /shop/\d+/keys`), "it is not sent again")
	b.click("Revoke")
	b.click("Revoke")
	b.see("No keys yet")

	b.doubleTap("Make key")
	b.seeIn(".secret", "vk_")
	key := b.texts(".secret")[0]
	orders := func() *Reply { return w.WithToken(key).Get("/shop/%d/orders", w.shop.ID) }
	orders().OK()
	b.click("Copy key")
	b.see("The key is copied")
	assert.Equal(t, key, eval[string](b, "getSelection().toString().trim()"))

	b.reload().seeIn("tbody", "…"+key[len(key)-4:])
	b.seeIn("tbody", "Top-up limit ¥20.00 a day")
	require.Len(t, b.texts("tbody tr"), 1)
	assert.NotContains(t, eval[string](b, "document.body.textContent + JSON.stringify([localStorage, sessionStorage])"), key)
	b.click("Revoke")
	b.doubleTap("Revoke")
	b.see("No keys yet")
	assert.Equal(t, http.StatusUnauthorized, orders().Status)
}
