package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// tell sends notifications such as "paid T1, refunded T1".
func (l *life) tell(id, steps string) {
	l.t.Helper()
	for step := range strings.SplitSeq(steps, ", ") {
		kind, transaction, _ := strings.Cut(step, " ")
		l.notify(kind, id, transaction+"-"+id).OK()
	}
}

// payments describes an order's payments, as "T1 sent, T2 kept".
func (l *life) payments(id string) string {
	l.t.Helper()
	rows := Column[string](l.t, l.SQL, "SELECT CONCAT(transaction_id, CASE status WHEN 1 THEN ' kept' WHEN 2 THEN ' owed' ELSE ' sent' END) "+
		"FROM tb_payment WHERE order_id = "+id+" ORDER BY transaction_id")
	return strings.ReplaceAll(strings.Join(rows, ", "), "-"+id, "")
}

func TestSecondPaymentPaysTheOrderWhenTheFirstGoesBack(t *testing.T) {
	l := startLife(t)
	for _, steps := range []string{
		"paid T1, paid T2, refunded T1", "paid T2, paid T1, refunded T1", "paid T1, refunded T1, paid T2",
		"paid T2, refunded T1, paid T1", "refunded T1, paid T1, paid T2", "refunded T1, paid T2, paid T1",
	} {
		sale := l.shop.Sale(1)
		id := l.win(sale)
		code := l.code(id)

		l.tell(id, steps+", "+steps)

		assert.Equal(t, []any{isPaid, "T1 sent, T2 kept", int64(0)}, []any{l.status(id), l.payments(id), l.Stock(sale)}, steps)
		assert.Equal(t, id, l.buyer.Buy(sale).Refused("already_ordered").Data, steps)
		l.counter("redeem", M{"code": code}).OK()
	}
	assert.Zero(t, l.owed().Len(""))
}

func TestReplacedPaymentMovesToItsGatewayWithoutChangingAClosedDay(t *testing.T) {
	l := startLife(t)
	id, first := l.order(l.shop.Ordinary()), l.today()
	l.notify("paid", id, "T1").OK()
	l.notify("paid", id, "T2", M{"payType": byWeChat}).OK()
	l.counter("redeem", M{"code": l.code(id)}).OK()
	l.after(24 * time.Hour)
	before, closed := l.view(id), l.statement(first).At("0")

	l.notify("refunded", id, "T1").OK()

	after, day := l.view(id), l.statement(l.today())
	assert.Equal(t, []int64{isRedeemed, byWeChat}, []int64{after.Int("status"), after.Int("payType")})
	assert.Equal(t, []any{"place", "pay", "redeem", "replace_payment", "pay"}, after.Each("events", "move"))
	for _, field := range []string{"payTime", "useTime", "updateTime"} {
		assert.Equal(t, before.Text(field), after.Text(field), field)
	}
	assert.Equal(t, closed, l.statement(first).At("0"))
	assert.Zero(t, l.shop.Cashier.Get("/shop/%d/redemptions", l.shop.ID).OK().Len(""), "the new payment is no redemption")
	for field, n := range map[string]int{"paid": 0, "redeemed": 0, "refunded": 0, "unused": 0, "paidBy.alipay": -1, "paidBy.wechat": 1} {
		assert.Equal(t, booked(n), day.At("0."+field), field)
	}
}

func TestRefundedOrderStaysRefundedUnlessItCanLiveAgain(t *testing.T) {
	l := startLife(t)
	for name, refund := range map[string]func(sale int64, id string){
		"its buyer asked":        func(_ int64, id string) { l.move(id, "refund").OK(); l.tell(id, "refunded T1") },
		"its buyer bought again": func(sale int64, id string) { l.tell(id, "refunded T1"); l.win(sale) },
		"it is too late to pay":  func(_ int64, id string) { l.tell(id, "refunded T1"); l.Clock.Advance(time.Minute) },
		"its unit is sold": func(sale int64, id string) {
			l.tell(id, "refunded T1")
			l.User().Buy(sale).OK()
			l.User().Buy(sale).OK()
		},
	} {
		sale := l.shop.Sale(2, M{"payWithin": 60})
		id := l.win(sale)
		l.tell(id, "paid T1")
		refund(sale, id)

		l.tell(id, "paid T2")

		assert.Equal(t, []any{isRefunded, "T1 sent, T2 owed"}, []any{l.status(id), l.payments(id)}, name)
	}
}

