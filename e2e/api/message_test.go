package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	smsstandin "github.com/voucherd/voucherd/e2e/standin/sms"
)

// receiver is an operator's program at sms.notice_url.
type receiver struct {
	url    string
	status atomic.Int64

	mu    sync.Mutex
	posts []map[string]string
}

func startReceiver(t *testing.T) *receiver {
	r := &receiver{}
	r.status.Store(http.StatusOK)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var post map[string]string
		assert.NoError(t, json.NewDecoder(request.Body).Decode(&post))
		r.mu.Lock()
		defer r.mu.Unlock()
		r.posts = append(r.posts, post)
		w.WriteHeader(int(r.status.Load()))
	}))
	t.Cleanup(site.Close)
	r.url = site.URL + "/hunter2"
	return r
}

func (r *receiver) tweak(c *config.Config) { c.SMS.NoticeURL = r.url }

// take returns what was posted since it was last called.
func (r *receiver) take() (posts []map[string]string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	posts, r.posts = r.posts, nil
	return posts
}

// startMessages ends the test with a search of the log for the buyer's phone and the receiver's address.
func startMessages(t *testing.T, tweaks ...func(*config.Config)) *life {
	l := startLife(t, append(tweaks, func(c *config.Config) { c.PublicURL = "https://deals.example" })...)
	t.Cleanup(func() {
		assert.NotContains(t, l.Log.String(), l.buyer.Phone)
		assert.NotContains(t, l.Log.String(), "hunter2")
	})
	return l
}

func startWithTemplates(t *testing.T, provider *smsstandin.Server) *life {
	api := httptest.NewServer(provider)
	t.Cleanup(api.Close)
	return startMessages(t, func(c *config.Config) { c.SMS = provider.Settings(api.URL) })
}

// awaitEnded waits until n messages of the kind have ended with the result, and the outbox is empty.
func (l *life) awaitEnded(kind, result string, n float64) {
	l.t.Helper()
	l.AwaitMetric(fmt.Sprintf(`voucherd_messages_total{kind=%q,result=%q}`, kind, result), n)
	l.awaitMessages("1 = 1", 0)
}

// awaitFailed waits until n messages rest after so many failures.
func (l *life) awaitFailed(n int64, failures int) {
	l.t.Helper()
	l.awaitMessages(fmt.Sprintf("lease = 0 AND failures = %d", failures), n)
}

func (l *life) awaitMessages(where string, n int64) {
	l.t.Helper()
	for deadline := time.Now().Add(5 * time.Second); l.rows("tb_outbox WHERE "+where) != n; time.Sleep(10 * time.Millisecond) {
		require.True(l.t, time.Now().Before(deadline), "the outbox never had %d rows with %s", n, where)
	}
}

// lineUp publishes a sale that gives 15 minutes to pay, sells it out, and has the buyers wait for it.
func (l *life) lineUp(changes M, buyers ...*Client) int64 {
	l.t.Helper()
	sale := l.shop.Waitlist(1, changes)
	l.shop.Owner.Buy(sale).OK()
	for _, buyer := range buyers {
		buyer.Join(sale).OK()
	}
	return sale
}

func TestALineTellsItsWinnersAndThoseWhoseTurnNeverCame(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	loser := l.User()
	paid := l.lineUp(M{"title": "Tea %s\r\n<b>", "endTime": l.Clock.Now().Add(time.Minute)}, l.buyer, loser)
	l.addUnits(paid, 1)
	l.moveLines()
	l.awaitEnded("won", "sent", 1)
	order := wonBy(l.buyer, paid)
	assert.Equal(t, []map[string]string{{
		"id": fmt.Sprintf("won:%d:%d:%s", paid, accountID(l.buyer), order), "phone": l.buyer.Phone, "kind": "won",
		"text": "“Tea %s <b>”已为您保留，请在 " + l.today() + " 12:15 前付款。\n" +
			`"Tea %s <b>" is held for you. Pay by ` + l.today() + " 12:15 (UTC+08:00).\nhttps://deals.example/app/#/orders/" + order,
	}}, inbox.take())

	l.addUnits(l.lineUp(M{"payValue": 0}, l.buyer), 1)
	l.awaitEnded("won", "sent", 2)
	assert.Contains(t, inbox.take()[0]["text"], "nothing to pay")

	l.Clock.Advance(time.Minute)
	l.awaitEnded("closed", "sent", 1)
	closed := inbox.take()[0]
	assert.Equal(t, []string{"closed", loser.Phone}, []string{closed["kind"], closed["phone"]})
	assert.Contains(t, closed["text"], fmt.Sprintf("before your turn.\nhttps://deals.example/app/#/voucher/%d", paid))
}

