package browser_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// world is a shop with a sale, and a buyer who has prepaid there.
type world struct {
	*Server
	t        *testing.T
	shop     *Shop
	buyer    *Client
	sale     int64
	shopName string // for a shop that is still to be made
}

func newWorld(t *testing.T, s *Server) *world {
	t.Helper()
	w := &world{Server: s, t: t, shop: s.NewShop(), buyer: s.User()}
	w.sale, w.shopName = w.shop.Sale(5), fmt.Sprint("Branch of ", w.shop.ID)
	w.shop.TopUp(w.buyer, 3*Price)
	return w
}

func (w *world) unpaid() string { return w.buyer.Buy(w.sale).OK().Text("") }

func (w *world) paid() string {
	return w.buyer.Post(nil, "/voucher-order/%s/pay", w.unpaid()).OK().Text("id")
}

func (w *world) redeemed() string {
	return w.shop.Cashier.Post(M{"code": w.code(w.paid())}, "/shop/%d/redeem", w.shop.ID).OK().Text("id")
}

func (w *world) code(order string) string {
	return w.buyer.Get("/voucher-order/%s", order).OK().Text("redeemCode")
}

// atShop opens a view of the shop. The buyer gets the buyer pages, and anyone else the console.
func (w *world) atShop(b *tab, who *Client, view string, args ...any) *tab {
	b.t.Helper()
	pages := "admin"
	if who == w.buyer {
		pages = "app"
	}
	return b.enter(pages, who.Token).visit("/shop/%d%s", w.shop.ID, fmt.Sprintf(view, args...))
}

// books is all that the shop's money and stock consist of, by name.
type books map[string]int64

func (w *world) books() books {
	found := books{"shops": w.Int(w.t, "SELECT COUNT(*) FROM tb_shop WHERE name = ?", w.shopName)}
	for name, query := range map[string]string{
		"vouchers": "COUNT(*) FROM tb_voucher WHERE", "orders": "COUNT(*) FROM tb_voucher_order WHERE",
		"stock": "SUM(stock) FROM tb_seckill_voucher WHERE", "balance": "SUM(amount) FROM tb_balance WHERE",
		"sent": "COUNT(*) FROM tb_payment WHERE status = 3 AND", "in line": "SUM(waiting) FROM tb_seckill_voucher WHERE",
		"endings": "COUNT(*) FROM tb_ending WHERE at_start IS NOT NULL AND", // not those of a closed shop's vouchers
	} {
		found[name] = w.Int(w.t, "SELECT "+query+" shop_id = ?", w.shop.ID)
	}
	for _, move := range Column[string](w.t, w.SQL, "SELECT move FROM tb_order_event WHERE shop_id = ?", w.shop.ID) {
		found[move]++
	}
	return found
}

func (after books) since(before books) books {
	for name := range after {
		after[name] -= before[name]
	}
	maps.DeleteFunc(after, func(_ string, change int64) bool { return change == 0 })
	return after
}

// action is something on the pages that moves money or stock.
type action struct {
	ready   func(*world, *tab) // up to its first press
	presses string             // separated by " > "
	request string
	success string
	books   books
}

