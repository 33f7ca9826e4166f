package api_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func issuedToday(s *Server) int64 {
	days := s.Admin().Get("/stats/daily?to=%s", time.Now().In(s.Config.Zone).Format(time.DateOnly)).OK()
	last := days.Len("") - 1
	// Yesterday too, in case the test runs across midnight.
	return days.Int(strconv.Itoa(last)+".issued") + days.Int(strconv.Itoa(last-1)+".issued")
}

func TestOneUnitGoesToOneOfFiftyBuyers(t *testing.T) {
	s := Start(t)
	sale, buyers := s.NewShop().Sale(1), s.Users(50)

	replies := Together(50, func(i int) *Reply { return buyers[i].Buy(sale) })

	assert.Equal(t, map[string]int{"ok": 1, "sold_out": 49}, Tally(replies))
	assert.EqualValues(t, 1, s.Orders(sale))
	assert.EqualValues(t, 0, s.Stock(sale))
	assert.EqualValues(t, 1, issuedToday(s))
}

func TestRepeatBuyerDoesNotUseUpStock(t *testing.T) {
	s := Start(t)
	sale, buyer := s.NewShop().Sale(2), s.User()

	replies := Together(50, func(int) *Reply { return buyer.Buy(sale) })

	require.Equal(t, map[string]int{"ok": 1, "already_ordered": 49}, Tally(replies))
	id := Column[string](t, s.SQL, "SELECT id FROM tb_voucher_order")[0]
	for _, r := range replies {
		assert.Equal(t, id, r.Data)
	}
	s.User().Buy(sale).OK()
	s.User().Buy(sale).Refused("sold_out")
	again := buyer.Buy(sale).Refused("already_ordered")
	assert.Equal(t, []any{id, "禁止重复下单"}, []any{again.Data, again.ErrorMsg})
	assert.EqualValues(t, 2, issuedToday(s))
}

func TestWinnerStillHearsSoWhateverRedisForgot(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	sale, winners := shop.Sale(2, M{"endTime": time.Now().Add(time.Hour)}), s.Users(2)
	ids := []string{winners[0].Buy(sale).OK().Text(""), winners[1].Buy(sale).OK().Text("")}
	stillWon := func() {
		t.Helper()
		s.User().Buy(sale) // gives the gate the chance to think that it knows everyone
		for i, winner := range winners {
			assert.Equal(t, ids[i], winner.Buy(sale).Refused("already_ordered").Data)
		}
	}

	s.EmptyRedis(t)
	stillWon()
	s.DeleteKeys(t, "seckill:order:*")
	stillWon()
	shop.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d", sale).OK()
	stillWon()
	s.Clock.Set(shop.Owner.Do(http.MethodPatch, M{"status": 1}, "/voucher/%d", sale).Time("endTime"))
	s.EmptyRedis(t)
	s.User().Buy(sale).Refused("ended")
	stillWon()
}

func TestWinnerWhoseMarkExpiredLeavesNoGapInTheCounter(t *testing.T) {
	s := Start(t)
	sale, winner := s.NewShop().Sale(5), s.User()
	id := winner.Buy(sale).OK().Text("")
	s.DeleteKeys(t, "seckill:*")

	assert.Equal(t, id, winner.Buy(sale).Refused("already_ordered").Data)
	assert.EqualValues(t, 1, issuedToday(s))
}

func TestWinnersWhomTheGateTakesForNewcomersGetNoSecondOrder(t *testing.T) {
	s := Start(t)
	const won, all = 30, 100
	sale, buyers := s.NewShop().Sale(1000), s.Users(all)
	first := Together(won, func(i int) *Reply { return buyers[i].Buy(sale) })
	for _, buyer := range Column[string](t, s.SQL, "SELECT user_id FROM tb_voucher_order") {
		// As after a failover to a replica that lagged.
		require.EqualValues(t, 1, s.Redis.HDel(t.Context(), "seckill:order:{"+strconv.FormatInt(sale, 10)+"}", buyer).Val())
	}

	second := Together(all, func(i int) *Reply { return buyers[i].Buy(sale) })

	assert.Equal(t, map[string]int{"ok": all - won, "already_ordered": won}, Tally(second))
	for i, r := range first {
		assert.Equal(t, r.OK().Data, second[i].Data)
	}
	assert.EqualValues(t, 1000-all, s.Stock(sale))
	assert.EqualValues(t, all, issuedToday(s))
}

func TestWindowIncludesItsStartButNotItsEnd(t *testing.T) {
	s := Start(t)
	begin := time.Now().Add(time.Hour).Truncate(time.Second)
	end := begin.Add(time.Hour)
	sale, buyers := s.NewShop().Sale(5, M{"beginTime": begin, "endTime": end}), s.Users(3)

	// Twice each: SQL gives the first refusal after a load, and the gate the second.
	for range 2 {
		s.Clock.Set(begin.Add(-time.Second))
		assert.Equal(t, "秒杀尚未开始", buyers[0].Buy(sale).Refused("not_started").ErrorMsg)
	}
	s.DeleteKeys(t, "seckill:*")
	for range 2 {
		s.Clock.Set(end)
		assert.Equal(t, "秒杀已经结束", buyers[0].Buy(sale).Refused("ended").ErrorMsg)
	}
	assert.EqualValues(t, 5, s.Stock(sale))
	assert.EqualValues(t, 0, issuedToday(s))

	s.Clock.Set(begin)
	buyers[1].Buy(sale).OK()
	s.Clock.Set(end.Add(-time.Millisecond))
	buyers[2].Buy(sale).OK()
}

