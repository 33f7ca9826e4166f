package api_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// gatewayMoney is a payment as its gateway knows it.
type gatewayMoney struct {
	id              string
	payType, amount int64
	refundIDs       []string // under which its refund is reported; none if the shop still has it
}

// arrival is one order that is told of some payments, in one order of arrival.
type arrival struct {
	*life
	rand  *rand.Rand
	id    string
	money []gatewayMoney
	steps []string // so far, for a failure's message

	byOwnID         map[int64]bool // the gateways whose refunds have IDs of their own
	ended, redeemed bool           // by the buyer's refund; by the cashier
}

// VOUCHERD_TEST_SEED tries another run.
func TestSameMoneyIsHeldWhateverTheOrderOfNotifications(t *testing.T) {
	l, random := startLife(t), rand.New(rand.NewPCG(testSeed(), 0))
	voucher, statuses := l.shop.Ordinary(), map[int64]int{}
	rounds := 24
	if Stack() != "" { // the rules are the same there, and each request is slower
		rounds = 6
	}
	for range rounds {
		money, byOwnID := randomMoney(random)
		for _, interrupt := range []func(*arrival){
			nil, nil, []func(*arrival){(*arrival).buyerRefunds, (*arrival).cashierRedeems, (*arrival).ownerSends}[random.IntN(3)],
		} {
			a := &arrival{life: l, rand: random, id: l.order(voucher), money: slices.Clone(money), byOwnID: byOwnID}
			a.deliver(interrupt)
			if a.check(); a.redeemed {
				l.counter("redeem/undo", M{"code": l.code(a.id)}).OK()
				a.redeemed = false
				a.check()
			}
			statuses[l.status(a.id)]++
		}
	}

	paid := M{}
	for name, payType := range map[string]int64{"balance": byBalance, "alipay": byAlipay, "wechat": byWeChat, "counter": byCounter} {
		paid[name] = booked(int(l.rows(fmt.Sprint("tb_voucher_order WHERE pay_type = ", payType))))
	}
	day := l.statement(l.today())
	require.Equal(t, []any{paid, booked(statuses[isPaid]), booked(statuses[isRefunding] + statuses[isRefunded])},
		[]any{day.At("0.paidBy"), day.At("0.unused"), day.At("0.refunded")})
}

// randomMoney makes two to four payments, most of them alike. A gateway names its refunds
// by the payment's ID, by their own, or in both ways.
func randomMoney(random *rand.Rand) (money []gatewayMoney, byOwnID map[int64]bool) {
	namings := [][]string{{"T"}, {"T"}, {"R"}, {"T", "R"}}
	naming := map[int64][]string{byAlipay: namings[random.IntN(4)], byWeChat: namings[random.IntN(4)]}
	for i := range 2 + random.IntN(3) {
		m := gatewayMoney{id: fmt.Sprint("T", i), payType: byAlipay + random.Int64N(3)/2, amount: Price - random.Int64N(5)/4}
		if random.IntN(2) == 0 {
			for _, letter := range naming[m.payType] {
				m.refundIDs = append(m.refundIDs, fmt.Sprint(letter, i))
			}
		}
		money = append(money, m)
	}
	return money, map[int64]bool{byAlipay: slices.Contains(naming[byAlipay], "R"), byWeChat: slices.Contains(naming[byWeChat], "R")}
}

// deliver sends every notification, and some twice, in a random order. Half way or later, a person interrupts.
func (a *arrival) deliver(interrupt func(*arrival)) {
	type message struct {
		kind, id string
		gatewayMoney
	}
	var queue []message
	for _, m := range a.money {
		queue = append(queue, message{"paid", m.id, m})
		for _, id := range m.refundIDs {
			queue = append(queue, message{"refunded", id, m})
		}
	}
	queue = append(queue, queue[a.rand.IntN(len(queue))], queue[a.rand.IntN(len(queue))])
	a.rand.Shuffle(len(queue), func(i, j int) { queue[i], queue[j] = queue[j], queue[i] })
	send := func(m message) *Reply {
		a.steps = append(a.steps, fmt.Sprint(m.kind, " ", m.id, " ", m.payType, " ", m.amount))
		return a.notify(m.kind, a.id, m.id+"-"+a.id, M{"payType": m.payType, "amount": m.amount})
	}
	interruptAt := len(queue)/2 + a.rand.IntN(len(queue)/2)
	for i, m := range queue {
		switch reply := send(m); {
		case reply.Field == "amount" && m.kind == "refunded" && m.amount < Price: // until its payment comes it looks partial
		case reply.Code != "wrong_state" || !a.redeemed:
			require.True(a.t, reply.Success, "%s after %q", reply, a.steps)
		}
		if i == interruptAt && interrupt != nil {
			interrupt(a)
		}
	}
}

func (a *arrival) buyerRefunds() {
	a.steps, a.ended = append(a.steps, "refund"), a.move(a.id, "refund").Success
}

func (a *arrival) cashierRedeems() {
	if a.status(a.id) == isPaid {
		a.counter("redeem", M{"code": a.code(a.id)}).OK()
		a.steps, a.redeemed = append(a.steps, "redeem"), true
	}
}

// ownerSends sends a debt back. A refund's own ID would not say whether it is this refund or another.
func (a *arrival) ownerSends() {
	for i, m := range a.money {
		debts := Column[int64](a.t, a.SQL, "SELECT id FROM tb_payment WHERE status = 2 AND transaction_id = ?", m.id+"-"+a.id)
		if len(debts) > 0 && !a.byOwnID[m.payType] {
			a.markSent(debts[0]).OK()
			a.steps, a.money[i].refundIDs = append(a.steps, "sent "+m.id), []string{m.id}
			return
		}
	}
}

// check compares the books with what the gateways know, which has no order of arrival.
func (a *arrival) check() {
	var want, got []string
	var canPay bool
	for _, m := range a.money {
		if m.refundIDs == nil {
			want, canPay = append(want, a.name(m)), canPay || m.amount == Price
		}
	}
	payments := "FROM tb_payment WHERE order_id = " + a.id
	// A redeemed order keeps its payment, even if that went back.
	held := Column[string](a.t, a.SQL, "SELECT transaction_id "+payments+" AND status <> 3 AND refund_id = ''")
	for _, m := range a.money {
		if slices.Contains(held, m.id+"-"+a.id) {
			got = append(got, a.name(m))
		}
	}
	require.ElementsMatch(a.t, want, got, "held or owed after %q", a.steps)
	require.EqualValues(a.t, len(a.money), a.Int(a.t, "SELECT COUNT(*) "+payments), "rows after %q", a.steps)

	statuses, owed := []int64{isUnpaid, isRefunded}, len(want)
	switch {
	case a.ended:
		statuses = []int64{isRefunding, isRefunded}
	case a.redeemed:
		statuses = []int64{isRedeemed}
	case canPay:
		statuses = []int64{isPaid}
	}
	if canPay && !a.ended {
		owed--
	}
	require.Contains(a.t, statuses, a.status(a.id), "after %q", a.steps)
	require.EqualValues(a.t, owed, a.Int(a.t, "SELECT COUNT(*) "+payments+" AND status = 2"), "owed after %q", a.steps)
}

// name tells payments apart as far as their gateway's refunds do.
func (a *arrival) name(m gatewayMoney) string {
	if a.byOwnID[m.payType] {
		return fmt.Sprint(m.amount, " by ", m.payType)
	}
	return m.id
}
