package browser_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestTheViewsOfLinesFitAreLabelledAndAreTranslated(t *testing.T) {
	s := start(t)
	for language, names := range map[string][]string{
		"zh": {"蟹黄面", "主厨晚宴", "退出候补", "取消订单", "调整库存"},
		"en": {"Crab noodles", "The chef’s table", "Leave the line", "Cancel order", "Restock"},
	} {
		noodles, dinner, leave, cancel, restock := M{"title": names[0], "maxCancels": 1}, M{"title": names[1]}, names[2], names[3], names[4]
		shop, buyer, other := s.NewShop(), s.User(), s.User()
		soldOut, waiting, paused, won := shop.Waitlist(0, noodles), shop.Waitlist(0, noodles), shop.Waitlist(0, noodles), shop.Waitlist(0, noodles)
		open, drawn, coming := shop.Draw(5, dinner), shop.Draw(2, dinner), shop.Draw(5, dinner, M{"beginTime": time.Now().Add(30 * time.Minute)})
		for _, sale := range []int64{waiting, paused, won, open, drawn} {
			buyer.Join(sale).OK()
			other.Join(sale).OK()
		}
		closeEntries(shop, drawn)
		shop.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d", paused).OK()
		shop.Owner.With("Idempotency-Key", "k").Post(M{"delta": 1}, "/voucher/%d/stock", won).OK()
		order := awaitWin(t, buyer, won).Text("orderId")
		awaitWin(t, buyer, drawn)

		v := tour{newTab(t, s.URL, language).enter("app", buyer.Token)}
		page := func(name string, sale int64) string { return fmt.Sprintf("app-%s /voucher/%d", name, sale) }
		v.walk("app-line-deals /", fmt.Sprint("app-line-shop /shop/", shop.ID), "app-my-lines /lines", page("sold-out", soldOut), page("line-paused", paused),
			page("turn", won), page("draw-coming", coming), page("draw-entered", open), page("in-line", waiting))
		v.click(leave)
		v.inspect("app-leave")
		v.visit("/voucher/%d", drawn).seeIn(".notice.good", "")
		v.inspect("app-drawn")
		v.visit("/orders/%s", order).click(cancel)
		v.seeIn("dialog .notice.warn", "")
		v.inspect("app-last-cancel")

		list := fmt.Sprintf("/shop/%d/vouchers", shop.ID)
		v.enter("admin", shop.Owner.Token).visit("%s/%d", list, drawn).seeIn(".notice.good", "")
		v.inspect("admin-drawn")
		v.walk("admin-lines "+list, fmt.Sprintf("admin-edit-draw %s/%d/edit", list, open), fmt.Sprintf("admin-draw-poster %s/%d/poster", list, open),
			fmt.Sprintf("admin-waiting %s/%d", list, waiting))
		v.click(restock)
		v.inspect("admin-restock-line")
	}
}
