package browser_test

import (
	"fmt"
	"net/http"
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
