package browser_test

import (
	"fmt"
	"io"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// onWeakLink starts a world, and a browser that reaches it through a proxy.
func onWeakLink(t *testing.T) (*world, *proxy, *tab) {
	t.Helper()
	s := start(t, logCodes)
	p := newProxy(t, s)
	b := newTab(t, p.URL, "en")
	b.expectLog("status of 502")
	return newWorld(t, s), p, b
}

// outwait lets the time pass for which the page sends an unanswered attempt again.
func (b *tab) outwait() {
	b.t.Helper()
	b.seeIn(".outcomes .warn", "")
	eval[bool](b, `(() => {
		const { now } = performance;
		performance.now = () => (new Error().stack.includes('pursue') ? Infinity : now.call(performance));
		return true;
	})()`)
	await[bool](b, "sendsNothing")
	eval[bool](b, "delete performance.now")
}

func (b *tab) topUp(phone, yuan string) {
	b.t.Helper()
	b.fill("Buyer’s phone", phone, "Amount (¥)", yuan)
	b.click("Top up")
	b.click("Confirm")
}

func TestATopUpTriedAgainAfterALostReplyIsCreditedOnce(t *testing.T) {
	for name, interrupt := range map[string]func(*world, *proxy, *tab){
		"a reload": func(_ *world, p *proxy, b *tab) {
			b.reload().see("This page did not open")
			p.mend()
			b.click("Try again")
		},
		"another view": func(w *world, p *proxy, b *tab) {
			b.click("Counter")
			b.see("This page did not open")
			p.mend()
			b.visit("/shop/%d/top-up", w.shop.ID)
		},
		"giving up": func(_ *world, p *proxy, b *tab) { b.outwait(); p.mend() },
	} {
		t.Run(name, func(t *testing.T) {
			w, p, b := onWeakLink(t)
			before := w.books()
			p.breakAt("/top-up")
			w.atShop(b, w.shop.Cashier, "/top-up").topUp(w.buyer.Phone, "50")
			b.see("No answer yet")
			interrupt(w, p, b)

			b.topUp("+86 "+w.buyer.Phone[:3]+" "+w.buyer.Phone[3:], "50.00")
			b.seeIn("dialog", "The first one went through Done already: Top-up of ¥50.00 for "+w.buyer.Phone)
			b.click("Go back")
			b.seeIn(".outcomes", "It went through. Top-up of ¥50.00 for "+w.buyer.Phone+" Balance ¥290.00")
			assert.Equal(t, books{"balance": 5000}, w.books().since(before))

			b.click("OK")
			b.topUp(w.buyer.Phone, "50")
			b.seeIn(".verdict.good", "Balance ¥340.00")
		})
	}
}

func TestATopUpThatFailsAfterTheCashierHasLeftIsShown(t *testing.T) {
	w, p, b := onWeakLink(t)
	arrives := make(chan struct{})
	p.spoil("/top-up", holdUntil(arrives))
	w.atShop(b, w.shop.Cashier, "/top-up").topUp("13700000009", "50")
	b.visit("/shop/%d/counter", w.shop.ID)
	close(arrives)

	b.see("It did not go through")
	b.reload().visit("/shop/%d/top-up", w.shop.ID)
	b.seeIn(".outcomes", "It did not go through. Top-up of ¥50.00 for 13700000009 No user has that phone")
}

func TestARequestThatArrivesAfterThePageSaidNoIsRefused(t *testing.T) {
	w, p, b := onWeakLink(t)
	before, key := w.books(), make(chan string, 1)
	p.spoil("/top-up", func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		key <- r.Header.Get("Idempotency-Key")
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	w.atShop(b, w.shop.Cashier, "/top-up").topUp(w.buyer.Phone, "50")
	late := w.shop.Cashier.With("Idempotency-Key", <-key)
	b.reload().seeIn(".outcomes", "It did not go through")

	late.Post(M{"phone": w.buyer.Phone, "amount": 5000}, "/shop/%d/top-up", w.shop.ID).Invalid("Idempotency-Key")
	b.topUp(w.buyer.Phone, "50")
	b.see("Added ¥50.00")
	assert.Empty(t, b.texts(".outcomes > *"))
	assert.Equal(t, books{"balance": 5000}, w.books().since(before))
}

func TestAnAttemptWaitsForItsOwnCashier(t *testing.T) {
	w, p, b := onWeakLink(t)
	b.expectLog("status of 401")
	before := w.books()
	p.spoil("/top-up", func(rw http.ResponseWriter, r *http.Request, server http.Handler) {
		loseReply(rw, r, server)
		assert.True(t, w.shop.Cashier.Post(nil, "/user/logout").Success)
	})
	w.atShop(b, w.shop.Cashier, "/top-up").topUp(w.buyer.Phone, "50")
	b.see("Your login has expired")

	b.visit("token=%s", w.shop.Owner.Token)
	assert.Empty(t, b.texts(".outcomes > *"))
	b.click("Log out")
	logIn(w.Server, b, w.shop.Cashier.Phone)
	b.seeIn(".outcomes", "It went through. Top-up of ¥50.00")
	assert.Equal(t, books{"balance": 5000}, w.books().since(before))
}

func TestTheOwnerSeesWhatBecameOfOnePublishingBeforeTheNext(t *testing.T) {
	w, p, b := onWeakLink(t)
	before := w.books()
	publish := func(price string) {
		b.click("New voucher")
		b.fill("Title", "Tea", "Price (¥)", price, "Worth (¥)", "100", "Units", "3")
		b.click("Publish")
	}
	p.keepSpoiling("/voucher/seckill", loseReply)
	w.atShop(b, w.shop.Owner, "/vouchers")
	publish("5.90")
	b.see("No answer yet")
	eval[bool](b, "history.back(), true")

	publish("59")
	b.seeIn("dialog", "Done already: Publishing “Tea” at ¥5.90. Do you want a second one (Publishing “Tea” at ¥59.00) as well?")
	b.click("Go back")
	assert.Equal(t, books{"vouchers": 1, "stock": 3}, w.books().since(before))
	b.click("See voucher")
	b.seeIn(".stats", "Price ¥5.90")
}

func TestADeliberateSecondRestockIsNotTakenForARepeat(t *testing.T) {
	w, p, b := onWeakLink(t)
	restock := func() {
		b.click("Restock")
		b.fill("Units to add", "10")
		b.click("Apply")
	}
	p.keepSpoiling("/stock", loseReply)
	w.atShop(b, w.shop.Owner, "/vouchers/%d", w.sale)
	restock()
	b.see("No answer yet")
	b.click("Go back")
	b.seeIn(".outcomes", "It went through. Adding 10 units")
	p.mend()

	restock()
	b.click("Do both")
	b.seeIn(".stats", "Units left 25 of 25")
	assert.EqualValues(t, 25, w.Stock(w.sale))
}

func TestTheWinnerOfTheLastUnitSeesTheirOrderOnItsCard(t *testing.T) {
	w, p, b := onWeakLink(t)
	w.shop.Owner.Post(M{"delta": -4}, "/voucher/%d/stock", w.sale).OK()
	p.breakAt(`/seckill/\d+`)
	w.atShop(b, w.buyer, "").click("Grab it")
	b.see("No answer yet")
	b.reload().see("This page did not open")
	p.mend()
	p.keepSpoiling("/of/me", loseReply)
	b.click("Try again")
	b.seeIn(".voucher", "Checking… 0 left")
	p.mend()
	b.seeIn(".voucher", "Your order Unpaid")

	elsewhere := w.atShop(newTab(t, w.URL, "en"), w.buyer, "")
	assert.NotContains(t, elsewhere.texts(".voucher")[0], "Sold out")
	elsewhere.click("Your order")
	elsewhere.see("Order ID " + w.buyer.Get("/voucher-order/of/me").OK().Text("0.id"))
}

func TestAPurchaseThatIsCancelledWhileItIsRetriedStaysCancelled(t *testing.T) {
	w, p, b := onWeakLink(t)
	w.buyer.Post(nil, "/voucher-order/%s/cancel", w.unpaid()).OK() // which must not be taken for the new one
	before := w.books()
	p.spoil(`/seckill/\d+`, loseRequest)
	p.breakAt(`/seckill/\d+`)
	w.atShop(b, w.buyer, "").click("Grab it")
	p.awaitMore(2-p.count(`/seckill/\d+`), `/seckill/\d+`)
	order := w.buyer.Get("/voucher-order/of/me?status=1").OK().Text("0.id")
	w.buyer.Post(nil, "/voucher-order/%s/cancel", order).OK()
	p.mend()

	b.seeIn(".heading .badge", "Cancelled")
	b.see("Order ID " + order)
	assert.Equal(t, books{"orders": 1, "cancel": 1}, w.books().since(before))
}

func TestNothingIsSentAfterTheBuyerHasMovedOn(t *testing.T) {
	w, p, b := onWeakLink(t)
	p.keepSpoiling(`/seckill/\d+`, loseRequest)
	w.atShop(b, w.buyer, "").click("Grab it")
	b.see("No answer yet")
	b.visit("/orders")
	p.mend()

	b.seeIn(".outcomes", "It did not go through. Ordering “100 yuan voucher” at ¥80.00")
	assert.Zero(t, w.Orders(w.sale))
}

func TestAProxysOwnJSONIsNoAnswer(t *testing.T) {
	w, p, b := onWeakLink(t)
	b.expectLog("status of")
	w.atShop(b, w.shop.Cashier, "/top-up")
	for i, strike := range []fault{
		answerInstead(http.StatusGatewayTimeout, `{"message": "The upstream server is timing out"}`),
		answerInstead(http.StatusGatewayTimeout, `{"success": false, "code": "timeout", "errorMsg": "Timed out"}`),
		answerInstead(http.StatusUnauthorized, `{"error": "portal"}`),
		answerInstead(http.StatusOK, `null`),
	} {
		p.spoil("/top-up", strike)
		b.topUp(w.buyer.Phone, "1")
		b.seeIn(".verdict.good", fmt.Sprintf("Balance ¥%d.00", 241+i))
	}
}

func TestARefusalOfARetryDoesNotHideThatTheFirstTryWorked(t *testing.T) {
	w, p, b := onWeakLink(t)
	b.expectLog("status of 403")
	p.spoil("/top-up", func(rw http.ResponseWriter, r *http.Request, server http.Handler) {
		loseReply(rw, r, server)
		cashier := w.shop.Cashier.Get("/user/me").At("id")
		assert.True(t, w.shop.Owner.Do(http.MethodDelete, nil, "/shop/%d/staff/%v", w.shop.ID, cashier).Success)
	})
	w.atShop(b, w.shop.Cashier, "/top-up").topUp(w.buyer.Phone, "50")
	b.seeIn(".verdict.good", "Balance ¥290.00")
}

func TestASecondPressAtTheCounterIsAnsweredWithWhatTheFirstDid(t *testing.T) {
	w, p, b := onWeakLink(t)
	before, code := w.books(), w.code(w.unpaid())
	arrives := make(chan struct{})
	p.spoil("/redeem", holdUntil(arrives))
	w.atShop(b, w.shop.Cashier, "/counter").press(code + kb.Enter)
	b.click("I took ¥80.00: redeem")
	b.press(code + kb.Enter)
	b.see("Collect ¥80.00 first")
	close(arrives)
	b.seeIn(".outcomes", "through")
	b.click("I took ¥80.00: redeem")
	b.seeIn(".verdict.good", "Redeemed")

	p.spoil("/undo", neverAnswer)
	b.seeIn(".recent", "Undo")
	p.keepSpoiling("/redemptions", loseRequest) // so that the list still offers it
	b.click("Undo")
	b.see("Undoing…")
	b.click("Undo")
	b.seeIn(".verdict", "Undone Hand ¥80.00 back")
	assert.Equal(t, books{"orders": 1, "stock": -1, "redeem": 1, "undo": 1}, w.books().since(before))
}

func TestOneBuyersFailedTopUpStaysOnShowWhileTheNextIsServed(t *testing.T) {
	w, p, b := onWeakLink(t)
	p.keepSpoiling("/top-up", loseRequest)
	w.atShop(b, w.shop.Cashier, "/top-up").topUp(w.buyer.Phone, "50")
	b.see("No answer yet")
	b.reload().see("It did not go through")
	p.mend()

	b.topUp(w.User().Phone, "20")
	b.see("Added ¥20.00")
	b.seeIn(".outcomes", "It did not go through. Top-up of ¥50.00 for "+w.buyer.Phone)
}

func TestGoingBackWhileAnEarlierTryIsAskedAboutSendsNothing(t *testing.T) {
	w, p, b := onWeakLink(t)
	answers := make(chan struct{})
	p.keepSpoiling("/stock", loseRequest)
	p.keepSpoiling("/close", holdUntil(answers))
	w.atShop(b, w.shop.Owner, "/vouchers/%d", w.sale)
	for _, units := range []string{"10", "500"} {
		b.click("Restock")
		b.fill("Units to add", units)
		b.click("Apply")
		b.click("Go back")
	}
	await[bool](b, "settled")
	p.mend()
	close(answers)

	b.seeIn(".outcomes", "Adding 500 units to “100 yuan voucher” It was not sent.")
	assert.EqualValues(t, 5, w.Stock(w.sale))
}

func TestANoticeIsCorrectedWhenAPaymentArrivesLate(t *testing.T) {
	w, p, b := onWeakLink(t)
	order := w.unpaid()
	p.keepSpoiling("/pay", loseRequest)
	b.enter("app", w.buyer.Token).visit("/orders/%s", order).click("Pay ¥80.00 from balance")
	b.see("No answer yet")
	b.reload().see("It did not go through")

	w.buyer.Post(nil, "/voucher-order/%s/pay", order).OK()
	b.seeIn(".outcomes", "It went through. Paying ¥80.00")
}

func TestUnreadableAttemptsDoNotStopThePages(t *testing.T) {
	w, _, b := onWeakLink(t)
	b.enter("app", w.buyer.Token)
	unknown := fmt.Sprintf(`[{"key": "k", "action": "of another release", "user": %d}]`, w.buyer.Get("/user/me").Int("id"))
	for _, stored := range []string{"{oops", "null", unknown} {
		eval[bool](b, fmt.Sprintf("localStorage.setItem('voucherd.attempts.app', %q), true", stored))
		b.reload().seeIn("h1", "Deals")
	}
}
