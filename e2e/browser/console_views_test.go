package browser_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestAChainsViewsFitAreLabelledAndAreTranslated(t *testing.T) {
	s := start(t)
	monday := stopClockOnMonday(s, 10)
	for language, names := range map[string][]string{
		"zh": {"外婆小馆（总店）", "外婆小馆（西湖店）", "工作日午市 100 元代金券", "堂食可用，不与其他优惠同享", "重复开抢", "频率", "破例核销…"},
		"en": {"Granny’s Kitchen", "Granny’s Kitchen, Lakeside", "¥100 weekday lunch voucher", "Dine-in only", "Repeat", "How often", "Redeem anyway…"},
	} {
		headName, branchName, title, rules, repeat, howOften, override := names[0], names[1], names[2], names[3], names[4], names[5], names[6]
		head, customer := s.NewShop(), s.User()
		head.Owner.Do(http.MethodPut, M{"id": head.ID, "name": headName}, "/shop").OK()
		branch := openBranches(s, head, branchName)[0]
		sale := publishSeries(head, monday, "day", 31, M{
			"title": title, "rules": rules, "limitPerBuyer": 2, "validDays": 30, "allBranches": true,
			"useHours":    []M{{"days": []int{1, 2, 3, 4, 5}, "from": "11:00", "to": "14:00"}},
			"closedDates": []string{monday.AddDate(0, 0, 40).Format(time.DateOnly)},
		})[0]
		redeemed := s.User().Buy(sale).OK().Text("")
		head.Owner.Post(M{"orderId": redeemed, "collected": true, "override": true}, "/shop/%d/redeem", branch.ID).OK()
		code := customer.Get("/voucher-order/%s", customer.Buy(sale).OK().Text("")).Text("redeemCode")
		shop := fmt.Sprint("/shop/", head.ID)
		first := fmt.Sprint(shop, "/vouchers/", sale)

		v := tour{newTab(t, s.URL, language).enter("admin", head.Owner.Token)}
		v.walk("admin-series-list "+shop+"/vouchers", "admin-series "+first, "admin-edit-series "+first+"/edit", "admin-poster "+first+"/poster",
			"admin-branches "+shop+"/branches", "admin-chain-statement "+shop+"/statement", fmt.Sprintf("admin-branch /shop/%d/vouchers", branch.ID))
		v.visit("%s/copy", first).toggle(repeat)
		v.fill(howOften, "day")
		v.inspect("admin-copy")
		v.visit("/shop/%d/counter", branch.ID).lookUp(code)
		v.seeIn(".verdict.bad", "11:00")
		v.inspect("admin-counter-not-now")
		v.click(override)
		v.inspect("admin-override")
	}
}

// siteWords are what the walk types and presses in one language.
type siteWords struct{ shop, voucher, person, text, ban, edit, name, read, makeKey, undo, payBack, withdraw string }

func TestTheViewsForRunningASiteFitAreLabelledAndAreTranslated(t *testing.T) {
	s := start(t)
	for language, words := range map[string]siteWords{
		"zh": {"外婆小馆", "100 元代金券", "小美", "多次恶意占用库存", "封禁", "编辑", "名称", "读取", "创建", "撤销核销…", "退还…", "下架优惠券…"},
		"en": {"Granny’s Kitchen", "¥100 voucher", "Mei", "Held units again and again", "Ban", "Edit", "Name", "Read", "Make key", "Undo redemption…", "Pay back…", "Withdraw voucher…"},
	} {
		w, cheat := newWorld(t, s), s.User()
		shop := fmt.Sprint("/shop/", w.shop.ID)
		sale := fmt.Sprint(shop, "/vouchers/", w.sale)
		w.shop.Owner.Do(http.MethodPut, M{"id": w.shop.ID, "name": words.shop}, "/shop").OK()
		w.shop.Owner.Do(http.MethodPut, M{"phone": w.shop.Cashier.Phone, "role": "cashier", "name": words.person, "topUpLimit": 200000}, "%s/staff", shop).OK()
		w.shop.Owner.Post(M{"name": words.shop, "scopes": []string{"redeem", "top-up"}, "topUpLimit": 50000}, "%s/keys", shop).OK()
		w.edit(w.sale, M{"title": words.voucher, "actualValue": 12000})
		redeemed := w.shop.Cashier.Post(M{"orderId": w.unpaid(), "collected": true}, "%s/redeem", shop).OK().Text("id")
		s.Notify(M{"type": "paid", "orderId": cheat.Buy(w.sale).OK().Text(""), "transactionId": "42000012342026111101234567" + language, "amount": Price, "payType": 3}).OK()
		cheat.Post(M{"shopId": w.shop.ID, "title": words.shop, "content": words.text, "images": "/imgs" + cheat.Upload(blankPNG(t, 30)).OK().Text("")}, "/blog").OK()
		s.Admin().Do(http.MethodPut, M{"reason": words.text}, "/site/bans/%d", cheat.Get("/user/me").Int("id")).OK()

		v := tour{newTab(t, s.URL, language).enter("admin", s.Admin().Token)}
		dialog := func(view, button string) {
			v.walk(view)
			v.click(button)
			v.seeIn("dialog", "")
			v.inspect(strings.Fields(view)[0] + "-dialog")
		}
		v.walk("admin-search /search", "admin-found-banned /search?q="+cheat.Phone, "admin-bans /bans", "admin-blogs /blogs", "admin-admins /admins",
			"admin-categories /categories", "admin-site-changes /changes", "admin-changes "+shop+"/changes")
		dialog("admin-person /search?q="+w.buyer.Phone, words.ban)
		v.visit("token=%s", w.shop.Owner.Token)
		dialog("admin-named-staff "+shop+"/staff", words.edit)
		dialog("admin-redeemed "+shop+"/orders/"+redeemed, words.undo)
		dialog("admin-held "+shop+"/balances", words.payBack)
		dialog("admin-withdraw "+sale+"/withdraw", words.withdraw)
		v.visit("%s/keys", shop).fill(words.name, words.person)
		v.toggle(words.read)
		v.click(words.makeKey)
		v.seeIn(".secret", "")
		v.inspect("admin-keys")
		v.walk("admin-close " + shop + "/details/close")
		w.shop.Owner.Post(M{"reason": words.text}, "%s/close", shop).OK()
		v.walk("admin-closed "+shop+"/details/close", "admin-withdrawn "+sale, "admin-closed-top-up "+shop+"/top-up")
	}
}
