package browser_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// printedPages prints on A4 with the browser's usual margins, and keeps the result beside the screenshots.
func (b *tab) printedPages(name string) int {
	b.t.Helper()
	pdf := call(b, page.PrintToPDF, page.PrintToPDFParams{PaperWidth: 8.27, PaperHeight: 11.69}).Data
	if folder := os.Getenv("VOUCHERD_TEST_SCREENSHOTS"); folder != "" {
		require.NoError(b.t, os.MkdirAll(folder, 0o750))
		require.NoError(b.t, os.WriteFile(filepath.Join(folder, name+".pdf"), pdf, 0o600))
	}
	return bytes.Count(pdf, []byte("/Type /Page\n"))
}

func TestAPosterPrintsOnOnePageAndLeadsToItsVoucher(t *testing.T) {
	s := start(t)
	shop := s.NewShop()
	sale := publishSeries(shop, stopClockOnMonday(s, 9), "day", 3, M{"title": "Weekday lunch", "validDays": 30})[0]
	wordy := shop.Ordinary(M{"title": strings.Repeat("W", 255), "rules": strings.Repeat("A rule.\n", 30)})
	b := newTab(t, newProxy(t, s).URL, "en").enter("admin", shop.Owner.Token).visit("/shop/%d/vouchers/%d/poster", shop.ID, wordy)
	b.see("The QR code’s address lacks this site’s /api/")
	await[string](b, "imageAsPNG", ".poster img")
	assert.Equal(t, 1, b.printedPages("poster-wordy"))
	assert.True(t, eval[bool](b, `{ const sheet = document.querySelector('.poster'); sheet.scrollHeight <= sheet.clientHeight }`), "nothing is cut off")

	b = newTab(t, s.URL, "en").enter("admin", shop.Owner.Token).visit("/shop/%d/vouchers/%d", shop.ID, sale)
	b.click("Poster")
	b.see("which buyers’ phones cannot reach")
	b.seeIn(".poster", "Test shop 1 Test Road Weekday lunch ¥80 worth ¥100 Opens every day at 10:00")
	b.click("Copy link")
	b.see("The link is copied")
	image, err := base64.StdEncoding.DecodeString(await[string](b, "imageAsPNG", ".poster img"))
	require.NoError(t, err)
	address := ScanQR(t, image)
	assert.Equal(t, []string{address, address}, b.texts(".poster footer, .link"))
	assert.Equal(t, 1, b.printedPages("poster"))

	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	printed := b.texts("body, .poster")
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})
	assert.Equal(t, printed[1], printed[0], "nothing but the poster is printed")

	require.Equal(t, fmt.Sprintf("%s/app/#/voucher/%d", s.URL, sale), address)
	run(b, chromedp.Navigate(address))
	b.seeIn("h1", "Weekday lunch")
}
