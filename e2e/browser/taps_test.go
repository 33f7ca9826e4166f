package browser_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestASecondTapDoesNotPressWhatTheFirstOneBrings(t *testing.T) {
	for _, c := range []struct {
		action, before, first, second string
		books, later                  books // after the double tap, and after a tap that is meant
	}{
		{"redeem", "Look up", "Redeem", "Undo", books{"redeem": 1}, books{"undo": 1}},
		{"take cash", "Find unpaid orders", "Choose", "I took ¥80.00: redeem", books{}, books{"redeem": 1}},
		{"grab", "", "Grab it", "Pay ¥80.00 from balance", books{"orders": 1, "stock": -1}, books{"pay": 1, "balance": -Price}},
		{"top up", "", "Top up", "Confirm", books{}, books{"balance": 5000}},
	} {
		t.Run(c.first, func(t *testing.T) {
			w, _, b := onWeakLink(t)
			actions[c.action].ready(w, b.onPhone())
			if c.before != "" {
				b.click(c.before)
			}
			before := w.books()

			b.doubleTapOnto(c.first, c.second)
			await[point](b, "locate", c.second)
			assert.Equal(t, c.books, w.books().since(before))

			before = w.books()
			b.click(c.second)
			assert.EventuallyWithT(t, func(t *assert.CollectT) { assert.Equal(t, c.later, w.books().since(before)) }, patience, 20*time.Millisecond)
		})
	}
}

func TestARunOfTapsPressesOneControl(t *testing.T) {
	w, _, b := onWeakLink(t)
	before := w.books()
	w.atShop(b.onPhone(), w.buyer, "")
	grab, when := await[point](b, "locate", "Grab it"), time.Now()
	b.tapAt(grab, when, 1)

	// The taps are dated as if there had been no pause, and go on until Pay has long been there.
	pay := await[point](b, "locate", "Pay ¥80.00 from balance")
	for end := time.Now(); when.Before(end); {
		when = when.Add(shortestGap)
		<-time.After(time.Until(when))
		b.tapAt(pay, when, 2)
	}
	await[bool](b, "settled")
	assert.Equal(t, books{"orders": 1, "stock": -1}, w.books().since(before))
}

// tapOnceItMoves taps a control in the instant in which the page moves it, and reports whether that pressed it.
func (b *tab) tapOnceItMoves(words string, move func()) bool {
	b.t.Helper()
	await[point](b, "locate", words)
	await[bool](b, "tapOnceItMoves", words)
	move()
	return await[bool](b, "pressedAsItMoved")
}

func TestAControlThatTheServerMovesIgnoresATap(t *testing.T) {
	w, _, b := onWeakLink(t)
	redeem := func(buyer *Client) {
		w.shop.Owner.Post(M{"orderId": buyer.Buy(w.sale).OK().Text(""), "collected": true}, "/shop/%d/redeem", w.shop.ID).OK()
	}
	redeem(w.buyer)
	w.atShop(b, w.shop.Cashier, "/counter")

	assert.False(t, b.tapOnceItMoves("Undo", func() { redeem(w.User()) }))
}

func TestTheFirstTapCountsWhenASaleOpens(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.shop.Owner.Do(http.MethodPatch, M{"beginTime": time.Now().Add(time.Hour)}, "/voucher/%d", w.sale).OK()
	w.atShop(b, w.buyer, "").seeIn("button:disabled", "Upcoming")
	w.shop.Owner.Do(http.MethodPatch, M{"beginTime": time.Now().Add(time.Second)}, "/voucher/%d", w.sale).OK()

	assert.True(t, await[bool](b, "isSteadyOnceEnabled", ".voucher button"))
}

func TestEveryScanIsReadWhereverTheFocusIs(t *testing.T) {
	w, _, b := onWeakLink(t)
	voucher := w.shop.Ordinary()
	scan := func() {
		b.press(w.code(w.buyer.Post(M{"voucherId": voucher}, "/voucher-order").OK().Text("")) + kb.Enter + kb.Enter)
		b.seeIn(".verdict.warn", "Collect ¥80.00 first")
		b.click("I took ¥80.00: redeem")
		b.seeIn(".verdict.good", "Redeemed")
	}
	w.atShop(b.onPhone(), w.shop.Cashier, "/counter")
	scan()
	assert.Equal(t, "code none", eval[string](b, "`${document.activeElement.name} ${document.activeElement.inputMode}`"),
		"the field keeps the focus, with no keyboard over the verdict")
	scan()
	for _, focus := range []string{".verdict button", "h1", "[name=phone]"} {
		eval[bool](b, "document.querySelector('"+focus+"').focus(), true")
		scan()
	}

	assert.Empty(t, b.value("Buyer’s phone"))
	assert.Empty(t, b.texts(".error"))
	assert.Equal(t, []int64{5, 0}, []int64{w.books()["redeem"], w.books()["undo"]})
}

func TestAnUndoOnAStaleScreenLeavesAColleaguesRedemption(t *testing.T) {
	w, _, b := onWeakLink(t)
	order := w.paid()
	code := M{"code": w.code(order)}
	w.atShop(b, w.shop.Cashier, "/counter").press(w.code(order) + kb.Enter)
	b.click("Redeem")
	b.seeIn(".verdict.good", "Redeemed")
	w.shop.Owner.Post(code, "/shop/%d/redeem/undo", w.shop.ID).OK()
	w.shop.Owner.Post(code, "/shop/%d/redeem", w.shop.ID).OK()

	b.click("Undo")
	b.seeIn(".verdict.bad", "the order has been redeemed again since")
	assert.EqualValues(t, 3, w.buyer.Get("/voucher-order/%s", order).Int("status"))
}

func TestAnEarlierRedemptionIsUndoneFromTheListAndItsCashNamed(t *testing.T) {
	w, _, b := onWeakLink(t)
	order := w.unpaid()
	w.atShop(b, w.shop.Cashier, "/counter").press(w.code(order) + kb.Enter)
	b.click("I took ¥80.00: redeem")
	b.seeIn(".verdict.good", "Redeemed")
	b.press("000000000000" + kb.Enter)
	b.seeIn(".verdict.bad", "This shop has no such code")

	b.seeIn(".recent", "100 yuan voucher")
	b.click("Undo")
	b.seeIn(".verdict", "Undone Hand ¥80.00 back")
	b.see("There is nothing to undo")
	assert.EqualValues(t, 1, w.buyer.Get("/voucher-order/%s", order).Int("status"))
}

func TestCashTakenForAnOrderThatHasJustGoneIsHandedBack(t *testing.T) {
	w, _, b := onWeakLink(t)
	order := w.unpaid()
	w.atShop(b, w.shop.Cashier, "/counter").press(w.code(order) + kb.Enter)
	b.see("Collect ¥80.00 first")
	w.buyer.Post(nil, "/voucher-order/%s/cancel", order).OK()

	b.click("I took ¥80.00: redeem")
	b.seeIn(".verdict.bad", "The order is cancelled")
	b.seeIn(".verdict.bad", "Hand ¥80.00 back")
}
