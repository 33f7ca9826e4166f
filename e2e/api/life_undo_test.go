package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// The clock stands still here, so the two redemptions differ in nothing but their IDs.
func TestUndoOfAnEarlierRedemptionLeavesTheLaterOne(t *testing.T) {
	l := startLife(t)
	id := l.pay(l.order(l.shop.Ordinary()))
	code := M{"code": l.code(id)}
	first := l.counter("redeem", code).OK().Int("redemptionId")
	assert.Equal(t, first, l.counter("redeem/preview", code).OK().Int("redemptionId"))
	l.counter("redeem/undo", code).OK()
	second := l.counter("redeem", code).OK().Int("redemptionId")

	refusal := l.counter("redeem/undo", M{"orderId": id, "redemptionId": first}).Refused("wrong_state")
	assert.Equal(t, "redemptionId", refusal.Field)
	assert.Equal(t, isRedeemed, l.status(id))

	l.counter("redeem/undo", M{"orderId": id, "redemptionId": second}).OK()
	assert.Equal(t, isPaid, l.status(id))
}

func TestCounterSaysWhatCashGoesBack(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	cash, online := M{"code": l.code(l.order(voucher)), "collected": true}, M{"code": l.code(l.pay(l.order(voucher))), "collected": true}

	assert.Nil(t, l.counter("redeem", cash).OK().At("handBack"))
	assert.EqualValues(t, Price, l.counter("redeem/undo", cash).OK().Int("handBack"))
	assert.EqualValues(t, Price, l.counter("redeem", online).OK().Int("handBack"))
	assert.Nil(t, l.counter("redeem/undo", online).OK().At("handBack"))
}

func TestCounterListsWhatCanStillBeUndone(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	redeem := func(id string) *Reply { return l.counter("redeem", M{"orderId": id, "collected": true}).OK() }
	listed := func() *Reply { return l.shop.Cashier.Get("/shop/%d/redemptions", l.shop.ID).OK() }
	assert.Zero(t, listed().Len(""))
	old, again, undone, plain := l.order(voucher), l.order(voucher), l.order(voucher), l.order(voucher)
	redeem(old)
	l.Clock.Advance(6 * time.Minute)
	for _, id := range []string{again, undone} {
		redeem(id)
		l.counter("redeem/undo", M{"orderId": id}).OK()
	}
	redeem(plain)
	latest := redeem(again)

	assert.Equal(t, []any{again, plain, old}, listed().Each("", "id"))
	assert.Equal(t, latest.Data, listed().At("0"))
	l.Clock.Advance(5 * time.Minute)
	assert.Equal(t, []any{again, plain}, listed().Each("", "id"))
	other := l.NewShop()
	assert.Zero(t, other.Cashier.Get("/shop/%d/redemptions", other.ID).OK().Len(""))
}