func TestBuyingWhatIsNoFlashSaleLeavesNoKey(t *testing.T) {
	s := Start(t)
	ordinary, buyer := s.NewShop().Ordinary(), s.User()

	assert.Equal(t, "优惠券不存在", buyer.Buy(999999).Refused("not_found").ErrorMsg)
	for _, id := range []string{"abc", "-1", "0", "99999999999999999999"} {
		buyer.Post(nil, "/voucher-order/seckill/%s", id).Invalid("id")
	}
	assert.Contains(t, buyer.Buy(ordinary).Invalid("id").ErrorMsg, "普通券")
	assert.Empty(t, s.RedisKeys(t, "seckill:*"))
	assert.Empty(t, s.RedisKeys(t, "*icr:*"))
}

func TestPausingAndRestockingReachTheGateAtOnce(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	sale, buyers := shop.Sale(1), s.Users(3)
	buyers[0].Buy(sale).OK()
	buyers[1].Buy(sale).Refused("sold_out")

	assert.EqualValues(t, 5, shop.Owner.Post(M{"delta": 5}, "/voucher/%d/stock", sale).OK().Int("stock"))
	buyers[1].Buy(sale).OK()
	shop.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d", sale).OK()
	buyers[2].Buy(sale).Refused("not_on_sale")
	shop.Owner.Do(http.MethodPatch, M{"status": 1}, "/voucher/%d", sale).OK()
	shop.Owner.Post(M{"delta": -5}, "/voucher/%d/stock", sale).Invalid("delta")
	shop.Owner.Post(M{"delta": -4}, "/voucher/%d/stock", sale).OK()
	buyers[2].Buy(sale).Refused("sold_out")
	assert.EqualValues(t, 2, s.Orders(sale))
}

func TestSoldOutCrowdStaysOffSQL(t *testing.T) {
	s := Start(t)
	sale, crowd := s.NewShop().Sale(1), s.Users(40)
	s.User().Buy(sale).OK()
	crowd[0].Buy(sale).Refused("sold_out")
	const referred = `voucherd_batch_size_sum{stage="commit"}`
	before, start := s.Metric(referred), time.Now()

	for _, buyer := range crowd {
		buyer.Buy(sale).Refused("sold_out")
	}

	// One buyer goes through each time that the gate reloads the sale, every 3 s.
	assert.LessOrEqual(t, s.Metric(referred)-before, 1+time.Since(start).Seconds()/3)
	for _, key := range s.RedisKeys(t, "*") {
		assert.NotEqual(t, time.Duration(-1), s.Redis.PTTL(t.Context(), key).Val(), "%s never expires", key)
	}
}

func TestGateCatchesUpWithOrdersWhoseIDsLieAhead(t *testing.T) {
	s := Start(t)
	shop, crowd := s.NewShop(), s.Users(30)
	const sold = 2500 // more than the gate reads at once
	sale := shop.Sale(sold)
	s.PlantOrders(t, Planting{ShopID: shop.ID, VoucherID: sale, Count: sold, PerTime: sold, Start: time.Now().Add(8 * time.Hour)})
	start := time.Now()

	for _, buyer := range crowd {
		buyer.Buy(sale).Refused("sold_out")
	}

	// One buyer goes through for each of the two pages, whenever the gate reloads the sale.
	assert.LessOrEqual(t, s.Metric(`voucherd_batch_size_sum{stage="commit"}`), 2*(2+time.Since(start).Seconds()/3))
}

func TestGateCountThatIsTooHighOversellsNothing(t *testing.T) {
	s := Start(t)
	sale, buyers := s.NewShop().Sale(3), s.Users(20)
	buyers[0].Buy(sale).OK()
	require.NoError(t, s.Redis.HSet(t.Context(), "seckill:stock:{"+strconv.FormatInt(sale, 10)+"}", "stock", 1000).Err())

	replies := Together(19, func(i int) *Reply { return buyers[i+1].Buy(sale) })

	assert.Equal(t, map[string]int{"ok": 2, "sold_out": 17}, Tally(replies))
	assert.EqualValues(t, 3, issuedToday(s))
}

func TestOrderIDSurvivesJavaScript(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	sale, buyer := shop.Sale(1), s.User()

	// The harness reads JSON as JSON.parse does: a number would lose its last digits.
	id := buyer.Buy(sale).OK().Text("")

	order := buyer.Get("/voucher-order/%s", id).OK()
	assert.Equal(t, id, order.Text("id"))
	assert.Equal(t, []int64{sale, shop.ID, buyer.Get("/user/me").Int("id"), 1, Price},
		[]int64{order.Int("voucherId"), order.Int("shopId"), order.Int("userId"), order.Int("status"), order.Int("payValue")})
	assert.Greater(t, s.Int(t, "SELECT id FROM tb_voucher_order WHERE id = "+id), int64(1)<<53)
	s.User().Get("/voucher-order/%s", id).Refused("not_found")
}
