package model

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheListedMovesArePossible(t *testing.T) {
	now := time.Date(2026, 11, 11, 12, 0, 0, 0, time.UTC)
	possible := func(status OrderStatus, payType PayType, due time.Time) (moves string) {
		order := Order{Status: status, PayType: payType, UseTime: &now, Live: new(1)}
		order.UseBy = &due
		order.DueTime = order.due()
		for _, move := range []Move{MovePlace, MovePay, MoveCancel, MoveExpire, MoveRedeem, MoveUndo, MoveRefund, MoveRefundSent} {
			if after, ok := order.After(Act{Move: move, PayType: PayBalance, Now: now}); ok {
				moves += fmt.Sprintf("%s:%d ", move, after.Status)
				assert.Equal(t, after.Status <= Redeemed, after.Live != nil, "%s gives the unit back only when the order dies", move)
			}
		}
		return moves
	}
	for _, c := range []struct {
		status          OrderStatus
		payType         PayType
		inTime, overdue string
	}{
		{Unpaid, NotPaid, "pay:2 cancel:4 redeem:3 ", "cancel:4 expire:4 "},
		{Paid, PayBalance, "redeem:3 refund:6 ", "expire:6 refund:6 "},
		{Paid, PayAlipay, "redeem:3 refund:5 ", "expire:5 refund:5 "},
		{Paid, PayWeChat, "redeem:3 refund:5 ", "expire:5 refund:5 "},
		{Paid, PayOther, "redeem:3 refund:5 ", "expire:5 refund:5 "},
		{Paid, PayFree, "cancel:4 redeem:3 refund:6 ", "cancel:4 expire:6 refund:6 "},
		{Redeemed, PayBalance, "undo:2 ", "undo:2 "},
		{Redeemed, PayCounter, "undo:1 ", "undo:1 "},
		{Cancelled, NotPaid, "", ""},
		{Refunding, PayWeChat, "refund_sent:6 ", "refund_sent:6 "},
		{Refunded, PayBalance, "", ""},
	} {
		assert.Equal(t, c.inTime, possible(c.status, c.payType, now.Add(time.Millisecond)), "%+v", c)
		assert.Equal(t, c.overdue, possible(c.status, c.payType, now), "%+v", c)
	}
}

func TestOnlyAGatewaysPaymentCanBeReplaced(t *testing.T) {
	for payType := NotPaid; payType <= PayOther; payType++ {
		var moves string
		for status := Unpaid; status <= Refunded; status++ {
			if after, ok := (Order{Status: status, PayType: payType}).After(Act{Move: MoveReplacePayment, PayType: PayWeChat}); ok {
				moves += fmt.Sprintf("%d:%d ", status, after.Status)
			}
		}
		assert.Equal(t, map[PayType]string{PayAlipay: "2:2 3:3 6:2 ", PayWeChat: "2:2 3:3 6:2 "}[payType], moves, payType)
	}
}

func TestOverdueOrderSaysWhenItExpiredBeforeItIsSwept(t *testing.T) {
	placed := time.Date(2026, 11, 11, 12, 0, 0, 0, time.UTC)
	order := NewOrder(&Voucher{PayWithin: new(int64(60)), UseBy: new(placed.Add(time.Hour))}, placed)

	refusal := order.WrongState(Act{Move: MovePay, Now: placed.Add(time.Minute)}, "", time.FixedZone("", 8*3600))

	assert.Equal(t, "The order expired at 2026-11-11 20:01:00", refusal.Message.En)
}
