package api_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestDealsLeadWithWhatIsOnNowAndThenWhatOpensNext(t *testing.T) {
	l := startOnFriday(t)
	other := l.NewShop()
	for title, terms := range map[string]M{
		"all month": {}, "sold out": {"stock": 0, "endTime": "2025-03-07 12:30"}, "tomorrow": {"beginTime": "2025-03-08"},
		"paused": {"status": 2}, "ended": {"endTime": "2025-03-07 12:00"}, "expired": {"useBy": "2025-03-07 12:00"},
	} {
		l.shop.Sale(1, terms, M{"title": title})
	}
	l.shop.Ordinary()
	other.Sale(1, M{"title": "tonight", "beginTime": "2025-03-07 20:00"})
	closing := other.Sale(1, M{"title": "closing", "useBy": "2025-03-07 13:00"})
	deals := func(query string) *Reply { return l.Anonymous().Get("/voucher/deals?%s", query) }

	assert.Equal(t, []any{"closing", "all month", "sold out", "tonight", "tomorrow"}, deals("").Each("", "title"))
	assert.Equal(t, []any{"tonight", "tomorrow"}, deals("phase=coming").Each("", "title"))
	page := deals("phase=running&size=2&current=2")
	assert.Equal(t, []any{[]any{"sold out"}, 3}, []any{page.Each("", "title"), page.Total})
	assert.Zero(t, deals("current=1000000").OK().Len(""))
	deals("phase=past").Invalid("phase")
	assert.EqualValues(t, 1, l.Metric(`voucherd_batch_size_count{stage="deals_sql"}`), "a crowd does not reach SQL")

	other.Owner.Do(http.MethodPut, M{"id": other.ID, "name": "Renamed"}, "/shop").OK()
	assert.Equal(t, "Renamed", deals("").Text("0.shopName"))
	other.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d", closing).OK()
	assert.Equal(t, "all month", deals("").Text("0.title"))
	l.Clock.Advance(8 * time.Hour)
	assert.Equal(t, []any{"all month", "tonight"}, deals("phase=running").Each("", "title"))
}

func TestVouchersQRCodeLeadsToItsPage(t *testing.T) {
	l := startLife(t)
	paused := l.shop.Sale(1, M{"status": 2})
	page := fmt.Sprint("/app/#/voucher/", paused)
	assert.Equal(t, l.URL+page, ScanQR(t, l.Anonymous().Get("/voucher/%d/qr", paused).Body))
	l.Anonymous().Get("/voucher/%d/qr", paused+1).Refused("not_found")

	l.Config.PublicURL = "https://shop.example.com/api"
	l.Restart()
	assert.Equal(t, "https://shop.example.com/api"+page, ScanQR(t, l.Anonymous().Get("/voucher/%d/qr", paused).Body))
	assert.Equal(t, "https://shop.example.com/api", l.Anonymous().Get("/meta").Text("publicUrl"))
}
