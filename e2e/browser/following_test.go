package browser_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func (w *world) edit(voucher int64, changes M) {
	w.shop.Owner.Do(http.MethodPatch, changes, "/voucher/%d", voucher).OK()
}

func TestABuyerIsAskedAgainWhenThePriceHasChanged(t *testing.T) {
	w, p, b := onWeakLink(t)
	for button, voucher := range map[string]int64{"Grab it": w.sale, "Buy": w.shop.Ordinary()} {
		p.justBefore("POST /voucher-order.*", func() *Reply { return w.shop.Owner.Do(http.MethodPatch, M{"payValue": 9500}, "/voucher/%d", voucher) })
		w.atShop(b, w.buyer, "").click(button)
		b.seeIn("dialog", "was ¥80.00, and is now ¥95.00. Nothing has been ordered.")
		assert.Zero(t, w.Orders(voucher))

		b.click("Buy at ¥95.00")
		b.see("To pay ¥95.00")
		assert.EqualValues(t, 1, w.Orders(voucher))
	}
}

func TestACardFollowsTheServer(t *testing.T) {
	w, p, b := onWeakLink(t)
	p.justBefore(`/seckill/\d+`, func() *Reply { return w.shop.Owner.Post(M{"delta": -5}, "/voucher/%d/stock", w.sale) })
	w.atShop(b, w.buyer, "").click("Grab it")
	b.seeIn("button:disabled", "Sold out")

	w.shop.Owner.Post(M{"delta": 2}, "/voucher/%d/stock", w.sale).OK()
	w.edit(w.sale, M{"title": "Renamed"})
	b.seeIn(".voucher", "Renamed ¥80 worth ¥100 Grab it 2 left")
	b.seeNo("Sold out")
	order := w.unpaid()
	b.seeIn(".voucher", "Your order Unpaid")
	w.shop.Owner.Post(nil, "/voucher-order/%s/cancel", order).OK()
	b.seeIn(".voucher", "Grab it 2 left")
	w.edit(w.sale, M{"status": 2})
	b.seeIn("button:disabled", "Paused")
}

func TestTheLiveViewFollowsAColleaguesChanges(t *testing.T) {
	w, p, b := onWeakLink(t)
	w.atShop(b, w.shop.Owner, "/vouchers/%d", w.sale)
	w.edit(w.sale, M{"title": "Renamed", "status": 2})
	b.seeIn(".heading", "Renamed Paused")
	assert.Equal(t, "Renamed · Shop console", eval[string](b, "document.title"))

	p.keepSpoiling("/progress", loseReply)
	b.see("This page is not up to date")
	p.mend()
	b.click("Resume")
	b.seeIn(".heading", "On sale")
	b.seeNo("This page is not up to date")
}

func TestOneReadThatHangsDoesNotFreezeAView(t *testing.T) {
	w, p, b := onWeakLink(t)
	order := w.unpaid()
	b.enter("app", w.buyer.Token).visit("/orders/%s", order)
	recovers := make(chan struct{})
	p.spoil("GET /voucher-order/"+order, neverAnswer, holdUntil(recovers))
	b.see("The server is slow to answer")

	w.buyer.Post(nil, "/voucher-order/%s/pay", order).OK()
	close(recovers)
	b.see("Show this at the counter")
	b.seeNo("not up to date")
}

func TestATabFollowsALoginInAnother(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.atShop(b, w.shop.Owner, "/top-up").seeIn(".brand", "Owner")

	eval[bool](b, fmt.Sprintf(`!!(window.other = open('../admin/#token=%s'))`, w.shop.Cashier.Token))
	defer eval[bool](b, "other.close(), true")
	b.seeIn(".brand", "Cashier")
}

func TestCardsStayPutWhenTheListChanges(t *testing.T) {
	w, _, b := onWeakLink(t)
	ending, pausing := w.shop.Sale(5, M{"title": "Ending"}), w.shop.Sale(5, M{"title": "Pausing"})
	places := func() []float64 {
		return eval[[]float64](b, `[...document.querySelectorAll('.voucher')].map((card) => card.offsetTop)`)
	}
	w.atShop(b.onPhone(), w.buyer, "")
	before := places()

	w.edit(pausing, M{"status": 2})
	w.edit(ending, M{"endTime": time.Now().Add(-time.Minute)})
	w.shop.Sale(5, M{"title": "New"})
	b.seeIn("h3", "New")

	assert.Equal(t, []string{"Pausing", "Ending", "100 yuan voucher", "New"}, b.texts("h3"))
	assert.Equal(t, []string{"Paused", "Ended", "Grab it", "Grab it"}, b.texts(".voucher button"))
	assert.Equal(t, before, places()[:3])
}

