package browser_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// sellOutWithLine gives the sale a waiting list, and withdraws its units.
func (w *world) sellOutWithLine() {
	w.edit(w.sale, M{"waitlist": true, "payWithin": 900})
	w.restock(-5)
}

func (w *world) restock(delta int) {
	w.shop.Owner.With("Idempotency-Key", fmt.Sprint("restock", delta)).Post(M{"delta": delta}, "/voucher/%d/stock", w.sale).OK()
}

// awaitWin waits until the background job has given the buyer a unit.
func awaitWin(t *testing.T, buyer *Client, sale int64) (place *Reply) {
	t.Helper()
	require.Eventually(t, func() bool {
		place = buyer.Place(sale)
		return place.At("state") == "won"
	}, patience, 50*time.Millisecond)
	return place
}

func TestABuyerWaitsInLineAndPaysWhenTheirTurnComes(t *testing.T) {
	w, _, b := onWeakLink(t)
	owner := w.atShop(newTab(t, w.URL, "en"), w.shop.Owner, "/vouchers/new")
	assert.Equal(t, "3", owner.value("Cancellations for each buyer"))
	owner.fill("Title", "Tea", "Price (¥)", "80", "Worth (¥)", "100", "Units", "1", "Waiting list", "true", "Cancellations for each buyer", "1")
	owner.click("Publish")
	assert.Equal(t, "This is required", owner.errorBeside("Minutes to pay"))
	owner.fill("Minutes to pay", "15")
	owner.click("Publish")
	owner.seeIn(".stats", "Waiting 0")
	sale, others := w.shop.Owner.Get("/shop/%d/vouchers", w.shop.ID).OK().Int("0.id"), w.Users(2)
	first := others[0].Buy(sale).OK().Text("")
	others[1].Join(sale).OK()

	w.atShop(b.onPhone(), w.buyer, "").click("Waiting list")
	b.seeIn(".terms", "No more orders once 1 of yours is cancelled")
	b.click("Join the line")
	b.see("You are no. 2 in line")
	others[0].Post(nil, "/voucher-order/%s/cancel", first).OK()
	b.see("You are no. 1 in line")

	owner.click("Restock")
	owner.seeIn("dialog", "1 waiting")
	owner.fill("Units to add", "1")
	owner.click("Apply")
	b.seeIn(".my-place", "Your turn has come Pay by")
	b.visit("/orders").click("My lines and draws")
	b.seeIn(".lines .due", "Pay by")
	b.click("Tea")
	b.click("Pay ¥80.00 from balance")
	b.see("Show this at the counter")

	b.click("Refund")
	b.seeIn("dialog", "After this one, you cannot order it or wait for it again.")
	b.click("Refund")
	b.seeIn(".heading .badge", "Refunded")
	b.visit("/voucher/%d", sale).seeIn(".voucher button:disabled", "No more orders")
}

func TestThoseInLineAreToldOfAPauseAndOfTheEnd(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.sellOutWithLine()
	w.buyer.Join(w.sale).OK()
	w.edit(w.sale, M{"status": 2, "maxCancels": 2})
	b.enter("app", w.buyer.Token).visit("/lines").seeIn(".lines", "No. 1 in line Paused")
	b.click("100 yuan voucher")
	b.seeIn(".my-place", "You are no. 1 in line The shop has paused this sale.")

	owner := w.atShop(newTab(t, w.URL, "en"), w.shop.Owner, "/vouchers/%d/edit", w.sale)
	owner.fill("Waiting list", "false", "Cancellations for each buyer", "")
	owner.click("Save")
	owner.seeIn("dialog", "ends the line, with 1 still in it")
	owner.click("Save anyway")
	owner.click("Resume")
	b.seeIn(".my-place", "No unit came to you The line is over.")
	b.seeIn(".voucher button:disabled", "Sold out")
	b.seeNo("No more orders once")
	b.visit("/lines").click("100 yuan voucher")
	b.seeIn(".my-place", "The line is over.")
}

func TestLeavingTooLateSaysThatTheOrderStands(t *testing.T) {
	w, p, b := onWeakLink(t)
	w.sellOutWithLine()
	w.buyer.Join(w.sale).OK()
	w.atVoucher(b, w.sale).click("Leave the line")
	b.seeIn("dialog", "You lose your place")
	w.restock(1)
	awaitWin(t, w.buyer, w.sale)
	b.click("Leave the line")
	b.seeIn("[role=alert]", "Your turn had already come")
	b.see("Pay ¥80.00 now")
	assert.Equal(t, 1, p.count("DELETE .*/line"))
}

func TestAWinnerJoinsAgainForAFurtherUnit(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.edit(w.sale, M{"limitPerBuyer": 2})
	w.sellOutWithLine()
	w.buyer.Join(w.sale).OK()
	w.restock(1)
	awaitWin(t, w.buyer, w.sale)
	w.atVoucher(b, w.sale).click("Join the line")
	b.see("You are no. 1 in line")
	b.see("You have 1")
}

func TestAPlaceIsPolledOnlyWhileItCanMove(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.sellOutWithLine()
	b.beforeEachPage(handClock)
	w.atVoucher(b, w.sale).asksAfter(0, "")
	asked := func(path string) int {
		return eval[int](b, fmt.Sprintf("performance.getEntriesByType('resource').filter(({ name }) => name.includes(%q)).length", path))
	}
	poll := func(waiting string) []int {
		before := []int{asked("/line"), asked("/of/me")}
		w.User().Join(w.sale).OK()
		b.asksAfter(longestPause, "")
		b.see(waiting)
		return []int{asked("/line") - before[0], asked("/of/me") - before[1]}
	}
	assert.Equal(t, []int{0, 0}, poll("1 waiting"), "an onlooker reads neither a place nor orders")
	b.reload().click("Join the line")
	b.see("You are no. 2 in line")
	b.see("2 waiting")
	b.asksAfter(0, "")
	assert.Equal(t, []int{1, 0}, poll("3 waiting"))
}
