package browser_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestAVoucherIsWithdrawnOnlyOnceItsCostIsShownAndAWordIsTyped(t *testing.T) {
	const wordField = "Type “withdraw” to confirm"
	s := start(t)
	w, b := newWorld(t, s), newTab(t, s.URL, "en")
	w.edit(w.sale, M{"title": shortMarkup, "limitPerBuyer": 2})
	used := w.redeemed()
	unused := w.buyer.Post(nil, "/voucher-order/%s/pay", w.buyer.BuyUnit(w.sale, 2).OK().Text("")).OK().Text("id")
	s.User().Buy(w.sale).OK()
	w.atShop(b, w.shop.Owner, "/vouchers/%d", w.sale).click("Withdraw…")
	b.seeIn(".stats", "To refund ¥80.00 1 order To cancel ¥80.00 1 order")
	b.click("Withdraw voucher…")
	b.seeAsText("dialog")
	b.seeIn("dialog", "This cannot be undone. As things stand, it refunds ¥80.00 (1 order) and cancels 1 order.")
	b.fill("Reason", "Out of tea", wordField, "yes")
	b.press(kb.Enter)
	assert.Equal(t, "Type “withdraw”", b.errorBeside(wordField))
	assert.Zero(t, w.books()["endings"])
	b.fill(wordField, " Withdraw ")
	b.press(kb.Enter)
	b.seeIn(".ending", "Orders dealt with: 2 of 2 Done")
	b.seeIn(".ending", "Reason Out of tea")

	b.visit("/shop/%d/vouchers/%d", w.shop.ID, w.sale).seeIn(".heading .badge", "Withdrawn")
	assert.Equal(t, []string{"See orders", "See changes", "Copy", "Withdrawal"}, b.texts(".heading .actions > *"))
	b.visit("/shop/%d/vouchers/%d/edit", w.shop.ID, w.sale).see("A withdrawn voucher cannot be edited")
	b.visit("/shop/%d/orders/%s", w.shop.ID, unused).seeIn(".history", "The shop withdrew this voucher Reason: Out of tea")
	b.visit("/shop/%d/orders/%s", w.shop.ID, used).click("Undo redemption…")
	b.seeIn("dialog", "The voucher is withdrawn, so the order cannot stay")
	assert.Equal(t, "true", b.value("Afterwards"))
}

// stallWithdrawal records the sale as being withdrawn, but leaves out the work, which would finish before a page could show it.
func (w *world) stallWithdrawal(unpaid int) {
	atStart := fmt.Sprintf(`{"unpaid":{"count":%d,"amount":%d},"unused":{"count":0,"amount":0}}`, unpaid, unpaid*Price)
	w.Exec(w.t, "INSERT INTO tb_ending (shop_id, voucher_id, actor_id, reason, at_start, create_time) VALUES (?, ?, ?, '', ?, ?)",
		w.shop.ID, w.sale, w.shop.Owner.Get("/user/me").Int("id"), atStart, w.Clock.Now().UTC())
}

func TestAWithdrawalsProgressMovesAndSurvivesAReload(t *testing.T) {
	s := start(t)
	w, b := newWorld(t, s), newTab(t, s.URL, "en")
	order := w.unpaid()
	s.User().Buy(w.sale).OK()
	w.stallWithdrawal(2)
	w.atShop(b, w.shop.Owner, "/vouchers/%d/withdraw", w.sale).seeIn(".ending", "0 of 2 Working")
	w.buyer.Post(nil, "/voucher-order/%s/cancel", order).OK()
	b.reload().seeIn(".ending", "1 of 2 Working")
	b.seeIn(".stats", "Still to cancel ¥80.00 1 order")
	tour{b}.inspect("admin-withdrawing")

	w.shop.Owner.Post(nil, "/voucher/%d/withdraw", w.sale).OK()
	s.Clock.Advance(time.Minute)
	b.seeIn(".ending", "2 of 2 Done")
}

func TestAClosedShopSaysSoAndOffersNothingThatWouldBeRefused(t *testing.T) {
	s := start(t)
	w, b := newWorld(t, s), newTab(t, s.URL, "en")
	w.paid()
	w.atShop(b, w.shop.Owner, "/details").click("Close shop…")
	b.seeIn(".stats", "To refund ¥80.00 1 order To cancel ¥0.00 0 orders Balances held ¥160.00 1 buyer")
	b.click("Close shop…")
	b.fill("Type “close” to confirm", "close")
	b.press(kb.Enter)
	b.seeIn(".ending", "1 of 1 Done")
	b.click("See the balances")
	b.seeIn("tbody", "¥240.00 Pay back…")
	b.see("This shop was closed on")

	b.visit("/shop/%d/vouchers", w.shop.ID).seeIn("tbody", "Withdrawn")
	assert.Empty(t, b.texts(".heading .actions"))
	b.visit("/shop/%d/vouchers/%d", w.shop.ID, w.sale)
	assert.Equal(t, []string{"See orders", "See changes", "Withdrawal"}, b.texts(".heading .actions > *"))
	b.visit("/shop/%d/vouchers/new", w.shop.ID).see("A closed shop cannot publish vouchers")
	b.visit("token=%s", w.shop.Cashier.Token).visit("/shop/%d/top-up", w.shop.ID).see("A closed shop takes no top-ups")
	assert.Empty(t, b.texts("main form"))
	b.visit("token=%s", s.Admin().Token).seeIn("tbody", "Test shop Closed")
}
