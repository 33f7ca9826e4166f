package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func (l *life) comingSale(in time.Duration, changes ...M) int64 {
	l.t.Helper()
	return l.shop.Sale(1, append(changes, M{"beginTime": l.Clock.Now().Add(in)})...)
}

func remind(c *Client, sale int64) *Reply {
	return c.Do(http.MethodPut, nil, "/voucher/%d/reminder", sale)
}

func forgetReminder(c *Client, sale int64) *Reply {
	return c.Do(http.MethodDelete, nil, "/voucher/%d/reminder", sale)
}

func TestAReminderFollowsItsSaleAndComesOnce(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	meta := l.Anonymous().Get("/meta").OK()
	assert.True(t, meta.Bool("reminders") && meta.Bool("winMessages"))
	noon, quitter := l.Clock.Now(), l.User()
	moved, paused, kept := l.comingSale(10*time.Minute), l.comingSale(10*time.Minute), l.comingSale(10*time.Minute)
	l.buyer.Get("/voucher/%d/reminder", kept).Refused("not_found")
	for _, sale := range []int64{moved, paused, kept} {
		set := remind(l.buyer, sale).OK()
		assert.WithinDuration(t, noon.Add(5*time.Minute), set.Time("remindTime"), 0)
		assert.False(t, set.Bool("sent"))
	}
	remind(quitter, kept).OK()
	forgetReminder(quitter, kept).OK()
	quitter.Get("/voucher/%d/reminder", kept).Refused("not_found")
	l.edit(moved, M{"beginTime": noon.Add(10*time.Minute + time.Second)}).OK()
	l.edit(paused, M{"status": 2}).OK()

	l.Clock.Advance(5 * time.Minute)
	l.awaitEnded("reminder", "sent", 1)
	assert.Equal(t, []map[string]string{{
		"id": fmt.Sprintf("reminder:%d:%d:0", kept, accountID(l.buyer)), "phone": l.buyer.Phone, "kind": "reminder",
		"text": fmt.Sprintf("“100 yuan voucher”将于 %s 12:10 开始。\n\"100 yuan voucher\" opens at %[1]s 12:10 (UTC+08:00).\n"+
			"https://deals.example/app/#/voucher/%d", l.today(), kept),
	}}, inbox.take())
	assert.False(t, l.buyer.Get("/voucher/%d/reminder", paused).OK().Bool("sent"))

	forgetReminder(l.buyer, kept).OK()
	assert.True(t, remind(l.buyer, kept).OK().Bool("sent"))
	l.edit(paused, M{"status": 1}).OK()
	l.Clock.Advance(time.Second)
	l.awaitEnded("reminder", "sent", 3)
	var ids []string
	for _, post := range inbox.take() {
		ids = append(ids, strings.Split(post["id"], ":")[1])
	}
	assert.ElementsMatch(t, []string{fmt.Sprint(moved), fmt.Sprint(paused)}, ids)
	assert.Zero(t, l.Metric(`voucherd_messages_total{kind="reminder",result="late"}`))
}

func TestAQueuedReminderIsDroppedIfItsSaleOpensOrMoves(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	inbox.status.Store(http.StatusServiceUnavailable)
	opening, moved, paused := l.comingSale(time.Minute), l.comingSale(5*time.Minute), l.comingSale(5*time.Minute)
	for _, sale := range []int64{opening, moved, paused} {
		remind(l.buyer, sale).OK()
	}
	l.awaitFailed(3, 1)
	l.edit(moved, M{"beginTime": l.Clock.Now().Add(time.Hour)}).OK()
	l.edit(paused, M{"status": 2}).OK()
	l.Clock.Advance(time.Minute)
	l.awaitEnded("reminder", "late", 3)
	assert.Len(t, inbox.take(), 3, "only the first tries")

	// The buyer has had nothing, so the sale's new time is tried too. This status says not to try that phone again.
	inbox.status.Store(http.StatusUnprocessableEntity)
	l.Clock.Advance(55 * time.Minute)
	l.awaitEnded("reminder", "refused", 1)
	assert.Contains(t, inbox.take()[0]["text"], "13:00")
}

