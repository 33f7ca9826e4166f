package api_test

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func (l *life) notifyWith(header http.Header, body []byte) *Reply {
	gateway := l.Anonymous()
	for name := range header {
		gateway = gateway.With(name, header.Get(name))
	}
	return gateway.Post(body, "/payment/notify")
}

func TestNotificationWithoutAFreshSignatureChangesNothing(t *testing.T) {
	l := startLife(t)
	id := l.order(l.shop.Ordinary())
	body, err := json.Marshal(M{"type": "paid", "orderId": id, "transactionId": "T1", "amount": Price, "payType": byWeChat})
	require.NoError(t, err)
	send := func(header http.Header) *Reply { return l.notifyWith(header, body) }
	now := time.Now()
	redated := Sign(body, now.Add(-time.Hour))
	redated.Set("Webhook-Timestamp", strconv.FormatInt(now.Unix(), 10))

	for name, header := range map[string]http.Header{
		"unsigned": nil, "of another body": Sign([]byte("{}"), now), "redated": redated,
		"stale": Sign(body, now.Add(-6*time.Minute)), "from the future": Sign(body, now.Add(6*time.Minute)),
	} {
		assert.Equal(t, http.StatusUnauthorized, send(header).Status, name)
	}
	assert.Equal(t, []int64{isUnpaid, 0}, []int64{l.status(id), l.rows("tb_payment")})

	send(Sign(body, now.Add(-4*time.Minute))).OK()
	assert.Equal(t, []int64{isPaid, byWeChat}, []int64{l.status(id), l.view(id).Int("payType")})
}

func TestNotificationsAreRefusedWithoutASecret(t *testing.T) {
	s := Start(t, func(c *config.Config) { c.Payment.Secret = "" })

	assert.Contains(t, s.Notify(M{"type": "paid"}).Refused("unauthorized").ErrorMsg, "payment.secret")
}

func TestNotificationThatCannotBeBookedIsRefusedAndLogged(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	id, other := l.order(voucher), l.order(voucher)
	for field, values := range map[string][]any{
		"type": {nil, "chargeback"}, "orderId": {nil, "abc"}, "transactionId": {" ", strings.Repeat("T", 129)},
		"amount": {nil, -1, 79.9}, "payType": {nil, byBalance, byCounter},
	} {
		for _, value := range values {
			l.notify("paid", id, "T1", M{field: value}).Invalid(field)
		}
	}
	l.notify("paid", "12345", "T-unknown").Refused("not_found")
	l.notify("paid", id, "T1").OK()
	l.notify("paid", other, "T1").Invalid("transactionId")
	l.notify("paid", id, "T1", M{"amount": 1}).Invalid("transactionId")
	l.notify("refunded", id, "T1", M{"amount": 1}).Invalid("amount")
	l.notify("refunded", id, "R-partial", M{"amount": 1}).Invalid("amount")
	l.counter("redeem", M{"code": l.code(id)}).OK()
	l.notify("refunded", id, "R-redeemed").Refused("wrong_state")

	assert.Equal(t, []int64{isRedeemed, isUnpaid, 2}, []int64{l.status(id), l.status(other), l.rows("tb_payment")})
	assert.Equal(t, []any{"T1", "R-partial"}, l.view(id).Each("payments", "transactionId"), "R-partial may be for a payment that is still to come")
	for _, transaction := range []string{"T-unknown", "R-partial", "R-redeemed"} {
		assert.Contains(t, l.Log.String(), "transaction="+transaction)
	}
}

func TestUnreadableNotificationIsLoggedIfItIsSigned(t *testing.T) {
	l := startLife(t)
	const start = `{"type": "paid", "orderId": "7", "transactionId": "T1", "payType": 2, `
	logged := func(header http.Header, body string) string {
		before := len(l.Log.String())
		require.False(t, l.notifyWith(header, []byte(body)).Success, body)
		return l.Log.String()[before:]
	}
	for body, want := range map[string]string{
		start + `"amount": 79.9}`:                   `whole number of fen" type=paid order=7 payType=2 transaction=T1 amount=79.9` + "\n",
		`{"amount": [1], "transactionId": "T1"}`:    `transaction=T1 amount=[1]`,
		start + `"amount": 8000`:                    `order=7 payType=2 transaction=T1 amount=8000 body="{\"type\"`,
		start + `"amount": 1, "amount": 2}`:         `\"amount\": 2}"`,
		start + `"total_fee": 8000}`:                `total_fee\": 8000`,
		"out_trade_no=7&total=80.00\nlevel=ERROR x": `body="out_trade_no=7&total=80.00\nlevel=ERROR x"`,
		`[` + start + `"amount": 8000}]`:            `body="[{`,
	} {
		line := logged(Sign([]byte(body), time.Now()), body)
		assert.Equal(t, 1, strings.Count(line, "a gateway's notification was refused"), line)
		assert.Contains(t, line, want)
		assert.NotContains(t, logged(Sign([]byte("{}"), time.Now().Add(-time.Hour)), body), "notification", "anyone can send this")
	}
	late := start + `"amount": 8000}`
	assert.Regexp(t, "more than 5 minutes.* transaction=T1", logged(Sign([]byte(late), time.Now().Add(-time.Hour)), late))
}

