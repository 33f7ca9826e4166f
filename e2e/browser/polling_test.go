package browser_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// handClock lets a test stop the page's clock, move it on, and see what the page then asks for.
const handClock = `(() => {
	const [timers, asked, { setInterval, fetch }] = [[], [], window];
	window.setInterval = (job, ms) => (ms < 1000 && timers.push(job), setInterval(job, ms));
	window.fetch = (address, init) => (asked.push(String(address)), fetch(address, init));
	window.asksAfter = (ms, path) => {
		const [now, before] = [performance.now() + ms, asked.length];
		performance.now = () => now;
		timers.forEach((job) => job());
		return asked.slice(before).some((address) => address.includes(path));
	};
})()`

// Bounds of a pause, with its jitter.
const (
	usualPause   = 3600 * time.Millisecond
	thinnedPause = 11 * time.Second
	longestPause = 18 * time.Second
)

func (b *tab) asksAfter(d time.Duration, path string) bool {
	b.t.Helper()
	return eval[bool](b, fmt.Sprintf("asksAfter(%d, %q)", d.Milliseconds(), path))
}

func TestAnOrderLeftOpenPollsSeldomUntilItIsTapped(t *testing.T) {
	w, _, b := onWeakLink(t)
	order := w.unpaid()
	b.beforeEachPage(handClock)
	b.enter("app", w.buyer.Token).visit("/orders/%s", order)
	b.asksAfter(0, order)

	w.buyer.Post(nil, "/voucher-order/%s/pay", order).OK()
	b.asksAfter(time.Minute, order)
	b.see("Show this at the counter")
	require.False(t, b.asksAfter(thinnedPause, order))

	w.shop.Cashier.With("Idempotency-Key", "k").Post(M{"code": w.code(order)}, "/shop/%d/redeem", w.shop.ID).OK()
	b.tapAt(point{1, 300}, time.Now(), 1)
	b.seeNo("Show this at the counter")
	assert.True(t, b.asksAfter(usualPause, order))
}

func TestAShopLeftOpenPollsSeldomAndRestsWhileHidden(t *testing.T) {
	w, _, b := onWeakLink(t)
	const list = "voucher/list"
	b.beforeEachPage(handClock)
	w.atShop(b, w.buyer, "").asksAfter(0, list)
	pollAndSee := func(d time.Duration, title string) {
		w.edit(w.sale, M{"title": title})
		b.asksAfter(d, list)
		b.see(title)
	}
	pollAndSee(time.Hour, "Left alone")
	require.False(t, b.asksAfter(thinnedPause, list))
	pollAndSee(longestPause-thinnedPause, "Still followed")

	const setHidden = `Object.defineProperty(document, 'hidden', { value: %t, configurable: true }), document.dispatchEvent(new Event('visibilitychange'))`
	eval[bool](b, fmt.Sprintf(setHidden, true))
	require.False(t, b.asksAfter(time.Hour, list))
	w.edit(w.sale, M{"title": "Back again"})
	eval[bool](b, fmt.Sprintf(setHidden, false))
	b.see("Back again")
	assert.True(t, b.asksAfter(usualPause, list))
}

func TestPollsThinOutWhileTheyFail(t *testing.T) {
	w, p, b := onWeakLink(t)
	b.expectLog("status of 503")
	order := w.unpaid()
	b.beforeEachPage(handClock)
	w.atShop(b, w.shop.Owner, "/orders/%s", order).asksAfter(0, order)
	for i := range 4 {
		refusal := fmt.Sprint("Refusal ", i)
		p.mend()
		p.keepSpoiling("GET /voucher-order/"+order, answerInstead(503, `{"success":false,"code":"busy","errorMsg":"`+refusal+`"}`))
		b.asksAfter(longestPause, order)
		b.see(refusal)
	}
	require.False(t, b.asksAfter(thinnedPause, order))

	p.mend()
	b.asksAfter(longestPause-thinnedPause, order)
	b.seeNo("not up to date")
	assert.True(t, b.asksAfter(usualPause, order))
}
