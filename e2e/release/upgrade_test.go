package release_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestUpgradeKeepsEverythingThatAReleaseStored(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		onBothStores(t, func(t *testing.T, site *site) {
			old := site.start(r.Binary)
			s := storeScenario(t, old)
			s.storeExpiredOrders()
			s.requireEveryKindOfOrder()
			recorded := s.record()
			reads, keyed := r.routes(t)
			assertNone(t, uncovered(reads, recorded.coveredRoutes()), "the scenario neither reads nor exempts these routes")
			assertNone(t, uncovered(keyed, s.keyedRoutes()), "the scenario sends no idempotency key to these routes")
			old.process.Stop(t)

			today := site.start(Today)

			recorded.readAgain(today, "after the upgrade")
			site.requireCleanAudit()
			s.replayKeys(today, func(first, again *Reply) []string { return lostFrom(t, first, again) })
			s.repeatPayments(today)
			recorded.readAgain(today, "after keys and payments were sent again")
			s.checkLogins(today)
			s.moveOrdersOn(today)
			site.requireCleanAudit()
		})
	})
}

func TestOrderOfAReleaseExpiresAfterTheUpgrade(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		onBothStores(t, func(t *testing.T, site *site) {
			var buyer *Client
			var id string
			beatDeadline(t, func(seconds int) bool {
				old := site.start(r.Binary)
				shop, _ := old.newShop()
				buyer = old.newUsers(1)[0]
				id = buyer.Buy(shop.Sale(1, M{"payWithin": seconds})).OK().Text("")
				payBy := buyer.Get("/voucher-order/%s", id).OK().Time("payBy")
				old.process.Stop(t)
				return time.Now().Before(payBy) // or the release may have swept it
			})

			buyer = buyer.On(site.start(Today).Server)

			await(t, "the order to expire", func() bool { return buyer.Get("/voucher-order/%s", id).OK().Int("status") == cancelled })
			site.requireCleanAudit()
		})
	})
}

func TestOrderOfAReleaseKeepsTheRulesThatItsVoucherHadAtTheUpgrade(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		onBothStores(t, func(t *testing.T, site *site) {
			old := site.start(r.Binary)
			shop, _ := old.newShop()
			buyer, sale := old.newUsers(1)[0], shop.Sale(5, M{"rules": awkwardText})
			held := buyer.Buy(sale).OK().Text("")
			unpaidFree := buyer.Post(M{"voucherId": shop.Ordinary(M{"payValue": 0})}, "/voucher-order").OK().Text("")
			old.process.Stop(t)
			today := site.start(Today).Server
			buyer = buyer.On(today)

			shop.Owner.On(today).Do(http.MethodPatch, M{"rules": "new", "limitPerBuyer": 2, "useFrom": "2999-01-01"}, "/voucher/%d", sale).OK()

			kept := buyer.Get("/voucher-order/%s", held).OK()
			require.Equal(t, []any{awkwardText, 1.0, 1.0, nil}, []any{kept.At("rules"), kept.At("limitPerBuyer"), kept.At("unit"), kept.At("useFrom")})
			require.Equal(t, held, buyer.Buy(sale).Refused("already_ordered").Data)
			require.Equal(t, "new", buyer.Get("/voucher-order/%s", buyer.BuyUnit(sale, 2).OK().Data).Text("rules"))
			shop.Cashier.On(today).Post(M{"orderId": held, "collected": true}, "/shop/%d/redeem", shop.ID).OK()
			require.Nil(t, buyer.Post(nil, "/voucher-order/%s/pay", unpaidFree).OK().At("limitPerBuyer"))
			site.requireCleanAudit()
		})
	})
}

// repeatPayments sends notifications again, as a gateway does that missed the answer.
func (s *scenario) repeatPayments(on *instance) {
	on.Notify(notification("paid", s.paidByGateway, byAlipay)).OK()
	on.Notify(notification("paid", s.awaitingPayback, byWeChat)).OK()
}

// checkLogins requires an instance to honour the logins and the password that another stored.
func (s *scenario) checkLogins(on *instance) {
	s.loggedOut.On(on.Server).Get("/user/me").Refused("unauthorized")
	on.Anonymous().Post(M{"phone": s.buyer.Phone, "password": "not the password"}, "/user/login").Refused("invalid_password")
	for _, login := range []*Client{s.buyer, s.loggedIn, s.logIn(on)} {
		require.Equal(s.t, s.buyerID, login.On(on.Server).Get("/user/me").OK().Int("id"))
	}
}

// moveOrdersOn takes the scenario's open orders further, on an instance that did not place them.
func (s *scenario) moveOrdersOn(on *instance) {
	buyer, cashier, shop := s.buyer.On(on.Server), s.shop.Cashier.On(on.Server), s.shop.ID
	moved := func(o order, status int64, move *Reply) {
		s.t.Helper()
		require.Equal(s.t, status, s.status(on, o), "after %s", move.OK())
	}
	balance := func() int64 { return buyer.Get("/shop/%d/balance", shop).OK().Int("amount") }
	before := balance()

	require.Equal(s.t, s.unpaidInSale.id, buyer.Buy(s.sale).Refused("already_ordered").Data)
	moved(s.unpaidInSale, paid, buyer.Post(nil, "/voucher-order/%s/pay", s.unpaidInSale.id))
	require.Equal(s.t, before-Price, balance())
	moved(s.unpaidInSale, refunded, buyer.Post(nil, "/voucher-order/%s/refund", s.unpaidInSale.id))
	require.Equal(s.t, before, balance())
	require.NotContains(s.t, s.orders, buyer.Buy(s.sale).OK().Text(""))

	moved(s.paidByBalance, redeemed, cashier.Post(M{"code": s.paidByBalance.code}, "/shop/%d/redeem", shop))
	moved(s.undoable, unpaid, cashier.Post(M{"code": s.undoable.code}, "/shop/%d/redeem/undo", shop))
	moved(s.undoable, cancelled, buyer.Post(nil, "/voucher-order/%s/cancel", s.undoable.id))

	moved(s.awaitingGateway, paid, on.Notify(notification("paid", s.awaitingGateway, byAlipay)))
	moved(s.paidByGateway, refunding, buyer.Post(nil, "/voucher-order/%s/refund", s.paidByGateway.id))
	moved(s.awaitingPayback, refunded, on.Notify(notification("refunded", s.awaitingPayback, byWeChat)))
}
