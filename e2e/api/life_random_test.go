package api_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// randomLife does the same random things to a server and to a paperShop.
type randomLife struct {
	*life
	paper    *paperShop
	rand     *rand.Rand
	buyers   []*Client
	vouchers []*paperVoucher
	step     int
	outcomes map[string]int
}

func testSeed() uint64 {
	seed, err := strconv.ParseUint(os.Getenv("VOUCHERD_TEST_SEED"), 10, 64)
	if err != nil {
		return 1
	}
	return seed
}

// VOUCHERD_TEST_SEED tries another run.
func TestRandomOperationsAgreeWithAModel(t *testing.T) {
	l, seed := startLife(t), testSeed()
	l.Clock.Advance(-12*time.Hour - 20*time.Minute) // midnight comes soon
	firstDay := l.today()
	r := &randomLife{
		life: l, rand: rand.New(rand.NewPCG(seed, 0)), buyers: l.Users(4), outcomes: map[string]int{},
		paper: &paperShop{now: l.Clock.Now, today: l.today, balances: map[*Client]int64{}, days: map[string]*paperDay{}},
	}
	r.publish()
	r.buy()
	operations := []func(){r.buy, r.buy, r.buy, r.topUp, r.buyerMove, r.buyerMove, r.buyerMove, r.gatewayPays, r.settle, r.atCounter, r.atCounter, r.wait}

	for r.step = range 400 {
		if r.step%20 == 0 {
			r.publish()
		}
		if r.step%150 == 140 {
			l.Clock.Advance(24 * time.Hour)
		} else {
			anyOf(r, operations...)()
		}
		l.after(0)
		r.paper.sweep()
		if r.step%40 == 39 {
			r.compareState()
			r.compareStatement(firstDay)
		}
	}

	if t.Log(r.outcomes); seed != 1 {
		return
	}
	for _, outcome := range []string{"buy ", "buy sold_out", "buy already_ordered", "buy ended", "pay ", "pay insufficient_balance",
		"cancel ", "refund ", "redeem ", "undo ", "undo wrong_state", "settle "} {
		require.Positive(t, r.outcomes[outcome], "the run never came to %q", outcome)
	}
}

func anyOf[T any](r *randomLife, choices ...T) T { return choices[r.rand.IntN(len(choices))] }

// recent prefers the newest, since old vouchers and orders have little life left.
func recent[T any](r *randomLife, items []T) T { return anyOf(r, items[max(0, len(items)-4):]...) }

// anOrder is mostly one that can still move.
func (r *randomLife) anOrder() *paperOrder {
	live := slices.DeleteFunc(slices.Clone(r.paper.orders), func(o *paperOrder) bool {
		return o.status > isRedeemed || o.status == isRedeemed && r.Clock.Now().Sub(o.used) > 15*time.Minute
	})
	if len(live) == 0 || r.rand.IntN(5) == 0 {
		return recent(r, r.paper.orders)
	}
	return recent(r, live)
}

func (r *randomLife) expect(operation, want string, reply *Reply) {
	r.t.Helper()
	require.Equal(r.t, want, reply.Code, "step %d: %s", r.step, reply)
	r.outcomes[operation+" "+want]++
}

func (r *randomLife) publish() {
	v := &paperVoucher{price: anyOf[int64](r, 0, 100, 2500, 8000), stock: 2, flash: r.rand.IntN(2) == 0}
	terms := M{"payValue": v.price}
	if v.payWithin = anyOf(r, 0, 5*time.Minute, 15*time.Minute); v.payWithin > 0 {
		terms["payWithin"] = v.payWithin.Seconds()
	}
	if lasts := anyOf(r, 0, 20*time.Minute, 12*time.Hour); lasts > 0 {
		v.useBy = r.Clock.Now().Add(lasts)
		terms["useBy"] = v.useBy
	}
	if v.flash {
		v.id = r.shop.Sale(int(v.stock), terms)
	} else {
		v.id = r.shop.Ordinary(terms)
	}
	r.vouchers = append(r.vouchers, v)
}

func (r *randomLife) buy() {
	buyer, v := anyOf(r, r.buyers...), recent(r, r.vouchers)
	var reply *Reply
	if v.flash {
		reply = buyer.Buy(v.id)
	} else {
		reply = buyer.Post(M{"voucherId": v.id}, "/voucher-order")
	}
	if r.expect("buy", r.paper.buy(buyer, v), reply); reply.Success {
		o := r.paper.orders[len(r.paper.orders)-1]
		o.id = reply.Text("")
		o.code = buyer.Get("/voucher-order/%s", o.id).Text("redeemCode")
	}
}

