package browser_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// typedMinute is how a datetime-local input writes a time.
const typedMinute = "2006-01-02T15:04"

// stopClockOnMonday stops the server's clock at that hour of next week's Monday, and returns the day's midnight.
func stopClockOnMonday(s *Server, hour int) time.Time {
	now := time.Now().In(s.Config.Zone)
	monday := time.Date(now.Year(), now.Month(), now.Day()+8-int(now.Weekday()), 0, 0, 0, 0, now.Location())
	s.Clock.Set(monday.Add(time.Duration(hour) * time.Hour))
	return monday
}

// openBranches gives a shop a branch of each name, with staff of its own.
func openBranches(s *Server, head *Shop, names ...string) (branches []*Shop) {
	for _, name := range names {
		branch := s.NewShop()
		s.Admin().Do(http.MethodPut, M{"id": branch.ID, "name": name, "headId": head.ID}, "/shop").OK()
		branches = append(branches, branch)
	}
	return branches
}

// toggle taps folds and tick boxes, by the words that they start with. Of several, it takes the last.
func (b *tab) toggle(names ...string) {
	b.t.Helper()
	for _, words := range names {
		b.tapAt(eval[point](b, fmt.Sprintf(`{
			const found = [...document.querySelectorAll('summary, label')].findLast((e) => e.textContent.startsWith(%q));
			found.scrollIntoView({block: 'center'});
			const {x, y, width, height} = found.getBoundingClientRect();
			[x + width / 2, y + height / 2]
		}`, words)), time.Now(), 1)
	}
}

// lookUp scans a code at the counter that is open.
func (b *tab) lookUp(code string) { b.t.Helper(); b.press(code + kb.Enter) }

// "¥100 for ¥80, two for each person, weekday lunches, valid 30 days, at all five branches, every day at 10:00."
func TestAChainsLunchOfferGoesFromTheConsoleToTwoBranchesCounters(t *testing.T) {
	s := start(t)
	monday := stopClockOnMonday(s, 10)
	at := func(hour int) time.Time { return monday.Add(time.Duration(hour) * time.Hour) }
	head, customer := s.NewShop(), s.User()
	branches := openBranches(s, head, "North", "South", "East", "West", "Lakeside")
	head.TopUp(customer, 2*Price)

	console := newTab(t, s.URL, "en").enter("admin", head.Owner.Token).visit("/shop/%d/vouchers/new", head.ID)
	assert.NotContains(t, console.texts("label"), "Valid days", "the form starts short")
	console.fill("Title", "Weekday lunch", "Price (¥)", "80", "Worth (¥)", "100", "Units", "50",
		"Start time", at(10).Format(typedMinute), "End time", at(22).Format(typedMinute))
	console.toggle("Repeat", "More terms")
	console.fill("How often", "day", "Sales in all", "31", "Limit for each buyer", "2", "Valid days", "30", "Usable at", "true")
	console.click("Add hours")
	console.toggle("Sat", "Sun")
	console.fill("From", "11", "To", "2pm")
	const terms = "Up to 2 for each buyer Valid for 30 days after the day of payment Usable Mon–Fri 11:00–14:00 Usable at all branches"
	console.seeIn("aside", terms)
	console.seeIn("aside", "31 sales, each opening at 10:00")
	console.click("Publish")
	console.see("Sale 1 of 31 in its series")

	buyer := newTab(t, s.URL, "en").onPhone().enter("app", customer.Token)
	for _, press := range []string{"Grab it", "Buy another"} {
		buyer.visit("/shop/%d", branches[0].ID).see(terms)
		buyer.click(press)
		buyer.click("Pay ¥80.00 from balance")
		buyer.see("Show this at the counter")
	}
	var codes []string
	for _, order := range customer.Get("/voucher-order/of/me?status=2").OK().Each("", "id") {
		codes = append(codes, customer.Get("/voucher-order/%s", order).Text("redeemCode"))
	}
	require.Len(t, codes, 2)

	console.visit("token=%s", branches[0].Cashier.Token).lookUp(codes[0])
	console.seeIn(".verdict.bad", "Not usable now It is outside its hours Next usable today 11:00")
	assert.Empty(t, console.texts(".verdict button"), "only an owner may set the terms aside")

	s.Clock.Set(at(12))
	for i, code := range codes {
		console.visit("token=%s", branches[i].Cashier.Token).lookUp(code)
		console.seeIn(".verdict.info", "Usable Mon–Fri 11:00–14:00")
		console.click("Redeem")
		console.seeIn(".verdict.good", "Redeemed")
	}
	console.lookUp(codes[0])
	console.seeIn(".verdict.bad", "Already used "+at(12).Format(time.DateTime)+" · North")

	console.visit("token=%s", head.Owner.Token).visit("/shop/%d/statement", head.ID)
	console.seeIn(".by-shop", "Test shop ¥0.00 0 orders North ¥80.00 1 order South ¥80.00 1 order")
}

func TestTheAdminPicksAHeadShopWhoseOwnerThenRunsTheBranch(t *testing.T) {
	s := start(t)
	head := s.NewShop()
	s.Admin().Do(http.MethodPut, M{"id": head.ID, "name": "Noodle house"}, "/shop").OK()
	s.NewShop()
	b := newTab(t, s.URL, "en").enter("admin", s.Admin().Token).visit("/shops/new")
	b.fill("Name", "Lakeside", "Address", "2 Lake Road", "Find a head shop by name", "Noodle")
	b.press(kb.Enter)
	b.see("Found: 1")
	assert.Equal(t, []string{"None: it is not a branch Noodle house · 1 Test Road"}, b.texts("[name=headId]"))
	b.fill("Head shop", fmt.Sprint(head.ID))
	b.click("Create")
	b.see("The owners of the head shop, “Noodle house”, are owners here too")
	b.seeNo("no owner yet")
	branch := s.Anonymous().Get("/shop/%d/branches", head.ID).OK().Int("0.id")

	b.visit("token=%s", head.Owner.Token).visit("/shop/%d/vouchers", head.ID).click("Branches")
	b.click("Lakeside")
	b.see("Vouchers of the head shop, “Noodle house”, that are for all branches are also redeemed here")
	b.visit("/shop/%d/top-up", branch).see("does not pay for vouchers of the head shop")
	assert.NotContains(t, b.visit("/shop/%d/details", branch).texts("label"), "Head shop")

	b.visit("token=%s", s.Admin().Token).visit("/shop/%d/details", branch)
	assert.Equal(t, fmt.Sprint(head.ID), b.value("Head shop"))
	b.fill("Head shop", "")
	b.click("Save")
	b.seeNo("Branches")
	assert.Nil(t, s.Anonymous().Get("/shop/%d", branch).OK().At("headId"))
}
