package api_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// fromSQL reports whether an order ID's sequence lies in [2^29, 2^30).
func fromSQL(t *testing.T, id string) bool {
	n, err := strconv.ParseInt(id, 10, 64)
	require.NoError(t, err)
	return uint32(n)>>29 == 1
}

func TestAWholeSaleRunsWithoutRedisAndIsCountedAfterwards(t *testing.T) {
	s := Start(t)
	sale, buyers := s.NewShop().Sale(21), s.Users(50)
	before := s.User().Buy(sale).OK().Text("")
	assert.Zero(t, s.Int(t, "SELECT COUNT(*) FROM tb_sequence"), "a counter's start needs no block")
	mend := s.LoseRedis()

	first := Together(50, func(i int) *Reply { return buyers[i].Buy(sale) })
	again := Together(50, func(i int) *Reply { return buyers[i].Buy(sale) })

	assert.Equal(t, map[string]int{"ok": 20, "sold_out": 30}, Tally(first))
	assert.Equal(t, map[string]int{"already_ordered": 20, "sold_out": 30}, Tally(again))
	for i, r := range first {
		assert.Equal(t, r.Data, again[i].Data)
		if r.Success {
			assert.True(t, fromSQL(t, r.Text("")))
		}
	}
	assert.False(t, fromSQL(t, before))
	assert.EqualValues(t, 20, s.Metric("voucherd_fallback_ids_total"))
	s.Anonymous().Get("/readyz").OK()
	assert.True(t, s.Admin().Get("/stats/daily").OK().Bool("29.redisDown"))

	mend()
	assert.False(t, fromSQL(t, s.User().Buy(s.NewShop().Sale(1)).OK().Text("")))
	require.Eventually(t, func() bool { return issuedToday(s) == 22 }, 10*time.Second, 100*time.Millisecond)
	assert.Equal(t, 1, strings.Count(s.Log.String(), "degraded: Redis is down"))
	assert.Equal(t, 1, strings.Count(s.Log.String(), "Redis is back"))
}

func TestAnOutagesOrdersAreCountedThoughTheirInstanceIsGone(t *testing.T) {
	s := Start(t)
	sale, cutOff := s.NewShop().Sale(2), s.TwinWithoutRedis()
	s.User().Buy(sale).OK()
	s.User().On(cutOff).Buy(sale).OK()
	require.NoError(t, cutOff.App.Stop())
	require.EqualValues(t, 1, issuedToday(s))

	require.Eventually(t, func() bool {
		s.Clock.Advance(time.Second)
		return issuedToday(s) == 2
	}, 20*time.Second, 50*time.Millisecond)
}

func TestBuyersWhomSQLLetsPastAHealthyGateDoNotProlongAnOutage(t *testing.T) {
	s := Start(t)
	s.Clock.Set(time.Now())
	sale, winner := s.NewShop().Sale(2), s.User()
	mend := s.LoseRedis()
	s.User().Buy(sale).OK()
	mend()
	s.Clock.Advance(6 * time.Second)
	notices := s.Int(t, "SELECT MAX(number) FROM tb_notice")
	require.NoError(t, s.Redis.HSet(t.Context(), "seckill:stock:{"+strconv.FormatInt(sale, 10)+"}",
		"lease", "x", "stock", 0, "shop", 1, "status", 1, "opens", 0, "closes", 1<<50).Err())

	winner.Buy(sale).OK()

	assert.Equal(t, notices, s.Int(t, "SELECT MAX(number) FROM tb_notice"))
	assert.True(t, s.Redis.HExists(t.Context(), "seckill:order:{"+strconv.FormatInt(sale, 10)+"}", strconv.FormatInt(winner.Get("/user/me").Int("id"), 10)).Val())
}

