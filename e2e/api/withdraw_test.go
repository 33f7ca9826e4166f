package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// recheckAfter is when an ending walks through its vouchers or orders once more.
const recheckAfter = 15 * time.Second

// withdraw has the owner withdraw a voucher, and waits for the work.
func (l *life) withdraw(voucherID int64, body any) *Reply {
	l.t.Helper()
	l.shop.Owner.Post(body, "/voucher/%d/withdraw", voucherID).OK()
	l.AwaitOutbox()
	return l.withdrawal(voucherID)
}

func (l *life) withdrawal(voucherID int64) *Reply {
	l.t.Helper()
	return l.shop.Owner.Get("/voucher/%d/withdraw", voucherID).OK()
}

func (l *life) statuses(ids ...string) (all []int64) {
	for _, id := range ids {
		all = append(all, l.status(id))
	}
	return all
}

// lastEvent picks fields out of the newest event that the buyer sees.
func (l *life) lastEvent(id string, fields ...string) (values []any) {
	events := l.view(id).At("events").([]any)
	for _, field := range fields {
		values = append(values, events[len(events)-1].(M)[field])
	}
	return values
}

func TestWithdrawalSaysWhatItTouchesAndThenEndsExactlyThat(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(10, M{"limitPerBuyer": 5})
	unit := func(n int) string { return l.buyer.BuyUnit(sale, n).OK().Text("") }
	unpaid, prepaid, online, used, other := unit(1), l.pay(unit(2)), unit(3), l.pay(unit(4)), l.order(l.shop.Ordinary())
	l.notify("paid", online, "T1").OK()
	l.counter("redeem", M{"code": l.code(used)}).OK()
	assert.Equal(t, M{"state": "open", "unpaid": booked(1), "unused": booked(2), "refunding": booked(0), "waiting": 0.0}, l.withdrawal(sale).Data)
	l.shop.Owner.Post(M{"reason": strings.Repeat("长", 201)}, "/voucher/%d/withdraw", sale).Invalid("reason")

	done := l.withdraw(sale, M{"reason": " 厨房失火 '?' "})

	assert.Equal(t, M{
		"state": "done", "unpaid": booked(0), "unused": booked(0), "refunding": booked(1), "waiting": 0.0,
		"atStart": M{"unpaid": booked(1), "unused": booked(2)}, "startTime": l.Clock.Now().Format(time.RFC3339), "reason": "厨房失火 '?'",
	}, done.Data)
	assert.Equal(t, []int64{isCancelled, isRefunded, isRefunding, isRedeemed, isUnpaid}, l.statuses(unpaid, prepaid, online, used, other))
	assert.EqualValues(t, Price, l.balance())
	assert.Equal(t, []any{online}, l.owed().Each("", "orderId"))
	assert.Equal(t, []any{"refund", true, "厨房失火 '?'", float64(accountID(l.shop.Owner))}, l.lastEvent(prepaid, "move", "withdrawn", "reason", "actorId"))

	l.Clock.Advance(time.Second)
	assert.Equal(t, done.Data, l.withdraw(sale, M{"reason": "another"}).Data)
	logged := l.shop.Owner.Get("/shop/%d/changes?subject=voucher&subjectId=%d", l.shop.ID, sale).OK()
	assert.Equal(t, []any{"withdraw", "add"}, logged.Each("", "action"))
	assert.Equal(t, []any{M{"field": "reason", "to": "厨房失火 '?'"}, M{"field": "status", "from": 1.0, "to": 3.0}}, logged.At("0.fields"))
}

func TestWithdrawnVoucherStaysOffSale(t *testing.T) {
	l := startLife(t)
	first, ordinary := l.shop.Sale(5, M{"endTime": l.Clock.Now().Add(time.Hour), "repeat": M{"every": "day", "times": 4}}), l.shop.Ordinary()
	third := int64(l.series(first, "id")[2].(float64))
	l.win(first) // so that the gate has the sale
	for _, id := range []int64{first, third, ordinary} {
		l.withdraw(id, nil)
		l.edit(id, M{"status": 1}).Refused("wrong_state")
		l.buyer.Get("/voucher/%d", id).Refused("not_found")
	}

	for _, refused := range []*Reply{l.buyer.Buy(first), l.User().Buy(first), l.buyer.Post(M{"voucherId": ordinary}, "/voucher-order")} {
		assert.Contains(t, string(refused.Refused("not_on_sale").Body), "下架")
	}
	l.shop.Owner.Post(M{"delta": 1}, "/voucher/%d/stock", first).Refused("wrong_state")
	left := l.buyer.Get("/voucher/list/%d", l.shop.ID).OK().Each("", "id")
	require.Len(t, left, 2)
	assert.Equal(t, left, l.buyer.Get("/voucher/deals").OK().Each("", "id"))

	second := int64(left[0].(float64))
	l.edit(second, M{"status": 3}).Invalid("status")
	l.shop.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d/series", first).Refused("wrong_state")
	assert.Equal(t, left, l.shop.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d/series", second).OK().Each("", "id"))
	assert.Equal(t, []any{3.0, 2.0, 3.0, 2.0}, l.series(first, "status"))
}

func TestPurchasesThatRaceAWithdrawalLeaveNoOpenOrder(t *testing.T) {
	l := startLife(t)
	sale, ordinary, buyers := l.shop.Sale(100), l.shop.Ordinary(), l.Users(20)
	l.win(sale)
	vouchers := []int64{sale, ordinary}
	Together(2*len(buyers)+2, func(i int) *Reply {
		switch {
		case i/2 == len(buyers):
			return l.shop.Owner.Post(nil, "/voucher/%d/withdraw", vouchers[i%2])
		case i%2 == 0:
			return buyers[i/2].Buy(sale)
		}
		return buyers[i/2].Post(M{"voucherId": ordinary}, "/voucher-order")
	})
	l.AwaitOutbox()
	// This stands for a purchase that read the voucher before the withdrawal, and committed after its walk.
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: ordinary, Count: 1, PerTime: 1, Start: l.Clock.Now().Add(-time.Second)})
	assert.Equal(t, "working", l.withdrawal(ordinary).Text("state"))

	l.Clock.Advance(recheckAfter)
	l.AwaitOutbox()

	assert.Zero(t, l.rows("tb_voucher_order WHERE status <> 4"))
	assert.Zero(t, l.rows("tb_outbox"))
	assert.EqualValues(t, 100, l.Stock(sale))
}