func TestAMessageIsRepeatedWithItsIDUntilItIsTooLate(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	inbox.status.Store(http.StatusBadGateway)
	others := l.Users(2)
	sale := l.lineUp(M{"endTime": l.Clock.Now().Add(time.Minute)}, l.buyer, others[0], others[1])
	l.addUnits(sale, 2)
	l.moveLines()
	l.awaitFailed(2, 1)
	first := inbox.take()

	l.pay(wonBy(l.buyer, sale))
	l.Clock.Advance(time.Second)
	l.awaitFailed(1, 2)
	l.AwaitMetric(`voucherd_messages_total{kind="won",result="late"}`, 1)
	again := inbox.take()
	require.Len(t, again, 1)
	assert.Equal(t, others[0].Phone, again[0]["phone"])
	assert.Contains(t, first, again[0])

	l.Clock.Advance(15*time.Minute - time.Second) // the other's deadline, by which the line has ended too
	l.AwaitMetric(`voucherd_messages_total{kind="won",result="late"}`, 2)
	l.awaitFailed(1, 1)
	l.Clock.Advance(6 * time.Hour)
	l.awaitEnded("closed", "late", 1)
	assert.Len(t, inbox.take(), 1, "only the closed line's first try")
}

func TestBuyerWhoWaitsAgainIsNotToldThatTheLineHasEnded(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	inbox.status.Store(http.StatusBadGateway)
	sale := l.lineUp(nil, l.buyer)
	l.edit(sale, M{"waitlist": false}).OK()
	l.moveLines()
	l.awaitFailed(1, 1)

	l.edit(sale, M{"waitlist": true}).OK()
	l.buyer.Join(sale).OK()
	l.Clock.Advance(time.Second)

	l.awaitEnded("closed", "late", 1)
}

func TestEveryMessageFitsTheProvidersTemplates(t *testing.T) {
	for title, provider := range map[string]*smsstandin.Server{"周末双人套餐 见 t cn x": smsstandin.NewAliyun(), "周末双人套餐": smsstandin.NewTencent()} {
		t.Run(provider.Settings("").Provider, func(t *testing.T) {
			l := startWithTemplates(t, provider)
			const typed = "【周末双人套餐】见 t.cn/x"
			others := l.Users(3)
			l.addUnits(l.lineUp(M{"title": typed, "endTime": l.Clock.Now().Add(time.Minute)}, l.buyer, others[0]), 1)
			l.addUnits(l.lineUp(M{"title": typed, "payValue": 0}, others[1]), 1)
			remind(others[2], l.comingSale(4*time.Minute, M{"title": typed})).OK()
			l.AwaitMetric(`voucherd_messages_total{kind="won",result="sent"}`, 2)
			date := l.Clock.Now().Format("1月2日")
			l.Clock.Advance(time.Minute)
			l.AwaitMetric(`voucherd_messages_total{kind="reminder",result="sent"}`, 1)
			l.awaitEnded("closed", "sent", 1)

			var got [][]string
			for _, m := range provider.Messages() {
				got = append(got, slices.Concat([]string{m.Phone, m.Template}, m.Values))
			}
			sms := l.Config.SMS
			assert.ElementsMatch(t, [][]string{
				{l.buyer.Phone, sms.WonTemplate, title, date, "12:15"},
				{others[0].Phone, sms.ClosedTemplate, title},
				{others[1].Phone, sms.WonFreeTemplate, title},
				{others[2].Phone, sms.ReminderTemplate, title, "12:04"},
			}, got)
		})
	}
}

func TestAProviderIsAskedAgainOnlyWhereThatCanHelp(t *testing.T) {
	provider := smsstandin.NewTencent()
	l := startWithTemplates(t, provider)
	lost := smsstandin.Fault{LoseRequest: true}

	// A win is tried through a phone's short limit and an outage, but only once more after a call that may have sent it.
	provider.Inject(smsstandin.Fault{Code: "LimitExceeded.PhoneNumberThirtySecondLimit"}, lost, smsstandin.Fault{Code: "ServiceUnavailable"}, lost)
	l.addUnits(l.lineUp(nil, l.buyer), 1)
	for failures := 1; failures <= 3; failures++ {
		l.awaitFailed(1, failures)
		l.Clock.Advance(time.Minute)
	}
	l.awaitEnded("won", "unanswered", 1)

	// These two are not tried again.
	provider.Inject(lost)
	provider.Block(l.buyer.Phone)
	remind(l.buyer, l.comingSale(time.Minute)).OK()
	remind(l.buyer, l.comingSale(time.Minute)).OK()
	l.awaitEnded("reminder", "unanswered", 1)
	l.awaitEnded("reminder", "refused", 1)
	assert.Equal(t, 6, provider.Calls())
}

func TestWithNoSMSForMessagesNothingIsQueued(t *testing.T) {
	codes := startReceiver(t)
	l := startLife(t, func(c *config.Config) { c.SMS.WebhookURL = codes.url })
	meta := l.Anonymous().Get("/meta").OK()
	assert.False(t, meta.Bool("reminders") || meta.Bool("winMessages"))
	remind(l.buyer, l.comingSale(time.Hour)).Refused("sms_unavailable")

	sale := l.lineUp(nil, l.buyer)
	l.addUnits(sale, 1)
	l.moveLines()
	require.EqualValues(t, 2, l.Orders(sale))
	assert.Zero(t, l.rows("tb_outbox"))
	assert.Zero(t, l.Metric(`voucherd_messages_total{kind="won",result="not_set_up"}`))
	assert.Empty(t, codes.take())
}