var actions = map[string]action{
	"grab": {func(w *world, b *tab) { w.atShop(b, w.buyer, "") },
		"Grab it", `/seckill/\d+`, "Order ID", books{"orders": 1, "stock": -1}},
	"grab a second unit": {func(w *world, b *tab) { w.holdingOneOf(3); w.atVoucher(b, w.sale) },
		"Buy another", `/seckill/\d+`, "Order ID", books{"orders": 1, "stock": -1}},
	"claim": {func(w *world, b *tab) { w.edit(w.sale, M{"payValue": 0, "limitPerBuyer": 2}); w.atVoucher(b, w.sale) },
		"Claim", `/seckill/\d+`, "Show this at the counter", books{"orders": 1, "pay": 1, "stock": -1}},
	"buy": {func(w *world, b *tab) { w.shop.Ordinary(); w.atShop(b, w.buyer, "") },
		"Buy", "/voucher-order", "Order ID", books{"orders": 1}},
	"join": {func(w *world, b *tab) { w.sellOutWithLine(); w.atVoucher(b, w.sale) },
		"Join the line", "/line", "You are no. 1 in line", books{"in line": 1}},
	"leave": {func(w *world, b *tab) { w.sellOutWithLine(); w.buyer.Join(w.sale).OK(); w.atVoucher(b, w.sale) },
		"Leave the line > Leave the line", "/line", "Join the line", books{"in line": -1}},
	"enter": {func(w *world, b *tab) { w.atVoucher(b, w.shop.Draw(1)) },
		"Enter the draw", "/line", "You are in the draw", books{"in line": 1}},
	"pay": {func(w *world, b *tab) { b.enter("app", w.buyer.Token).visit("/orders/%s", w.unpaid()) },
		"Pay ¥80.00 from balance", "/pay", "Show this at the counter", books{"pay": 1, "balance": -Price}},
	"cancel": {func(w *world, b *tab) { b.enter("app", w.buyer.Token).visit("/orders/%s", w.unpaid()) },
		"Cancel order > Cancel order", "/cancel", "Cancelled", books{"cancel": 1, "stock": 1}},
	"refund": {func(w *world, b *tab) { b.enter("app", w.buyer.Token).visit("/orders/%s", w.paid()) },
		"Refund > Refund", "/refund", "Refunded", books{"refund": 1, "stock": 1, "balance": Price}},
	"owner's cancel": {func(w *world, b *tab) { w.atShop(b, w.shop.Owner, "/orders/%s", w.unpaid()) },
		"Cancel order > Cancel order", "/cancel", "Cancelled", books{"cancel": 1, "stock": 1}},
	"owner's refund": {func(w *world, b *tab) { w.atShop(b, w.shop.Owner, "/orders/%s", w.paid()) },
		"Refund > Refund", "/refund", "Refunded", books{"refund": 1, "stock": 1, "balance": Price}},
	"top up": {func(w *world, b *tab) {
		w.atShop(b, w.shop.Cashier, "/top-up").fill("Buyer’s phone", w.buyer.Phone, "Amount (¥)", "50")
	}, "Top up > Confirm", "/top-up", "Added ¥50.00", books{"balance": 5000}},
	"redeem": {func(w *world, b *tab) { w.atShop(b, w.shop.Cashier, "/counter").fill("Voucher code", w.code(w.paid())) },
		"Look up > Redeem", "/redeem", "Redeemed Worth", books{"redeem": 1}},
	"take cash": {func(w *world, b *tab) {
		w.unpaid()
		w.atShop(b, w.shop.Cashier, "/counter").fill("Buyer’s phone", w.buyer.Phone)
	}, "Find unpaid orders > Choose > I took ¥80.00: redeem", "/redeem", "Redeemed Worth", books{"redeem": 1}},
	"undo": {func(w *world, b *tab) {
		w.shop.Cashier.Post(M{"orderId": w.unpaid(), "collected": true}, "/shop/%d/redeem", w.shop.ID).OK()
		w.atShop(b, w.shop.Cashier, "/counter")
	}, "Undo", "/undo", "Undone Hand ¥80.00 back", books{"undo": 1}},
	"undo and refund": {func(w *world, b *tab) {
		w.atShop(b, w.shop.Owner, "/orders/%s", w.redeemed()).click("Undo redemption…")
		b.fill("Afterwards", "true", "Reason", "Wrong table")
	}, "Undo redemption", "/undo", "Refunded", books{"undo": 1, "refund": 1, "stock": 1, "balance": Price}},
	"pay a balance back": {func(w *world, b *tab) { w.atShop(b, w.shop.Owner, "/balances") },
		"Pay back… > I paid it back", "/top-up", "No buyer has a balance", books{"balance": -3 * Price}},
	"withdraw": {func(w *world, b *tab) {
		w.atShop(b, w.shop.Owner, "/vouchers/%d/withdraw", w.sale).click("Withdraw voucher…")
		b.fill("Type “withdraw” to confirm", "withdraw")
	}, "Withdraw voucher", "/withdraw", "Withdrawal", books{"endings": 1}},
	"close": {func(w *world, b *tab) {
		w.atShop(b, w.shop.Owner, "/details/close").click("Close shop…")
		b.fill("Type “close” to confirm", "close")
	}, "Close shop", "/close", "This shop was closed", books{"endings": 1}},
	"publish": {func(w *world, b *tab) {
		w.atShop(b, w.shop.Owner, "/vouchers/new").fill("Title", "Tea", "Price (¥)", "8", "Worth (¥)", "10", "Units", "3")
	}, "Publish", "/voucher/seckill", "Units left 3 of 3", books{"vouchers": 1, "stock": 3}},
	"restock": {func(w *world, b *tab) {
		w.atShop(b, w.shop.Owner, "/vouchers/%d", w.sale).click("Restock")
		b.fill("Units to add", "10")
	}, "Apply", "/stock", "Units left 15 of 15", books{"stock": 10}},
	"mark as sent": {func(w *world, b *tab) {
		w.Notify(M{"type": "paid", "orderId": w.paid(), "transactionId": "T-2", "amount": Price, "payType": 2}).OK()
		w.atShop(b, w.shop.Owner, "/refunds")
	}, "Mark as sent > It was sent", "/sent", "Nothing is owed", books{"sent": 1}},
	"create a shop": {func(w *world, b *tab) {
		b.enter("admin", w.Admin().Token).visit("/shops/new").fill("Name", w.shopName, "Address", "2 Lake Road")
	}, "Create", "/shop", "This shop has no owner yet", books{"shops": 1}},
}