func TestWithdrawalWalksPastAStretchThatHasNothingToEnd(t *testing.T) {
	const expired, open = 2000, 260 // a whole stretch, and more than a transaction takes
	l := startLife(t)
	voucher, now := l.shop.Ordinary(), l.Clock.Now()
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: voucher, Count: expired, PerTime: expired, Start: now.Add(-time.Minute), Due: now})
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: voucher, Count: open, PerTime: open, Start: now})
	l.after(0)

	assert.Equal(t, "done", l.withdraw(voucher, nil).Text("state"))
	assert.EqualValues(t, open, l.rows("tb_order_event WHERE withdrawn = 1"))
}

func TestOrderOfAWithdrawnVoucherDoesNotComeAliveAgain(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	prepaid, cash, sentBack, late := l.pay(l.order(voucher)), l.order(voucher), l.order(voucher), l.order(voucher)
	l.counter("redeem", M{"code": l.code(prepaid)}).OK()
	l.counter("redeem", M{"orderId": cash, "collected": true}).OK()
	l.tell(sentBack, "paid T1, refunded T1")
	l.withdraw(voucher, M{"reason": "Closed for repairs"})

	assert.Equal(t, isRefunded, l.counter("redeem/undo", M{"orderId": prepaid}).OK().Int("status"))
	assert.EqualValues(t, Price, l.balance())
	assert.Equal(t, []any{true, "Closed for repairs"}, l.lastEvent(prepaid, "withdrawn", "reason"))
	undone := l.counter("redeem/undo", M{"orderId": cash}).OK()
	assert.Equal(t, []int64{isCancelled, Price}, []int64{undone.Int("status"), undone.Int("handBack")})
	l.tell(sentBack, "paid T2")
	l.tell(late, "paid T1")
	assert.Equal(t, []int64{isRefunded, isCancelled}, l.statuses(sentBack, late))
	assert.Equal(t, []string{"T1 sent, T2 owed", "T1 owed"}, []string{l.payments(sentBack), l.payments(late)})
}

func TestWithdrawalEndsLinesAndDrawsWithNoWinner(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	other := l.User()
	list, undrawn, drawn := l.lineUp(nil, l.buyer), l.shop.Draw(1), l.shop.Draw(0, M{"endTime": l.Clock.Now().Add(time.Second)})
	l.buyer.Join(undrawn).OK()
	l.buyer.Join(drawn).OK()
	l.Clock.Advance(time.Second)
	l.moveLines()

	for _, sale := range []int64{list, undrawn, drawn} {
		assert.EqualValues(t, 1, l.withdrawal(sale).Int("waiting"))
		l.withdraw(sale, nil)
		l.moveLines()
		assert.Equal(t, []string{"lost"}, stands(sale, l.buyer))
		assert.Zero(t, l.withdrawal(sale).Int("waiting"))
		other.Join(sale).Refused("not_on_sale")
	}

	assert.Zero(t, l.buyer.Get("/voucher-order/of/me").OK().Len(""), "the waiting list got the unit that went back")
	l.AwaitMetric(`voucherd_messages_total{kind="closed",result="sent"}`, 1)
	assert.Len(t, inbox.take(), 1)
}

func TestWithdrawalDropsQueuedMessagesAndReminders(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	inbox.status.Store(http.StatusBadGateway)
	won, soon, later := l.lineUp(M{"payValue": 0}, l.buyer), l.comingSale(4*time.Minute), l.comingSale(6*time.Minute)
	remind(l.buyer, soon).OK()
	remind(l.buyer, later).OK()
	l.addUnits(won, 1)
	l.awaitFailed(2, 1)
	l.counter("redeem", M{"orderId": wonBy(l.buyer, won)}).OK() // so that the withdrawal leaves the order live
	for _, sale := range []int64{won, soon, later} {
		l.withdraw(sale, nil)
	}
	inbox.take()

	l.Clock.Advance(2 * time.Minute)

	l.awaitEnded("won", "late", 1)
	l.awaitEnded("reminder", "late", 1)
	assert.Empty(t, inbox.take())
	remind(l.User(), later).Refused("not_on_sale")
}
