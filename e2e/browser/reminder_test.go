package browser_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestAComingSaleOffersItsCalendarFileWithoutSMS(t *testing.T) {
	w, _, b := onWeakLink(t)
	w.edit(w.sale, M{"beginTime": time.Now().Add(time.Hour)})
	w.atVoucher(b, w.sale).see("Add to calendar")
	b.seeNo("SMS")
	file := fetch(t, eval[string](b, `document.querySelector('a[href*=calendar]').href`), "")
	assert.Contains(t, file.body, "BEGIN:VALARM")
	assert.NotRegexp(t, `\p{Han}`, file.body, "it is in the page's language")
}

func TestABuyerSetsAndCancelsAReminderBySMS(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(receiver.Close)
	w := newWorld(t, start(t, func(c *config.Config) { c.SMS.NoticeURL = receiver.URL }))
	opens := time.Now().Add(time.Hour).In(w.Config.Zone)
	w.edit(w.sale, M{"beginTime": opens})
	b := w.atVoucher(newTab(t, w.URL, "en"), w.sale)
	b.click("Remind me by SMS")
	b.see("You will get an SMS at " + opens.Add(-5*time.Minute).Format("2006-01-02 15:04"))
	b.reload().click("Cancel the SMS")
	b.see("Remind me by SMS")
	w.buyer.Get("/voucher/%d/reminder", w.sale).Refused("not_found")
}