func TestAWaitingBuyersPageLeavesSQLAlone(t *testing.T) {
	w, p, b := onWeakLink(t)
	w.atShop(b, w.buyer, "")
	p.awaitMore(2, `/voucher/list/\d+`)
	assert.Equal(t, 1, p.count("/of/me"))
}

func TestOneSlowReplyDoesNotPutTheCountdownOff(t *testing.T) {
	const delay = 1500 * time.Millisecond
	for name, slow := range map[string]fault{
		"on its way there": func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			<-time.After(delay)
			server.ServeHTTP(w, r)
		},
		"on its way back": func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			reply := httptest.NewRecorder()
			server.ServeHTTP(reply, r)
			<-time.After(delay)
			maps.Copy(w.Header(), reply.Header())
			_, _ = reply.Body.WriteTo(w)
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, p, b := onWeakLink(t)
			p.spoil("/meta", slow)
			b.open("/app/").seeIn("h1", "Deals")
			// The server and the browser have the same clock here, so any difference is the page's error.
			assert.True(t, await[bool](b, "clockIsWithin", 200))
		})
	}
}

func TestTwoQuickChangesOfPicturesBothHold(t *testing.T) {
	w, p, b := onWeakLink(t)
	images := func() []string { return strings.FieldsFunc(w.buyer.Get("/shop/%d", w.shop.ID).Text("images"), isComma) }
	w.atShop(b, w.shop.Owner, "/details")
	arrives := make(chan struct{})
	p.spoil("PUT /shop", holdUntil(arrives))
	b.choose(blankPNG(t, 30))
	b.choose(blankPNG(t, 40), blankPNG(t, 50))
	b.see("Uploading 3…")
	close(arrives)
	b.seeNo("Uploading")
	require.Len(t, images(), 3)
	last := images()[2]

	arrives = make(chan struct{})
	p.spoil("PUT /shop", holdUntil(arrives))
	b.click("Remove")
	b.click("Remove")
	close(arrives)
	await[bool](b, "settled")
	assert.Equal(t, []string{last}, images())
	assert.Len(t, b.texts(".pictures .picture"), 1)
}

func isComma(c rune) bool { return c == ',' }

func TestAHalfFilledFormOutlastsTheLogin(t *testing.T) {
	w, _, b := onWeakLink(t)
	b.expectLog("status of 401")
	w.atShop(b, w.shop.Owner, "/vouchers/new").fill("Title", "Tea", "Price (¥)", "8", "Worth (¥)", "10", "Units", "3", "Rules", "Weekdays")
	w.shop.Owner.Post(nil, "/user/logout").OK()
	b.click("Publish")
	b.see("Your login has expired")
	assert.NotContains(t, b.texts("main")[0], "Tea")

	logIn(w.Server, b, w.shop.Owner.Phone)
	assert.Equal(t, "Weekdays", b.value("Rules"))
	b.click("Publish")
	b.seeIn(".stats", "Units left 3 of 3")
}

func TestAnOpenDialogOutlastsTheLoginButNotForAnotherPerson(t *testing.T) {
	w, _, b := onWeakLink(t)
	b.expectLog("status of 401")
	expire := func() {
		w.WithToken(eval[string](b, `localStorage.getItem('voucherd.token.admin')`)).Post(nil, "/user/logout").OK()
		b.see("Your login has expired")
	}
	w.atShop(b, w.shop.Owner, "/vouchers/%d", w.sale).click("Restock")
	b.fill("Units to add", "7")
	expire()
	logIn(w.Server, b, w.shop.Owner.Phone)
	assert.Equal(t, "7", b.value("Units to add"))

	expire()
	logIn(w.Server, b, w.shop.Cashier.Phone)
	b.seeIn(".brand", "Cashier")
	assert.Empty(t, b.texts("dialog, .heading .actions"))
}

func TestADeadLinkLeavesAGoodLogin(t *testing.T) {
	w, _, b := onWeakLink(t)
	b.expectLog("status of 401")
	dead := w.User()
	dead.Post(nil, "/user/logout").OK()
	b.enter("app", w.buyer.Token)
	for _, token := range []string{dead.Token, ""} {
		b.visit("token=%s", token).see("That login link no longer works")
		b.visit("/account").see(w.buyer.Phone)
	}
}
