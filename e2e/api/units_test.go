package api_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestEachUnitIsOneOrderAndNoneIsAboveTheLimit(t *testing.T) {
	for name, prepare := range map[string]func(*life){"with Redis": func(*life) {}, "without": func(l *life) { l.LoseRedis() }} {
		t.Run(name, func(t *testing.T) {
			l := startLife(t)
			sale, other := l.shop.Sale(2, M{"limitPerBuyer": 2}), l.User()
			prepare(l)

			l.buyer.BuyUnit(sale, 3).Refused("limit_reached")
			second, first := l.buyer.BuyUnit(sale, 2).OK().Text(""), l.win(sale)
			assert.Equal(t, []int64{1, 2}, []int64{l.view(first).Int("unit"), l.view(second).Int("unit")})
			other.Buy(sale).Refused("sold_out")
			l.buyer.BuyUnit(sale, 3).Refused("limit_reached")
			assert.Equal(t, first, l.buyer.BuyUnit(sale, 1).Refused("already_ordered").Data)

			assert.Nil(t, l.move(first, "cancel").OK().At("unit"))
			other.Buy(sale).OK()
			l.User().Buy(sale).Refused("sold_out")
			l.buyer.Buy(sale).Refused("sold_out")
			assert.Equal(t, second, l.buyer.BuyUnit(sale, 2).Refused("already_ordered").Data, "neither the cancel nor the refusal took the buyer's mark")
			for _, unit := range []string{"0", "-1", "one"} {
				l.buyer.Post(nil, "/voucher-order/seckill/%d?unit=%s", sale, unit).Invalid("unit")
			}
		})
	}
}

func TestCrowdThatAsksTwiceForEveryUnitGetsEachOnce(t *testing.T) {
	const buyers, limit, stock = 20, 3, 50
	s := Start(t)
	sale, crowd := s.NewShop().Sale(stock, M{"limitPerBuyer": limit}), s.Users(buyers)
	ask := func(i int) *Reply { return crowd[i%buyers].BuyUnit(sale, 1+i/buyers%(limit+1)) }

	won := Tally(Together(2*buyers*(limit+1), ask))["ok"]
	for i := range buyers * limit { // a unit may have been out of reach for a moment
		won += Tally([]*Reply{ask(i)})["ok"]
	}

	assert.Equal(t, []int64{stock, stock, 0}, []int64{int64(won), s.Orders(sale), s.Stock(sale)})
	assert.EqualValues(t, limit, s.Int(t, "SELECT MAX(live) FROM tb_voucher_order"))
}

func TestLoweredLimitCountsTheUnitsThatABuyerHolds(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(9, M{"limitPerBuyer": 3})
	second, third := l.buyer.BuyUnit(sale, 2).OK().Text(""), l.buyer.BuyUnit(sale, 3).OK().Text("")

	l.edit(sale, M{"limitPerBuyer": 2}).OK()
	l.buyer.Buy(sale).Refused("limit_reached")
	assert.Equal(t, third, l.buyer.BuyUnit(sale, 3).Refused("already_ordered").Data)
	l.edit(sale, M{"limitPerBuyer": 1}).OK()
	assert.Equal(t, second, l.buyer.Buy(sale).Refused("already_ordered").Data)
}

func TestBidAboveTheLimitTakesNoUnitFromOthers(t *testing.T) {
	s := Start(t)
	shop, crowd := s.NewShop(), s.Users(20)
	for range 5 {
		sale := shop.Sale(1)
		replies := Together(len(crowd), func(i int) *Reply { return crowd[i].BuyUnit(sale, 1+min(i, 1)) })
		require.True(t, replies[0].Success, "%s", replies[0])
	}
}

// The mark is looked at, since the race that would show its loss cannot be brought about at will.
func TestRefusedBidKeepsTheMarkUnderWhichAnotherMayBeWinning(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(1)
	marked := func() bool {
		return l.Redis.HExists(t.Context(), fmt.Sprintf("seckill:order:{%d}", sale), fmt.Sprint(accountID(l.buyer))).Val()
	}
	l.buyer.BuyUnit(sale, 2).Refused("limit_reached")
	assert.True(t, marked())

	l.User().Buy(sale).OK()
	l.buyer.Buy(sale).Refused("sold_out")
	assert.False(t, marked(), "or a sold-out crowd would keep reaching SQL")
}

func TestRevivedOrderTakesAFreeUnitWithinTheLimit(t *testing.T) {
	l := startLife(t)
	sale := l.shop.Sale(9, M{"limitPerBuyer": 2})
	revived, left := l.win(sale), l.buyer.BuyUnit(sale, 2).OK().Text("")
	l.tell(revived, "paid T1, refunded T1")
	l.tell(left, "paid T1, refunded T1")
	l.win(sale)

	l.edit(sale, M{"limitPerBuyer": 1}).OK()
	l.tell(left, "paid T3")
	assert.Equal(t, isRefunded, l.status(left), "the present limit counts too")
	l.edit(sale, M{"limitPerBuyer": 3}).OK()

	l.tell(revived, "paid T2")
	l.tell(left, "paid T2")

	assert.Equal(t, []int64{isPaid, 2, isRefunded}, []int64{l.status(revived), l.view(revived).Int("unit"), l.status(left)})
}