func TestACrowdGetsOneReminderEach(t *testing.T) {
	inbox := startReceiver(t)
	l := startMessages(t, inbox.tweak)
	const crowd = 260 // more than one transaction queues
	buyers, sale := l.Users(crowd), l.comingSale(time.Hour)
	instances := []*Server{l.Server}
	if Stack() != "" {
		instances = append(instances, l.Twin())
	}
	replies := Together(crowd, func(i int) *Reply { return remind(buyers[i].On(instances[i%len(instances)]), sale) })
	require.Equal(t, map[string]int{"ok": crowd}, Tally(replies))

	l.Clock.Advance(55 * time.Minute)
	require.Eventually(t, func() bool { return l.rows("tb_reminder WHERE queued = 0") == 0 && l.rows("tb_outbox") == 0 }, 30*time.Second, 50*time.Millisecond)
	posts, phones := inbox.take(), map[string]bool{}
	for _, post := range posts {
		phones[post["phone"]] = true
	}
	assert.Equal(t, []int{crowd, crowd}, []int{len(posts), len(phones)})
}

func TestAReminderIsOnlyForAComingSaleAndIsRationed(t *testing.T) {
	l := startLife(t, startReceiver(t).tweak)
	sale, paused := l.comingSale(time.Hour), l.comingSale(time.Hour)
	l.edit(paused, M{"status": 2}).OK()
	remind(l.buyer, l.comingSale(0)).Refused("wrong_state")
	remind(l.buyer, paused).Refused("not_on_sale")
	remind(l.buyer, l.shop.Ordinary()).Invalid("id")
	remind(l.buyer, paused+1000).Refused("not_found")
	forgetReminder(l.buyer, sale).OK()
	assert.Zero(t, l.rows("tb_reminder"))

	for range 50 {
		forgetReminder(l.buyer, sale).OK()
		remind(l.buyer, sale).OK()
	}
	remind(l.buyer, sale).OK()
	remind(l.buyer, l.comingSale(time.Hour)).Refused("rate_limited")
}

func TestACalendarFileHasTheOpeningAndKeepsTheTitleText(t *testing.T) {
	l := startLife(t)
	long := strings.Repeat("长", 60)
	sale := l.comingSale(time.Hour, M{"title": "a,b;c\\d\r\nEND:VEVENT\r" + long})
	// unfolded checks the lines as RFC 5545 wants them, and joins those that continue another.
	unfolded := func(file *Reply) []string {
		require.Equal(t, "text/calendar; charset=utf-8", file.Header.Get("Content-Type"), "%s", file)
		for line := range strings.SplitSeq(string(file.Body), "\r\n") {
			assert.True(t, len(line) <= 75 && utf8.ValidString(line) && !strings.ContainsAny(line, "\r\n"), "%q", line)
		}
		return strings.Split(strings.ReplaceAll(string(file.Body), "\r\n ", ""), "\r\n")
	}
	english := l.Anonymous().With("Accept-Language", "en")
	stamp := func(in time.Duration) string { return l.Clock.Now().Add(in).UTC().Format("20060102T150405Z") }

	lines := unfolded(english.Get("/voucher/%d/calendar", sale))
	assert.Subset(t, lines, []string{
		`SUMMARY:Sale opens: a\,b\;c\\d END:VEVENT ` + long, "DTSTART:" + stamp(time.Hour), "DTEND:" + stamp(90*time.Minute), "SEQUENCE:0",
		"BEGIN:VALARM", "ACTION:DISPLAY", "TRIGGER:-PT5M", fmt.Sprintf("URL:%s/app/#/voucher/%d", l.URL, sale),
	})

	l.Clock.Advance(time.Minute)
	l.edit(sale, M{"title": "茶", "beginTime": l.Clock.Now().Add(2 * time.Hour)}).OK()
	uid := lines[5]
	require.Regexp(t, "^UID:", uid)
	assert.Subset(t, unfolded(english.Get("/voucher/%d/calendar?lang=zh", sale)), []string{uid, "SUMMARY:开抢：茶", "DTSTART:" + stamp(2*time.Hour), "SEQUENCE:60"})

	english.Get("/voucher/%d/calendar?lang=fr", sale).Invalid("lang")
	english.Get("/voucher/%d/calendar", l.shop.Ordinary()).Invalid("id")
	l.edit(sale, M{"status": 2}).OK()
	english.Get("/voucher/%d/calendar", sale).Refused("not_found")
}