func TestUndoingARedemptionFinishesARefundThatCameTooLate(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(1)
	id := l.win(sale)
	code := M{"code": l.code(id)}
	l.notify("paid", id, "T1").OK()
	l.counter("redeem", code).OK()
	l.notify("refunded", id, "R1").Refused("wrong_state")
	require.Equal(t, isRedeemed, l.status(id))

	assert.Equal(t, isRefunded, l.counter("redeem/undo", code).OK().Int("status"))

	l.notify("refunded", id, "R1").OK()
	assert.Equal(t, []int64{isRefunded, 1, 1}, []int64{l.status(id), l.Stock(sale), l.rows("tb_payment")})
	assert.Zero(t, l.owed().Len(""))
}

func TestRepeatedNotificationHasOneEffect(t *testing.T) {
	l := startLife(t)
	id := l.order(l.shop.Ordinary())

	events := map[string]int64{"paid": 1, "refunded": 3}
	for _, kind := range []string{"paid", "refunded"} {
		assert.Equal(t, map[string]int{"ok": 6}, Tally(Together(6, func(int) *Reply { return l.notify(kind, id, "T1") })))
		l.notify(kind, id, "T1").OK()
		assert.Equal(t, []int64{1, events[kind]}, []int64{l.rows("tb_payment"), l.rows("tb_order_event")}, kind)
	}
}

func TestPaymentThatCannotPayItsOrderIsOwedBack(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(1, M{"payWithin": 60})
	cancelled := l.win(sale)
	l.move(cancelled, "cancel").OK()
	l.notify("paid", cancelled, "cancelled").OK()
	expired := l.win(sale)
	l.Clock.Advance(time.Minute)
	l.notify("paid", expired, "expired").OK() // swept or not
	l.after(0)
	require.EqualValues(t, 1, l.Stock(sale), "a late payment does not take the unit back")
	id := l.win(sale)
	l.notify("paid", id, "short", M{"amount": Price - 1}).OK()
	require.Equal(t, isUnpaid, l.status(id))
	l.notify("paid", id, "right").OK()
	l.notify("paid", id, "right", M{"payType": byWeChat}).OK()

	owed := l.owed()
	assert.Equal(t, []any{"cancelled", "expired", "short", "right"}, owed.Each("", "transactionId"))
	assert.Equal(t, []any{"late", "late", "wrong_amount", "second"}, owed.Each("", "reason"))
	assert.Equal(t, []any{8000.0, 8000.0, 7999.0, 8000.0}, owed.Each("", "amount"))
	assert.Equal(t, booked(1), l.statement(l.today()).At("0.paid"))

	other := l.NewShop()
	assert.Zero(t, other.Owner.Get("/shop/%d/refunds-owed", other.ID).OK().Len(""))
	other.Owner.Post(nil, "/shop/%d/refunds-owed/%d/sent", other.ID, owed.Int("0.id")).Refused("not_found")
	l.markSent(l.Int(t, "SELECT id FROM tb_payment WHERE applied = 1")).Refused("wrong_state")
	l.markSent(owed.Int("3.id")).OK()
	l.markSent(owed.Int("3.id")).OK()
	l.notify("refunded", id, "short", M{"amount": Price - 1}).OK()
	assert.Equal(t, []any{"cancelled", "expired"}, l.owed().Each("", "transactionId"))
	assert.Equal(t, []int64{isCancelled, isCancelled, isPaid}, []int64{l.status(cancelled), l.status(expired), l.status(id)})
}

// A step is a notification (its type and transaction), the buyer's refund, or the owner's word on the oldest debt.
func TestRefundsAddUpInEveryOrderOfArrival(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	for steps, want := range map[string]struct{ status, payments, owed int64 }{
		"paid T1, refund":                                         {isRefunding, 1, 1},
		"paid T1, refund, refunded T1":                            {isRefunded, 1, 0},
		"paid T1, refund, refunded R1":                            {isRefunded, 1, 0},
		"paid T1, refund, sent, refunded T1":                      {isRefunded, 1, 0},
		"paid T1, refund, sent, refunded R1":                      {isRefunded, 1, 0},
		"paid T1, refunded T1":                                    {isRefunded, 1, 0},
		"paid T1, refunded R1":                                    {isRefunded, 1, 0},
		"refunded T1, paid T1":                                    {isUnpaid, 1, 0},
		"refunded R1, paid T1":                                    {isUnpaid, 1, 0},
		"refunded T1, paid T1, paid T2":                           {isPaid, 2, 0},
		"refunded R1, paid T1, paid T2":                           {isPaid, 2, 0},
		"paid T1, paid T2, refunded T2":                           {isPaid, 2, 0},
		"paid T1, paid T2, refunded R2":                           {isPaid, 2, 0},
		"paid T1, paid T2, paid T3, sent, refunded R2":            {isPaid, 3, 1},
		"paid T1, paid T2, refunded R2, refunded T2, refunded R2": {isPaid, 2, 0},
	} {
		id := l.order(voucher)
		owed := "FROM tb_payment WHERE status = 2 AND order_id = " + id
		for round := range 2 { // the second time, every notification is a repeat
			for step := range strings.SplitSeq(steps, ", ") {
				switch kind, transaction, notified := strings.Cut(step, " "); {
				case notified:
					l.notify(kind, id, transaction+id).OK()
				case round == 0 && step == "sent":
					l.markSent(l.Int(t, "SELECT MIN(id) "+owed)).OK()
				case round == 0:
					l.move(id, step).OK()
				}
			}
			assert.Equal(t, []int64{want.status, want.payments, want.owed},
				[]int64{l.status(id), l.rows("tb_payment WHERE order_id = " + id), l.Int(t, "SELECT COUNT(*) "+owed)}, steps)
		}
	}
}