func (a action) press(tap func(words string)) {
	for words := range strings.SplitSeq(a.presses, " > ") {
		tap(words)
	}
}

// changing matches the start of any request that changes something.
const changing = "(POST|PUT|DELETE) .*"

var mishaps = map[string]func(action, *proxy, *tab){
	"lost reply": func(a action, p *proxy, b *tab) {
		p.spoil(changing+a.request, loseReply)
		a.press(b.click)
		b.see(a.success)
		b.seeNo("No answer yet")
	},
	"double tap": func(a action, _ *proxy, b *tab) {
		a.press(b.doubleTap)
		b.see(a.success)
		await[bool](b, "settled")
		assert.Empty(b.t, b.texts("dialog, [role=alert], .error:not(:empty), .outcomes > *"))
	},
	"reload": func(a action, p *proxy, b *tab) {
		p.breakAt(changing + a.request)
		a.press(b.click)
		b.see("No answer yet")
		b.reload().see("This page did not open")
		b.see("No answer yet")
		sent := p.count(changing + a.request)
		p.mend()
		b.seeIn(".outcomes", "It went through")
		assert.Equal(b.t, sent, p.count(changing+a.request), "the page asks what happened, and sends nothing again")
	},
}

// pointersFor spares the mouse for actions whose last press is a dialog's button, which "restock" tries with both.
func pointersFor(actionName string) []string {
	if slices.Contains([]string{"undo and refund", "pay a balance back", "withdraw", "close"}, actionName) {
		return []string{"touch"}
	}
	return []string{"mouse", "touch"}
}

func TestEveryActionIsBookedOnceWhateverHappens(t *testing.T) {
	s := start(t)
	for actionName, a := range actions {
		for mishapName, mishap := range mishaps {
			for _, pointer := range pointersFor(actionName) {
				t.Run(actionName+"/"+mishapName+"/"+pointer, func(t *testing.T) {
					t.Parallel()
					p := newProxy(t, s)
					b := newTab(t, p.URL, "en")
					b.expectLog("status of 502")
					if pointer == "touch" {
						b.onPhone()
					}
					w := newWorld(t, s.For(t))
					a.ready(w, b)
					before := w.books()
					mishap(a, p, b)
					assert.Equal(t, a.books, w.books().since(before))
				})
			}
		}
	}
}
