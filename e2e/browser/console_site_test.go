package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// shortMarkup is what users type to see whether a page keeps their text as text. It fits the shortest field.
const shortMarkup = `<img src=x><b>bold</b>`

const searchField = "Phone, order ID or transaction ID"

// seeAsText waits until the element shows the markup as it was typed.
func (b *tab) seeAsText(selector string) {
	b.t.Helper()
	b.seeIn(selector, shortMarkup)
	assert.Zero(b.t, eval[int](b, `document.querySelectorAll('b, img[src=x]').length`))
}

func TestTheAdminFindsACallersOrdersAtEveryShop(t *testing.T) {
	s := start(t)
	w, other := newWorld(t, s), s.NewShop()
	w.buyer.Do(http.MethodPut, M{"nickName": shortMarkup}, "/user/me").OK()
	here, elsewhere := w.paid(), w.buyer.Buy(other.Sale(1, M{"title": "Tea for two"})).OK().Text("")
	s.Notify(M{"type": "paid", "orderId": elsewhere, "transactionId": "T-77", "amount": Price, "payType": 2}).OK()
	b := newTab(t, s.URL, "en").enter("admin", s.Admin().Token).visit("/search")

	b.press("13000000000" + kb.Enter)
	b.see("Nothing was found")
	b.fill(searchField, "+86 "+w.buyer.Phone)
	b.press(kb.Enter)
	b.seeAsText(".person")
	b.see("Orders (2)")
	b.seeIn("tbody", here+" Test shop Paid ¥80.00 Balance")
	b.seeIn("tbody", "Test shop ¥160.00")

	b.fill(searchField, "T-77")
	b.press(kb.Enter)
	b.seeIn("tbody tr", "Tea for two Match "+elsewhere)
	b.seeIn("tbody tr", elsewhere+" ¥80.00 Received")
	b.click("Tea for two")
	b.seeIn(".facts", "Order ID "+elsewhere)
	b.click("See buyer")
	b.seeIn(".person", w.buyer.Phone)
}

func TestTheAdminBansSomeoneAndLiftsTheBan(t *testing.T) {
	w, p, b := onWeakLink(t)
	b.enter("admin", w.Admin().Token).visit("/search?q=%s", w.buyer.Phone).click("Ban")
	b.fill("Reason", shortMarkup)
	p.spoil(`PUT /site/bans/\d+`, loseReply)
	b.click("Ban")
	b.seeIn("dialog", "This may have taken effect")
	b.click("Ban")
	b.seeIn(".person .badge", "Banned")
	assert.Equal(t, http.StatusUnauthorized, w.buyer.Get("/user/me").Status)

	b.visit("/bans").seeAsText("tbody")
	b.click("Unban")
	b.click("Unban")
	b.see("Nobody is banned")
	b.visit("/changes?subject=ban").seeAsText(".changed")
	rows := b.texts("tbody tr")
	if assert.Len(t, rows, 2) {
		assert.Regexp(t, "^Ban lifted", rows[0])
		assert.Regexp(t, "^Person banned", rows[1])
	}
}

func TestAnAdminNamesAnotherAndStepsDown(t *testing.T) {
	s := start(t)
	first, second := s.Admin(), s.User()
	b := newTab(t, s.URL, "en").enter("admin", first.Token).visit("/admins")
	assert.Empty(t, b.texts("tbody button"), "the last admin cannot go")
	b.visit("/search?q=%s", second.Phone).click("Make admin")
	b.click("Make admin")
	b.seeIn(".person .badge", "Admin")
	b.visit("/admins").seeIn("tbody", second.Phone)
	b.click("Remove admin")
	b.seeIn("dialog", "Remove yourself?")
	b.click("Remove admin")
	b.see("is not on any shop’s staff")
	assert.Equal(t, []any{false, true}, []any{first.Get("/user/me").At("admin"), second.Get("/user/me").At("admin")})
}

