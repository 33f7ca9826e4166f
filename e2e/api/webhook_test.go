package api_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/e2e/standin/webhook"
)

// hooked is a life whose site has a webhook.
type hooked struct {
	*life
	receiver *webhook.Receiver
}

func startHooked(t *testing.T) hooked {
	t.Helper()
	receiver := webhook.Start(t)
	return hooked{startLife(t, receiver.Tweak, func(c *config.Config) { c.Log.Level = slog.LevelDebug }), receiver}
}

// posts returns what arrives until the outbox has nothing due.
func (h hooked) posts() []webhook.Post {
	h.t.Helper()
	h.AwaitOutbox()
	return h.receiver.Take()
}

// assertTold takes each order's messages as "paid 2", a type and a status. They may arrive in any order.
func (h hooked) assertTold(want map[string][]string) {
	h.t.Helper()
	told := map[string][]string{}
	for _, post := range h.posts() {
		id := post.Data["id"].(string)
		told[id] = append(told[id], fmt.Sprint(strings.TrimPrefix(post.Type, "order."), " ", post.Data["status"]))
		assert.NoError(h.t, Contract().Components.Schemas["Order"].Value.VisitJSON(post.Data))
	}
	for id, messages := range want {
		assert.ElementsMatch(h.t, messages, told[id], id)
		delete(told, id)
	}
	assert.Empty(h.t, told)
	assert.Zero(h.t, h.rows("tb_outbox WHERE kind = 'webhook'"))
}

func (h hooked) assertNothingLeaked(more *Reply) {
	h.t.Helper()
	seen := h.Log.String() + string(more.Body) + strings.Join(h.everyRow(), "\n")
	assert.NotContains(h.t, seen, webhook.Private)
	assert.NotContains(h.t, seen, strings.TrimPrefix(h.Config.Webhook.Secret, "whsec_"))
}

func TestWebhookHasTheOrderAsItsMoveLeftIt(t *testing.T) {
	h := startHooked(t)
	voucher := h.shop.Ordinary(M{"title": `<b>"券"</b>`, "rules": "first rules", "payWithin": 60})
	id, late := h.order(voucher), h.order(voucher)
	h.shop.Owner.Do(http.MethodPatch, M{"rules": "second rules"}, "/voucher/%d", voucher).OK()
	h.shop.TopUp(h.buyer, Price)
	want := M{"order.paid": h.move(id, "pay").OK().Data}
	h.Clock.Advance(time.Second)
	want["order.refunded"] = h.move(id, "refund").OK().Data
	h.after(time.Minute)
	expired := h.view(late).Data.(M)
	for _, ofView := range []string{"events", "payments", "shopName"} {
		delete(expired, ofView)
	}
	require.Equal(t, "first rules", expired["rules"])
	want["order.cancelled"] = expired

	got := M{}
	for _, post := range h.posts() {
		got[post.Type] = post.Data
		assert.Equal(t, post.Data["updateTime"], post.Timestamp)
	}
	assert.Equal(t, want, got)
}

func TestEveryWayThatAnOrderMovesIsTold(t *testing.T) {
	h := startHooked(t)
	voucher, want := h.shop.Ordinary(M{"useBy": h.Clock.Now().Add(time.Hour)}), map[string][]string{}
	order := func(voucher int64, messages ...string) string {
		id := h.order(voucher)
		want[id] = messages
		return id
	}
	h.move(order(voucher, "cancelled 4"), "cancel").OK()

	code := M{"code": h.code(h.pay(order(voucher, "paid 2", "redeemed 3", "undone 2", "refunded 6")))} // the sweep refunds it
	till := h.shop.Cashier.With("Idempotency-Key", "twice")
	till.Post(code, "/shop/%d/redeem", h.shop.ID).OK()
	till.Post(code, "/shop/%d/redeem", h.shop.ID).OK()
	h.counter("redeem", code).Refused("wrong_state")
	h.counter("redeem/undo", code).OK()

	inCash := M{"orderId": order(voucher, "redeemed 3", "undone 1", "cancelled 4"), "collected": true} // the sweep cancels it
	h.counter("redeem", inCash).OK()
	h.counter("redeem/undo", inCash).OK()

	overruled := h.pay(order(voucher, "paid 2", "redeemed 3", "undone 2", "refunded 6"))
	h.counter("redeem", M{"code": h.code(overruled)}).OK()
	h.shop.Owner.Post(M{"orderId": overruled, "reason": "cold food", "refund": true}, "/shop/%d/redeem/undo", h.shop.ID).OK()

	free := h.shop.Ordinary(M{"payValue": 0})
	h.counter("redeem", M{"orderId": order(free, "redeemed 3")}).OK()
	h.move(order(free, "cancelled 4"), "cancel").OK()

	h.after(time.Hour)
	h.assertTold(want)
}