func TestWithoutRedisACrowdIsRefusedWithoutTheStockLock(t *testing.T) {
	s := Start(t)
	shop, buyer := s.NewShop(), s.User()
	soldOut, paused, ordinary := shop.Sale(1), shop.Sale(2), shop.Ordinary()
	early := shop.Sale(1, M{"beginTime": time.Now().Add(3 * time.Hour), "endTime": time.Now().Add(4 * time.Hour)})
	ended := shop.Sale(2, M{"endTime": time.Now().Add(time.Minute)})
	winner, ids := s.User(), map[int64]string{}
	for _, sale := range []int64{soldOut, paused, ended} {
		ids[sale] = winner.Buy(sale).OK().Text("")
	}
	shop.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d", paused).OK()
	s.Clock.Advance(2 * time.Minute)
	s.LoseRedis()
	const commits = `voucherd_batch_size_count{stage="commit"}`
	before := s.Metric(commits)

	for sale, code := range map[int64]string{soldOut: "sold_out", paused: "not_on_sale", early: "not_started", ended: "ended", ordinary: "invalid", 999999: "not_found"} {
		buyer.Buy(sale).Refused(code)
	}
	for sale, id := range ids {
		assert.Equal(t, id, winner.Buy(sale).Refused("already_ordered").Data)
	}
	assert.Equal(t, before, s.Metric(commits))

	winner.Post(nil, "/voucher-order/%s/cancel", ids[soldOut]).OK()
	buyer.Buy(soldOut).OK()
}

func TestPayingTheCounterAndTheConsoleWorkWithoutRedis(t *testing.T) {
	l := startLife(t)
	l.LoseRedis()
	listed := func() []any { return l.Anonymous().Get("/voucher/list/%d", l.shop.ID).OK().Each("", "title") }
	require.Empty(t, listed())
	sale, ordinary := l.shop.Sale(2, M{"title": "Sale"}), l.shop.Ordinary(M{"title": "Ordinary"})
	assert.Equal(t, []any{"Sale", "Ordinary"}, listed(), "the clock stands still, so only the edit can have ended the copy")
	l.Anonymous().Get("/shop/%d", l.shop.ID).OK()

	won, bought := l.pay(l.win(sale)), l.order(ordinary)
	l.notify("paid", bought, "T1").OK()
	l.counter("redeem", M{"code": l.code(won)}).OK()
	l.move(bought, "refund").OK()

	assert.Equal(t, []int64{isRedeemed, isRefunding}, []int64{l.status(won), l.status(bought)})
	assert.EqualValues(t, 2, l.shop.Owner.Get("/shop/%d/orders", l.shop.ID).OK().Total)
	l.statement(l.today())
}

func TestLimitsStillHoldWithoutRedis(t *testing.T) {
	l := startLife(t)
	code, user := l.code(l.pay(l.order(l.shop.Ordinary()))), userWithPassword(t, l.Server, "open sesame")
	l.LoseRedis()

	for range 10 {
		l.counter("redeem", M{"code": "000000000000"}).Refused("not_found")
	}
	l.counter("redeem", M{"code": code}).Refused("rate_limited")

	for range 5 {
		passwordLogin(l.Server, user.Phone, "open sesame").OK() // a right guess is given back
		passwordLogin(l.Server, user.Phone, "wrong").Refused("invalid_password")
	}
	passwordLogin(l.Server, user.Phone, "open sesame").Refused("rate_limited")
}

func TestLoginCodesSayThatTheyAreUnavailableWithoutRedis(t *testing.T) {
	s := startWithSMS(t)
	const early, late = "13700000001", "13700000002"
	s.askForCode(early).OK()
	login := func() *Reply { return s.Anonymous().Post(M{"phone": early, "code": s.code(early)}, "/user/login") }
	mend := s.LoseRedis()

	for _, r := range []*Reply{s.askForCode(late), s.askForCode(late), login()} {
		assert.Contains(t, r.Refused("sms_unavailable").ErrorMsg, "验证码登录暂时不可用")
	}
	_, sent := s.codes.Load(late)
	assert.False(t, sent)

	mend()
	login().OK()
	s.askForCode(late).OK()
}

