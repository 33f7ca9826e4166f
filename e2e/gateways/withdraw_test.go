package gateways_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/e2e/standin/paycore"
)

func TestWithdrawalAndALateUndoSendMoneyBackAndCloseCheckouts(t *testing.T) {
	s := startSite(t)
	for _, w := range s.both {
		s.voucher = s.shop.Ordinary()
		used, usedTrade := s.paidOrder(w)
		s.shop.Cashier.Post(M{"code": s.buyer.Get("/voucher-order/%s", used).Text("redeemCode")}, "/shop/%d/redeem", s.shop.ID).OK()
		s.work(time.Hour)
		s.shop.Owner.Post(M{"orderId": used, "reason": "Never served", "refund": true}, "/shop/%d/redeem/undo", s.shop.ID).OK()
		paid, paidTrade := s.paidOrder(w)
		unpaid := s.order()
		open := s.scan(unpaid, w)

		s.shop.Owner.Post(nil, "/voucher/%d/withdraw", s.voucher).OK()
		s.finishRefunds()

		assert.Equal(t, []int64{isRefunded, isRefunded, isCancelled}, []int64{s.status(used), s.status(paid), s.status(unpaid)})
		s.assertSentOnce(w, usedTrade, "refund")
		s.assertSentOnce(w, paidTrade, "refund")
		assert.Equal(t, paycore.Closed, s.trade(w, open.Number).State)
	}
}
