package browser_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestABuyerSetsANicknameAndAPicture(t *testing.T) {
	const nickName = "<b>小明</b>"
	w, _, b := onWeakLink(t)
	b.enter("app", w.buyer.Token).visit("/account").click("Nickname and picture")
	b.see("It is saved once chosen")
	b.choose([]byte("not a picture"))
	assert.Contains(t, b.errorBeside("Picture"), "must be a JPEG")
	b.choose(blankPNG(t, 30))
	b.see("Remove the picture")
	b.fill("Nickname", " "+nickName)
	b.doubleTap("Save")
	b.seeIn(".tile h2", nickName)
	await[string](b.reload(), "imageAsPNG", ".avatar img")
	assert.Equal(t, blankPNG(t, 30), w.Anonymous().Get("%s", w.buyer.Get("/user/me").OK().Text("icon")).Body)
}

func TestANewPhoneIsShownThoughTheReplyWasLost(t *testing.T) {
	const phone = "13700000077"
	w, p, b := onWeakLink(t)
	b.enter("app", w.buyer.Token).visit("/account/phone")
	b.fill("New phone", "+86 137 0000 0077")
	b.click("Send me a code")
	b.see("Send again in")
	b.fill("Code", "12")
	b.click("Change")
	assert.Contains(t, b.errorBeside("Code"), "wrong")
	b.fill("Code", codeSentTo(t, w.Server, phone))
	p.spoil("PUT /user/phone", loseReply)
	b.click("Change")
	b.seeIn(".tile", phone)
}

func TestDeletingAnAccountSaysWhatIsInTheWayAndSurvivesALostReply(t *testing.T) {
	w, p, b := onWeakLink(t)
	b.expectLog("status of 401")
	order := w.paid()
	press := func() {
		b.click("Delete my account")
		b.click("Delete for good")
	}
	b.enter("app", w.buyer.Token).visit("/account/delete")
	press()
	b.seeIn(".lines", "Paid orders: 1")
	b.seeIn(".lines", "¥160.00")

	w.buyer.Post(nil, "/voucher-order/%s/refund", order).OK()
	w.shop.Owner.With("Idempotency-Key", "paid back").Post(M{"phone": w.buyer.Phone, "amount": -3 * Price}, "/shop/%d/top-up", w.shop.ID).OK()
	p.spoil("DELETE /user/me", loseReply)
	press()
	b.see("Your account is deleted")
	b.reload().see("Your account is deleted")
	w.buyer.Get("/user/me").Refused("unauthorized")
}

func TestAccountViewsAndAClosedShopFitAndAreTranslated(t *testing.T) {
	s := start(t)
	for language, words := range map[string][3]string{"zh": {"注销账号", "永久注销", "本店已关闭"}, "en": {"Delete my account", "Delete for good", "This shop has closed"}} {
		w := newWorld(t, s)
		order := w.paid()
		v := tour{newTab(t, s.URL, language)}
		v.enter("app", w.buyer.Token)
		v.walk("app-profile /account/profile", "app-phone /account/phone", "app-deleted /account/deleted", "app-delete /account/delete")
		v.click(words[0])
		v.click(words[1])
		v.seeIn(".notice.bad", "")
		v.inspect("app-cannot-delete")

		w.shop.Owner.Do(http.MethodPost, M{"reason": "Moving"}, "/shop/%d/close", w.shop.ID).OK()
		s.AwaitOutbox()
		w.atShop(v.tab, w.buyer, "").see(words[2])
		v.inspect("app-closed-shop")
		v.visit("/orders/%s", order).seeIn(".history", "Moving")
		v.inspect("app-withdrawn-order")
	}
}