func TestTheAdminTakesOneBlogDownThoughItsReplyIsLost(t *testing.T) {
	w, p, b := onWeakLink(t)
	write := func(author *Client, title string) {
		author.Post(M{"shopId": w.shop.ID, "title": title, "content": shortMarkup + "<br>A & B"}, "/blog").OK()
	}
	write(w.buyer, "Lunch")
	write(w.buyer, "Spam")
	write(w.User(), "Dinner")
	b.enter("admin", w.Admin().Token).visit("/search?q=%s", w.buyer.Phone).click("Their blogs")
	b.seeAsText(".blog .content")
	b.seeIn(".blog .content", "</b> A & B")
	assert.Equal(t, []string{"Spam", "Lunch"}, b.texts(".blog h2"))

	p.spoil(`DELETE /blog/\d+`, loseReply)
	b.doubleTapOnto("Take down", "Take down")
	b.click("Take down")
	b.seeIn("dialog", "This may have taken effect")
	b.doubleTap("Take down")
	b.see("It is taken down")
	b.reload().click("Show all")
	b.see("Dinner")
	assert.Equal(t, []string{"Dinner", "Lunch"}, b.texts(".blog h2"))
	b.fill("Title or ID", "Din")
	b.press(kb.Enter)
	b.seeNo("Lunch")
	b.see("Dinner")
}

func TestTheAdminEditsCategories(t *testing.T) {
	s := start(t)
	s.NewShop()
	b := newTab(t, s.URL, "en").enter("admin", s.Admin().Token).visit("/categories")
	b.click("Delete")
	b.click("Delete")
	b.seeIn("dialog [role=alert]", "give them another first")
	b.click("Go back")

	b.fill("Name", shortMarkup, "Position", "０")
	b.press(kb.Enter)
	b.seeAsText("tbody tr:first-child")
	b.click("Edit")
	b.fill("Name", "Tea")
	b.press(kb.Enter)
	b.seeIn("tbody tr:first-child", "Tea Position 0")
	b.click("Delete")
	b.click("Delete")
	b.see("Deleted")
	assert.NotContains(t, string(s.Anonymous().Get("/shop-type/list").Body), "Tea")
	b.visit("/changes?subject=category").seeIn("tbody", "Category changed Tea Name "+shortMarkup+" → Tea")
}

func TestTheSitesStatementAddsUpItsShops(t *testing.T) {
	s := start(t)
	first, second := newWorld(t, s), newWorld(t, s)
	first.paid()
	second.redeemed()
	b := newTab(t, s.URL, "en").enter("admin", s.Admin().Token).visit("/statement")
	b.seeIn(".stats", "Paid ¥160.00 2 orders Redeemed ¥80.00 1 order")
	assert.Contains(t, b.exportCSV(), ",160.00,")

	b.fill("Rows", "shop")
	b.click("Apply")
	b.seeIn("tbody", "Test shop 1 ¥80.00 1 order ¥0.00 0 orders ¥0.00 0 orders ¥80.00 1 order ¥160.00 1 buyer")
	assert.Equal(t, 2, strings.Count(b.exportCSV(), "Test shop"))
	b.click("Test shop")
	b.seeIn(".stats", "Paid ¥80.00 1 order")
}

func TestFailedWorkIsNamedAndLeadsToWhatItIsAbout(t *testing.T) {
	s := start(t)
	w := newWorld(t, s)
	order, user, shop := w.paid(), fmt.Sprint(w.buyer.Get("/user/me").Int("id")), fmt.Sprint("#/shop/", w.shop.ID)
	want, now := map[string]string{}, s.Clock.Now().UTC()
	for _, work := range []struct {
		shopID                    int64
		kind, subject, name, view string
	}{
		{w.shop.ID, "withdraw_voucher", "7:0", "Ending a withdrawn voucher’s orders", shop + "/vouchers/7/withdraw"},
		{w.shop.ID, "close_shop", "0:0", "Withdrawing a closed shop’s vouchers", shop + "/details/close"},
		{w.shop.ID, "webhook", "msg_" + order + "_A2B3", "Sending a webhook", shop + "/orders/" + order},
		{0, "erase_account", user, "Erasing a deleted account’s data", "#/search?userId=" + user},
		{0, "enforce_ban", user, "Taking a banned person out of lines", "#/search?userId=" + user},
	} {
		s.Exec(t, "INSERT INTO tb_outbox (shop_id, kind, subject, lease, failures, failure, create_time, update_time) VALUES (?, ?, ?, 0, 9, 'No answer', ?, ?)",
			work.shopID, work.kind, work.subject, now, now)
		want[work.name] = work.view
	}
	b := newTab(t, s.URL, "en").enter("admin", s.Admin().Token).visit("/outbox")
	assert.Equal(t, want, eval[map[string]string](b, `Object.fromEntries([...document.querySelectorAll('td:first-child > div')]
		.map((cell) => [cell.firstChild.textContent, cell.querySelector('a')?.hash]))`))
}
