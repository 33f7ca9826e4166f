package release_test

import (
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestReleaseAndTodaySellOneSaleExactly(t *testing.T) {
	const stock, early, middle, crowd = 100, 10, 40, 150
	eachRelease(t, func(t *testing.T, r release) {
		site := mySQLSite(t)
		old := site.start(r.Binary)
		shop, _ := old.newShop()
		buyers := old.newUsers(early + middle + crowd)
		s := &sharedSale{t: t, site: site, id: shop.Sale(stock), stock: stock, orders: map[*Client]string{}}
		s.sell(buyers[:early], old)
		today := site.start(Today)

		// There is stock for all of these and each asks one instance, so both instances must sell.
		s.sell(buyers[early:early+middle], old, today)
		require.Len(t, s.orders, early+middle)

		// The rest ask both instances at once. A unit may be out of reach for a moment, so losers ask again.
		await(t, "the sale to sell out", func() bool {
			var twice []*Client
			for _, buyer := range s.losers(buyers) {
				twice = append(twice, buyer, buyer)
			}
			s.sell(twice, old, today)
			return len(s.orders) >= stock
		})
		s.requireExact(buyers, old, today)

		s.resell(buyers[early], old, s.losers(buyers)[0], today)
		s.resell(buyers[early+1], today, s.losers(buyers)[0], old)
		s.requireExact(buyers, old, today)
		site.requireCleanAudit()
	})
}

// sharedSale is a flash sale, and the order that each buyer was told is theirs.
type sharedSale struct {
	t      *testing.T
	site   *site
	id     int64
	stock  int
	orders map[*Client]string
}

// askTogether has all buyers ask at once, the instances taking turns, until each has a definite answer.
func (s *sharedSale) askTogether(buyers []*Client, instances ...*instance) []*Reply {
	deadline := time.Now().Add(30 * time.Second)
	return Together(len(buyers), func(i int) *Reply {
		for {
			reply := buyers[i].On(instances[i%len(instances)].Server).Buy(s.id)
			undecided := reply.Status == http.StatusServiceUnavailable || reply.Code == "order_pending"
			if !undecided || time.Now().After(deadline) {
				return reply
			}
		}
	})
}

func (s *sharedSale) sell(buyers []*Client, instances ...*instance) {
	s.t.Helper()
	for i, reply := range s.askTogether(buyers, instances...) {
		if reply.Code == "sold_out" {
			continue
		}
		require.True(s.t, reply.Success || reply.Code == "already_ordered", "%s", reply)
		if earlier, ok := s.orders[buyers[i]]; ok {
			require.Equal(s.t, earlier, reply.Text(""), "one buyer was told of two orders")
		}
		s.orders[buyers[i]] = reply.Text("")
	}
}

func (s *sharedSale) losers(buyers []*Client) []*Client {
	return slices.DeleteFunc(slices.Clone(buyers), func(buyer *Client) bool { return s.orders[buyer] != "" })
}

// resell cancels a winner's order on one instance, and has a loser buy that unit on the other.
func (s *sharedSale) resell(winner *Client, cancelOn *instance, loser *Client, buyOn *instance) {
	s.t.Helper()
	winner.On(cancelOn.Server).Post(nil, "/voucher-order/%s/cancel", s.orders[winner]).OK()
	delete(s.orders, winner)
	await(s.t, "a cancelled unit to be sold by the other instance", func() bool {
		s.sell([]*Client{loser}, buyOn)
		return s.orders[loser] != ""
	})
}

// requireExact holds a sold-out sale's answers against SQL, and has every buyer retry on every instance.
func (s *sharedSale) requireExact(buyers []*Client, instances ...*instance) {
	s.t.Helper()
	const liveOrders = " FROM tb_voucher_order WHERE voucher_id = ? AND status <> ?"
	db := s.site.mySQL
	require.Equal(s.t, s.stock, len(s.orders), "buyers who were told that they won")
	require.ElementsMatch(s.t, slices.Collect(maps.Values(s.orders)), Column[string](s.t, db, "SELECT id"+liveOrders, s.id, cancelled),
		"the acknowledged IDs and the rows")
	require.Equal(s.t, []int{s.stock}, Column[int](s.t, db, "SELECT COUNT(DISTINCT user_id)"+liveOrders, s.id, cancelled), "buyers with a row")
	require.Equal(s.t, []int{0}, Column[int](s.t, db, "SELECT stock FROM tb_seckill_voucher WHERE voucher_id = ?", s.id), "the stock left")

	for _, on := range instances {
		for i, reply := range s.askTogether(buyers, on) {
			if id, won := s.orders[buyers[i]]; won {
				require.Equal(s.t, id, reply.Refused("already_ordered").Data)
			} else {
				reply.Refused("sold_out")
			}
		}
	}
}

func TestReleaseAndTodayHonourEachOthersLoginsKeysAndOrders(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		t.Run("stored by the release", func(t *testing.T) {
			site := mySQLSite(t)
			old := site.start(r.Binary)
			checkHandOver(t, old, site.start(Today), func(first, again *Reply) []string { return lostFrom(t, first, again) })
		})
		t.Run("stored by today", func(t *testing.T) {
			site := mySQLSite(t)
			old := site.start(r.Binary)
			// The release cannot replay a field that came after it, so here the first answer may have more.
			checkHandOver(t, site.start(Today), old, func(first, again *Reply) []string { return lostFrom(t, again, first) })
		})
	})
}

func checkHandOver(t *testing.T, writer, other *instance, lost func(first, again *Reply) []string) {
	s := storeScenario(t, writer)
	recorded := s.record()

	s.checkLogins(other)
	s.replayKeys(other, lost)
	s.repeatPayments(other)
	recorded.readAgain(writer, "after keys and payments were sent again")

	s.loggedIn.On(other.Server).Post(nil, "/user/logout").OK()
	s.loggedIn.Get("/user/me").Refused("unauthorized")
	s.moveOrdersOn(other)
	writer.site.requireCleanAudit()
}

func TestRunningReleaseOutlivesTheMigrationAndItsShopsAreFound(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		site := mySQLSite(t)
		old := site.start(r.Binary)
		admin := old.newUsers(1, "--admin")[0]
		add := func(name string) int64 {
			return admin.Post(M{"name": name, "typeId": 1, "address": "1 Test Road"}, "/shop").OK().Int("")
		}
		renamed := add("Côtes du Nord")
		add("Côtes du Sud")

		today := site.start(Today)
		find := func(text string) []any {
			return today.Anonymous().Get("/shop/of/name?name=%s", text).OK().Each("", "name")
		}
		require.Len(t, find("cotes"), 2)
		admin.Do(http.MethodPut, M{"id": renamed, "name": "Crêpes"}, "/shop").OK()
		add("Côtes de l’Est")

		require.Equal(t, []any{"Côtes du Sud", "Côtes de l’Est"}, find("cotes"))
		require.Equal(t, []any{"Crêpes"}, find("crepes"))
		require.Contains(t, r.Binary.Run(t, site.env, "migrate").Stderr, "run the newer voucherd", "it may run on, but not start")
	})
}
