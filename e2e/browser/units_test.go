package browser_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// holdingOneOf raises the sale's limit, and gives the buyer the first unit.
func (w *world) holdingOneOf(limit int) (order string) {
	w.edit(w.sale, M{"limitPerBuyer": limit})
	return w.unpaid()
}

func (w *world) buyUnit(unit int) *Reply {
	return w.buyer.Post(nil, "/voucher-order/seckill/%d?unit=%d", w.sale, unit)
}

func (w *world) atVoucher(b *tab, voucher int64) *tab {
	b.t.Helper()
	return b.enter("app", w.buyer.Token).visit("/voucher/%d", voucher)
}

func TestABuyerGetsTheLowestUnitThatTheyLackUpToTheLimit(t *testing.T) {
	w, _, b := onWeakLink(t)
	first := w.holdingOneOf(2)
	w.buyUnit(2).OK()
	w.atVoucher(b, w.sale).seeIn(".voucher", "Limit reached 3 left You have 2 Order 1 Unpaid Order 2 Unpaid")

	w.buyer.Post(nil, "/voucher-order/%s/cancel", first).OK()
	b.visit("/voucher/%d", w.sale).see("You have 1, and may get 1 more")
	b.click("Buy another")
	b.see("Order ID")
	assert.Equal(t, []any{1.0, 2.0}, w.buyer.Get("/voucher-order/of/me?status=1").OK().Each("", "unit"))
}

func TestAStaleScreenBuysNoUnitInPlaceOfTheOneThatItNamed(t *testing.T) {
	w, p, b := onWeakLink(t)
	w.holdingOneOf(3)
	p.justBefore(`/seckill/\d+`, func() *Reply { return w.buyUnit(2) })
	w.atVoucher(b, w.sale).click("Buy another")
	b.seeIn("[role=alert]", "perhaps on another device. Nothing more was ordered.")
	b.see("You have 2, and may get 1 more")

	p.justBefore(`/seckill/\d+`, func() *Reply { return w.shop.Owner.Do(http.MethodPatch, M{"limitPerBuyer": 2}, "/voucher/%d", w.sale) })
	b.click("Buy another")
	b.seeIn("button:disabled", "Limit reached")
	assert.EqualValues(t, 2, w.Orders(w.sale))
}

func TestAStoredAttemptIsJudgedByItsOwnUnit(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.holdingOneOf(3)
	attempt := func(key, unit string) string {
		return fmt.Sprintf(`{"key": %q, "action": "grab", "user": %d, "heldUntil": 0, "input": {"id": %d, "shopId": %d, "title": "Tea", "payValue": %d%s}}`,
			key, w.buyer.Get("/user/me").Int("id"), w.sale, w.shop.ID, Price, unit)
	}
	stored := "[" + attempt("of the last release", "") + "," + attempt("k", `, "unit": 2`) + "]"
	eval[bool](b.enter("app", w.buyer.Token), fmt.Sprintf("localStorage.setItem('voucherd.attempts.app', %q), true", stored))
	b.visit("/voucher/%d", w.sale).seeIn(".outcomes", "It went through. Ordering “Tea”")
	b.seeIn(".outcomes", "It did not go through. Ordering no. 2 of “Tea”")
	b.click("OK")

	// It arrives late. Someone who believed the notice, and presses again, wanted two and not three.
	w.buyUnit(2).OK()
	b.visit("/voucher/%d", w.sale).click("Buy another")
	b.seeIn("dialog", "Done already: Ordering no. 2 of “Tea”")
	assert.EqualValues(t, 2, w.Orders(w.sale))
}

func TestAFreeOrderKeepsItsTermsAndIsCancelledNotRefunded(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.edit(w.sale, M{"payValue": 0, "rules": "Dine in only", "validDays": 7})
	order := w.unpaid()
	w.edit(w.sale, M{"rules": "Takeaway only", "validDays": nil})
	b.enter("app", w.buyer.Token).visit("/orders/%s", order).see("Show this at the counter")
	assert.Equal(t, []string{"Dine in only", "Valid for 7 days after the day it is claimed"}, b.texts(".terms li"))
	assert.Equal(t, []string{"Cancel order"}, b.texts("main button"))

	b.click("Cancel order")
	b.click("Cancel order")
	b.seeIn(".heading .badge", "Cancelled")
	assert.EqualValues(t, 5, w.Stock(w.sale))
}
