package api_test

import (
	"fmt"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// compareOrder checks any reply that shows an order.
func (r *randomLife) compareOrder(o *paperOrder, reply *Reply) {
	r.t.Helper()
	want := o.json()
	delete(want, "payWithin") // an order shows the deadline instead
	want["id"], want["status"] = o.id, float64(o.status)
	want["payType"], want["unit"] = unlessZero(float64(o.payType)), unlessZero(float64(o.heldUnit()))
	if o.voucher.flash {
		want["limitPerBuyer"] = float64(max(1, o.limit))
	}
	got := M{}
	for field := range want {
		got[field] = reply.At(field)
	}
	for _, field := range []string{"useFrom", "useBy"} {
		if got[field] != nil {
			got[field] = paperTime(reply.Time(field))
		}
	}
	require.Equal(r.t, want, got, "step %d: %s", r.step, reply)
}

func (r *randomLife) compareState() {
	var orders, debts, owed []string
	for _, o := range r.paper.orders {
		orders = append(orders, fmt.Sprint(o.id, " ", o.status, " ", o.payType, " ", o.heldUnit()))
	}
	require.Equal(r.t, orders, Column[string](r.t, r.SQL, "SELECT CONCAT(id, ' ', status, ' ', pay_type, ' ', COALESCE(live, 0)) FROM tb_voucher_order ORDER BY id"), "step %d", r.step)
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

func (r *randomLife) compareStatement() {
	days := r.shop.Owner.Get("/shop/%d/statement?from=%s", r.shop.ID, r.firstDay).OK().Data.([]any)
	require.Len(r.t, days, len(r.paper.days))
	for _, entry := range days {
		got := entry.(M)
		d := r.paper.days[got["date"].(string)]
		paidBy := M{"balance": d.paidBy[byBalance].json(), "alipay": d.paidBy[byAlipay].json(),
			"wechat": d.paidBy[byWeChat].json(), "counter": d.paidBy[byCounter].json()}
		if d.paidBy[byFree] != (paperSum{}) {
			paidBy["free"] = d.paidBy[byFree].json()
		}
		var redeemedAt []any
		for _, c := range r.counters {
			if there := d.redeemedAt[c].json(); c.head || d.redeemedAt[c] != (paperSum{}) {
				there["shopId"], there["shopName"] = float64(c.id), c.name
				redeemedAt = append(redeemedAt, there)
			}
		}
		require.Equal(r.t, M{
			"date": got["date"], "closed": got["closed"], "orders": float64(d.orders), "paid": d.paid.json(), "paidBy": paidBy,
			"redeemed": d.redeemed.json(), "redeemedAt": redeemedAt, "refunded": d.refunded.json(), "unused": d.unused.json(),
		}, got, "step %d", r.step)
	}
}