func TestNoLoggedOutTokenRevivesWhenRedisComesBackWithOldData(t *testing.T) {
	s := Start(t)
	before, during, changer := s.User(), s.User(), userWithPassword(t, s, "open sesame")
	thief := s.WithToken(passwordLogin(s, changer.Phone, "open sesame").OK().Text(""))
	ended := []*Client{before, during, thief}
	for _, c := range ended {
		c.Get("/user/me").OK()
	}
	cached := map[string]string{}
	for _, key := range s.RedisKeys(t, "login:token:*") {
		cached[key] = s.Redis.Get(t.Context(), key).Val()
	}
	require.Len(t, cached, len(ended))

	before.Post(nil, "/user/logout").OK()
	mend := s.LoseRedis()
	during.Post(nil, "/user/logout").OK()
	changer.Do(http.MethodPut, M{"password": "close sesame", "oldPassword": "open sesame"}, "/user/password").OK()
	mend()
	for key, user := range cached {
		require.NoError(t, s.Redis.Set(t.Context(), key, user, time.Minute).Err())
	}

	for range 2 {
		for _, c := range ended {
			c.Get("/user/me").Refused("unauthorized")
		}
		changer.Get("/user/me").OK()
		s.Restart()
	}
}

func TestAnInstanceWithoutRedisKeepsTheOthersTruthful(t *testing.T) {
	s := Start(t)
	cutOff := s.TwinWithoutRedis()
	sale, first, winner, leaver := s.NewShop().Sale(1), s.User(), s.User(), s.User()
	cutOff.Anonymous().Get("/readyz").OK()
	assert.Equal(t, []float64{1, 0}, []float64{s.Metric(RedisUp), cutOff.Metric(RedisUp)})
	returned := first.Buy(sale).OK().Text("")
	leaver.Buy(sale).Refused("sold_out")

	first.On(cutOff).Post(nil, "/voucher-order/%s/cancel", returned).OK()
	id := winner.On(cutOff).Buy(sale).OK().Text("")
	leaver.On(cutOff).Post(nil, "/user/logout").OK()

	assert.Equal(t, id, winner.Buy(sale).Refused("already_ordered").Data)
	first.Buy(sale).Refused("sold_out")
	leaver.Get("/user/me").Refused("unauthorized")
}

func TestGateFindsAnOutagesWinnersBehindItsCursor(t *testing.T) {
	l := startLife(t)
	l.Clock.Set(time.Now())
	sale, first, winner, loser := l.shop.Sale(2), l.User(), l.User(), l.User()
	revived := l.win(sale)
	cursor := first.Buy(sale).OK().Text("")
	l.tell(revived, "paid T1, refunded T1")
	cursor = max(cursor, loser.Buy(sale).OK().Text(""))
	l.User().Buy(sale).Refused("sold_out") // the gate reads the buyers so far
	mend := l.LoseRedis()
	l.Clock.Advance(-time.Minute)
	l.Restart() // another instance, whose clock is behind
	l.shop.Owner.With("Idempotency-Key", "more").Post(M{"delta": 2}, "/voucher/%d/stock", sale).OK()
	id := winner.Buy(sale).OK().Text("")
	require.Less(t, id, cursor)
	l.tell(revived, "paid T2")
	require.Zero(t, l.Stock(sale))
	mend()

	// The gate's count lasts 3 s in Redis's own time, which is less than an outage's notice does.
	l.Clock.Advance(2 * time.Minute)
	l.DeleteKeys(t, "seckill:stock:*")
	const checks = `voucherd_batch_size_count{stage="gate_sql"}`
	before := l.Metric(checks)
	for range 2 {
		l.User().Buy(sale).Refused("sold_out")
	}
	assert.Equal(t, id, winner.Buy(sale).Refused("already_ordered").Data)
	assert.Equal(t, revived, l.buyer.Buy(sale).Refused("already_ordered").Data)
	assert.Equal(t, before, l.Metric(checks), "the gate should be on its own again")
}