func TestWithdrawalTellsOfEachOrder(t *testing.T) {
	h := startHooked(t)
	voucher := h.shop.Ordinary()
	unpaid, paid := h.order(voucher), h.pay(h.order(voucher))
	h.shop.Owner.Post(nil, "/voucher/%d/withdraw", voucher).OK()
	h.assertTold(map[string][]string{unpaid: {"cancelled 4"}, paid: {"paid 2", "refunded 6"}})
}

func TestGatewayMoneyIsToldOnlyWhenItChangesWhatTheOrderIsWorth(t *testing.T) {
	h := startHooked(t)
	voucher := h.shop.Ordinary()
	owed, sent, replaced, revived := h.order(voucher), h.order(voucher), h.order(voucher), h.order(voucher)
	h.tell(sent, "paid A1, paid A1")
	h.move(sent, "refund").OK()
	h.markSent(h.owed().Int("0.id")).OK()
	h.tell(owed, "paid B1")
	h.move(owed, "refund").OK()
	h.tell(replaced, "paid C1")
	h.notify("paid", replaced, "C2", M{"payType": byWeChat}).OK()
	h.tell(replaced, "refunded C1")
	require.Equal(t, byWeChat, h.view(replaced).Int("payType"))
	h.tell(revived, "paid D1, refunded D1, paid D2")

	h.assertTold(map[string][]string{
		owed: {"paid 2"}, sent: {"paid 2", "refunded 6"}, replaced: {"paid 2"}, revived: {"paid 2", "refunded 6", "paid 2"},
	})
}

func TestPurchaseSendsNoWebhookEvenIfItIsFree(t *testing.T) {
	h := startHooked(t)
	h.win(h.shop.Sale(1))
	require.Equal(t, isPaid, h.status(h.win(h.shop.Sale(1, M{"payValue": 0}))))
	h.assertTold(nil)
}

func TestMovesLeaveNoWorkWithoutAWebhook(t *testing.T) {
	l := startLife(t)
	l.move(l.pay(l.order(l.shop.Ordinary())), "refund").OK()
	assert.Zero(t, l.rows("tb_outbox"))
}

func TestEveryTryOfAWebhookIsTheSameMessage(t *testing.T) {
	h := startHooked(t)
	h.receiver.AnswerWith(http.StatusTemporaryRedirect, map[string]string{"Location": "/" + webhook.Private + "/moved"})
	voucher := h.shop.Ordinary()
	h.move(h.order(voucher), "cancel").OK()
	first := h.posts()
	require.Len(t, first, 1)
	assert.Contains(t, h.Log.String(), "answered 307, and redirects are not followed")

	h.receiver.AnswerWith(http.StatusTooManyRequests, map[string]string{"Retry-After": "120"})
	h.Config.Zone = time.UTC // in which a body that was made afresh would differ
	h.SkipAudit = true       // which goes by the zone
	h.Restart()
	h.Clock.Advance(time.Second)
	assert.Equal(t, first, h.posts())
	h.Clock.Advance(119 * time.Second)
	assert.Empty(t, h.posts())

	h.receiver.AnswerWith(http.StatusGone, nil)
	h.Clock.Advance(time.Second)
	assert.Equal(t, first, h.posts())
	failed := h.Admin().Get("/site/outbox").OK()
	assert.Equal(t, []any{"webhook", first[0].ID, "the receiver answered 410"}, []any{failed.At("0.kind"), failed.At("0.subject"), failed.At("0.failure")})
	h.assertNothingLeaked(failed)

	h.receiver.AnswerWith(http.StatusAccepted, nil)
	h.Admin().Post(M{"shopId": h.shop.ID, "kind": "webhook", "subject": first[0].ID}, "/site/outbox/retry").OK()
	assert.Equal(t, first, h.posts())
	assert.Zero(t, h.rows("tb_outbox"))
}

func TestDeadReceiverIsReportedWithoutItsAddress(t *testing.T) {
	h := startHooked(t)
	h.receiver.Drop()
	h.move(h.order(h.shop.Ordinary()), "cancel").OK()
	h.AwaitOutbox()
	h.Exec(t, "UPDATE tb_outbox SET failures = 12 WHERE shop_id = ?", h.shop.ID)
	h.Clock.Advance(72 * time.Hour)
	h.AwaitOutbox()

	failed := h.Admin().Get("/site/outbox").OK()
	assert.Contains(t, failed.Text("0.failure"), "the receiver did not answer")
	h.assertNothingLeaked(failed)
}