func TestGateKnowsTheBuyerOfAnOrderThatIsPaidAgain(t *testing.T) {
	l := startLife(t)
	sale, second, third := l.shop.Sale(2), l.User(), l.User()
	l.Clock.Set(time.Now()) // the gate's cursor keeps behind the clock, and IDs carry Redis's time
	id := l.win(sale)
	later := second.Buy(sale).OK().Text("")
	third.Buy(sale).Refused("sold_out") // the gate reads the buyers so far
	l.tell(id, "paid T1, refunded T1, paid T2")

	third.Buy(sale).Refused("sold_out")

	assert.Equal(t, []any{id, later}, []any{l.buyer.Buy(sale).Refused("already_ordered").Data, second.Buy(sale).Refused("already_ordered").Data})
}

func TestPartialRefundBeforeItsPaymentDoesNotBlockIt(t *testing.T) {
	l := startLife(t)
	id := l.order(l.shop.Ordinary())
	l.notify("refunded", id, "T1", M{"amount": 100}).OK()

	l.notify("paid", id, "T1").OK()

	assert.Equal(t, []any{isPaid, "T1 kept"}, []any{l.status(id), l.payments(id)})
	assert.Regexp(t, "was partial.* transaction=T1 amount=100", l.Log.String())
}

func TestRefundUnderTwoNamesCountsOnceAndIsLogged(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	for _, steps := range []string{"refunded T2, refunded R2", "refunded R2, refunded T2"} {
		id := l.order(voucher)

		l.tell(id, "paid T1, paid T2, "+steps)

		assert.Equal(t, "T1 kept, T2 sent", l.payments(id), steps)
		assert.Regexp(t, "taken as one.* order="+id, l.Log.String(), steps)
	}
}

// A row is a transaction, its status, its reason and its refund's ID, as an earlier release stored them.
func TestPaymentsThatAReleaseStoredGoOn(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	for _, c := range []struct {
		before, row, after, want string
		status                   int64
	}{
		{"", "T1 3 early T1", "paid T2, paid T1", "T1 sent, T2 kept", isPaid},
		{"", "R1 3 early R1", "paid T1, refunded R1", "T1 sent", isUnpaid},
		{"", "T2 3 refund T1", "refunded T1, paid T2, paid T1", "T1 sent, T2 kept", isPaid},
		{"paid T1", "T2 3 refund T1", "paid T2, refunded T1", "T1 sent, T2 kept", isPaid},
		{"paid T1", "T2 3 refund T1", "refunded T2", "T1 sent, T2 sent", isRefunded},
		{"paid T1, refunded T1", "R1 3 early R1", "paid T2", "T1 sent, T2 kept", isPaid},
		{"paid T1, refunded T1", "T2 2 second ", "paid T2, refunded T1", "T1 sent, T2 owed", isRefunded},
	} {
		id := l.order(voucher)
		if c.before != "" {
			l.tell(id, c.before)
		}
		cells := strings.Split(c.row, " ")
		if cells[3] != "" {
			cells[3] += "-" + id
		}
		l.Exec(t, fmt.Sprintf("INSERT INTO tb_payment (shop_id, order_id, pay_type, amount, applied, transaction_id, status, reason, refund_id, create_time) "+
			"VALUES (%d, %s, 2, %d, 0, ?, %s, ?, ?, ?)", l.shop.ID, id, Price, cells[1]), cells[0]+"-"+id, cells[2], cells[3], l.Clock.Now().UTC())

		l.tell(id, c.after)

		require.Equal(t, []any{c.status, c.want}, []any{l.status(id), l.payments(id)}, "%+v", c)
	}
}

func TestRefundThatLooksPartialCountsOnceItsPaymentComes(t *testing.T) {
	l := startLife(t)
	id, less := l.order(l.shop.Ordinary()), M{"amount": Price - 1}
	l.notify("paid", id, "T1").OK()
	for range 2 {
		l.notify("refunded", id, "T2", less).Invalid("amount")
	}

	l.notify("paid", id, "T2", less).OK()

	assert.Equal(t, []any{isPaid, "T1 kept, T2 sent"}, []any{l.status(id), l.payments(id)})
}

func TestPartialRefundCanBeReportedAgainAsWhole(t *testing.T) {
	l := startLife(t)
	id := l.order(l.shop.Ordinary())
	l.notify("paid", id, "T1").OK()
	l.notify("refunded", id, "R1", M{"amount": 100}).Invalid("amount")

	l.notify("refunded", id, "R1").OK()

	assert.Equal(t, []any{isRefunded, "T1 sent"}, []any{l.status(id), l.payments(id)})
}

func TestPartialRefundDoesNotClearADebtOfItsAmount(t *testing.T) {
	l := startLife(t)
	id, part := l.order(l.shop.Ordinary()), M{"amount": 100}
	l.notify("paid", id, "T1", part).OK()
	l.notify("refunded", id, "T2", part).OK()

	l.notify("paid", id, "T2").OK()

	assert.Equal(t, []any{isPaid, "T1 owed, T2 kept"}, []any{l.status(id), l.payments(id)})
}