func (r *randomLife) topUp() {
	buyer, amount := anyOf(r, r.buyers...), anyOf[int64](r, 2500, 8000, -8000)
	r.expect("top-up", r.paper.topUp(buyer, amount),
		r.shop.Owner.With("Idempotency-Key", strconv.Itoa(r.step)).Post(M{"phone": buyer.Phone, "amount": amount}, "/shop/%d/top-up", r.shop.ID))
}

func (r *randomLife) buyerMove() {
	o, move := r.anOrder(), anyOf(r, "pay", "pay", "cancel", "refund", "refund")
	onPaper := map[string]func(*paperOrder) string{"pay": r.paper.pay, "cancel": r.paper.cancel, "refund": r.paper.refund}[move]
	r.expect(move, onPaper(o), o.buyer.Post(nil, "/voucher-order/%s/%s", o.id, move))
}

func (r *randomLife) gatewayPays() {
	o := r.anOrder()
	d := paperDebt{order: o, transaction: fmt.Sprint("T", r.step), amount: o.voucher.price + anyOf[int64](r, 0, 0, 0, 1), payType: anyOf(r, byAlipay, byWeChat)}
	r.paper.gatewayPaid(d)
	for range anyOf(r, 1, 2) {
		r.expect("notify", "", r.notify("paid", o.id, d.transaction, M{"amount": d.amount, "payType": d.payType}))
	}
}

func (r *randomLife) settle() {
	if len(r.paper.owed) < 3 { // some debts stay, to be compared
		return
	}
	i := r.rand.IntN(len(r.paper.owed))
	d := r.paper.owed[i]
	r.paper.sent(i)
	if anyOf(r, true, false) {
		r.expect("settle", "", r.notify("refunded", d.order.id, d.transaction, M{"amount": d.amount, "payType": d.payType}))
	} else {
		r.expect("settle", "", r.markSent(r.Int(r.t, "SELECT id FROM tb_payment WHERE transaction_id = ?", d.transaction)))
	}
}

func (r *randomLife) atCounter() {
	o, collected := r.anOrder(), anyOf(r, true, true, false)
	if undo := anyOf(r, o.status == isRedeemed, o.status == isRedeemed, true, false); undo {
		r.expect("undo", r.paper.undo(o), r.counter("redeem/undo", M{"code": o.code}))
	} else {
		r.expect("redeem", r.paper.redeem(o, collected), r.counter("redeem", M{"code": o.code, "collected": collected}))
	}
}

// wait uses multiples of five minutes, and so often lands exactly on a deadline.
func (r *randomLife) wait() { r.Clock.Advance(anyOf(r, 5*time.Minute, 5*time.Minute, 10*time.Minute)) }

func (r *randomLife) compareState() {
	var orders, debts, owed []string
	for _, o := range r.paper.orders {
		orders = append(orders, fmt.Sprint(o.id, " ", o.status, " ", o.payType))
	}
	require.Equal(r.t, orders, Column[string](r.t, r.SQL, "SELECT CONCAT(id, ' ', status, ' ', pay_type) FROM tb_voucher_order ORDER BY id"), "step %d", r.step)
	for _, v := range r.vouchers {
		if v.flash {
			require.Equal(r.t, v.stock, r.Stock(v.id), "step %d", r.step)
		}
	}
	for _, buyer := range r.buyers {
		require.Equal(r.t, r.paper.balances[buyer], buyer.Get("/shop/%d/balance", r.shop.ID).Int("amount"), "step %d", r.step)
	}
	for _, d := range r.paper.owed {
		debts = append(debts, fmt.Sprintln(d.order.id, d.transaction, d.reason, d.amount))
	}
	for _, entry := range r.owed().Data.([]any) {
		d := entry.(M)
		owed = append(owed, fmt.Sprintln(d["orderId"], d["transactionId"], d["reason"], d["amount"]))
	}
	require.ElementsMatch(r.t, debts, owed, "step %d", r.step)
}

func (r *randomLife) compareStatement(firstDay string) {
	days := r.shop.Owner.Get("/shop/%d/statement?from=%s", r.shop.ID, firstDay).OK().Data.([]any)
	require.Len(r.t, days, len(r.paper.days))
	for _, entry := range days {
		got := entry.(M)
		d := r.paper.days[got["date"].(string)]
		delete(got, "date")
		delete(got, "closed")
		require.Equal(r.t, M{
			"orders": float64(d.orders), "paid": d.paid.json(), "redeemed": d.redeemed.json(), "refunded": d.refunded.json(), "unused": d.unused.json(),
			"paidBy": M{"balance": d.paidBy[byBalance].json(), "alipay": d.paidBy[byAlipay].json(),
				"wechat": d.paidBy[byWeChat].json(), "counter": d.paidBy[byCounter].json()},
		}, got, "step %d", r.step)
	}
}
