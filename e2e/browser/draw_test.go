package browser_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/voucherd/voucherd/e2e/faults/history"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// closeEntries moves the end of a draw to this moment, and leaves the clock running for the pages.
func closeEntries(shop *Shop, draw int64) {
	shop.Owner.Do(http.MethodPatch, M{"endTime": time.Now().Add(time.Second)}, "/voucher/%d", draw).OK()
}

func TestABuyerEntersADrawChecksTheLotAndPays(t *testing.T) {
	w, _, b := onWeakLink(t)
	owner := w.atShop(newTab(t, w.URL, "en"), w.shop.Owner, "/vouchers/new")
	owner.fill("Title", "Tea", "Price (¥)", "80", "Worth (¥)", "100", "Units", "2", "Sold by", "draw", "Minutes to pay", "15")
	owner.click("Publish")
	owner.seeIn(".stats", "Entered 0")
	draw := w.shop.Owner.Get("/shop/%d/vouchers", w.shop.ID).OK().Int("0.id")
	owner.see(w.Anonymous().Get("/voucher/%d/draw", draw).OK().Text("commitment"))
	w.User().Join(draw).OK()

	b.onPhone().enter("app", w.buyer.Token).seeIn(".deal", "Draw ¥80 worth ¥100 Enter the draw")
	b.visit("/shop/%d", w.shop.ID).click("See the draw")
	b.click("Enter the draw")
	b.click("Withdraw")
	b.click("Withdraw")
	b.click("Enter the draw")
	b.see("You are in the draw")
	ticket := w.buyer.Place(draw).OK().Text("ticket")
	b.see("Your ticket: " + ticket)
	b.see("Entries 2")

	closeEntries(w.shop, draw)
	b.seeIn(".my-place", "You won the draw")
	rank := slices.Index(strings.Fields(fetch(t, fmt.Sprintf("%s/voucher/%d/draw/tickets", w.URL, draw), "").body), ticket) + 1
	b.seeIn(".notice.good", fmt.Sprintf("The commitment is the one that you saw when you entered. Your ticket was drawn no. %d of 2.", rank))
	b.click("Pay ¥80.00 now")
	b.click("Pay ¥80.00 from balance")
	b.see("Show this at the counter")
	owner.seeIn(".stats", "Waiting 0 of 2 who entered")
	owner.see("The lot checks out.")
	owner.click("Copy")
	assert.Equal(t, "draw", owner.value("Sold by"))
}

// lot is a draw as a dishonest server might tell it.
type lot struct {
	commitment, seed, digest string
	tickets                  []string
}

func fairLot(seed string, tickets ...string) lot {
	return lot{history.HexSum(seed), seed, history.Digest(tickets), tickets}.inDrawnOrder()
}

func (l lot) inDrawnOrder() lot {
	return l.listing(history.Lot{Seed: l.seed, Digest: l.digest}.InOrder(l.tickets)...)
}

func (l lot) listing(tickets ...string) lot {
	l.tickets = tickets
	return l
}

// tell has the proxy give the lot in place of the server's.
func (p *proxy) tell(l lot, entries int) {
	p.mend()
	p.keepSpoiling("/draw", answerInstead(http.StatusOK, fmt.Sprintf(
		`{"success":true,"data":{"commitment":%q,"seed":%q,"digest":%q,"entries":%d,"drawTime":%[5]q,"lineUntil":%[5]q}}`,
		l.commitment, l.seed, l.digest, entries, time.Now().Format(time.RFC3339))))
	p.keepSpoiling("/draw/tickets", func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, strings.Join(l.tickets, "\n")+"\n")
	})
}

func newTicket() string { return rand.Text()[:16] }

func TestAWrongLotIsShownAsFailed(t *testing.T) {
	w, p, b := onWeakLink(t)
	draw := w.shop.Draw(1)
	w.atVoucher(b, draw).click("Enter the draw")
	b.see("You are in the draw")
	mine := w.buyer.Place(draw).OK().Text("ticket")
	others := []string{newTicket(), newTicket()}
	closeEntries(w.shop, draw)
	awaitWin(t, w.buyer, draw)
	seed := w.Anonymous().Get("/voucher/%d/draw", draw).OK().Text("seed")
	fair := fairLot(seed, mine, others[0], others[1])
	first, second, third := fair.tickets[0], fair.tickets[1], fair.tickets[2]
	reseeded := fairLot("another seed", fair.tickets...)
	uncommitted := reseeded
	uncommitted.commitment = fair.commitment

	for _, c := range []struct {
		told lot
		says string
	}{
		{fair, "The lot checks out."},
		{fair.listing(first, third, second), "The check failed. The tickets are not in the order that the seed gives."},
		{fair.listing(first, first, second), "The check failed. The tickets are not in the order that the seed gives."},
		{fair.listing(first, second), "The check failed. The list does not hold one well-formed ticket for each entry."},
		{fair.listing(mine, others[0], newTicket()).inDrawnOrder(), "The check failed. The tickets do not match the digest."},
		{uncommitted, "The check failed. The seed does not match the commitment."},
		{reseeded, "The check failed. The seed does not match the commitment that you saw when you entered."},
		{fairLot(seed, others[0], others[1], newTicket()), "The check failed. Your ticket is not in the list."},
	} {
		p.tell(c.told, 3)
		b.reload().see(c.says)
		assert.Len(t, b.texts(".notice.good"), strings.Count(c.says, "checks out"), c.says)
	}
}

func TestAVisitorChecksALargeLotByAButton(t *testing.T) {
	w, p, b := onWeakLink(t)
	draw := w.shop.Draw(1)
	tickets := make([]string, 5001)
	for i := range tickets {
		tickets[i] = newTicket()
	}
	p.tell(fairLot("seed", tickets...), len(tickets))
	b.open("/app/").visit("/voucher/%d", draw).see("Check the lot")
	assert.Zero(t, p.count("/tickets"))
	b.click("Check the lot")
	b.see("The lot checks out.")

	p.mend()
	p.keepSpoiling("/tickets", loseRequest)
	p.keepSpoiling("/draw", answerInstead(http.StatusOK, `{"success":true,"data":{"commitment":"c","seed":"s","entries":1,"lineUntil":"2080-01-01T10:00:00Z"}}`))
	b.reload().see("nothing is checked yet")
	b.seeNo("The check failed")

	b.beforeEachPage("delete Crypto.prototype.subtle") // as on a page that came by plain HTTP
	b.reload().see("the browser cannot check the lot here")
	b.see("Download all tickets")
}
