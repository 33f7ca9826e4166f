package gateways_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/standin/webhook"
)

func TestReceiverThatHangsDelaysNoRefundAndMissesNothing(t *testing.T) {
	receiver := webhook.Start(t)
	receiver.Hang()
	s := startSite(t, receiver.Tweak)
	const workers = 16
	for range workers {
		s.move(s.order(), "cancel").OK()
	}
	hanging := 0
	require.Eventually(t, func() bool { hanging += len(receiver.Take()); return hanging == workers }, 10*time.Second, 10*time.Millisecond)

	id, _ := s.paidOrder(s.alipay)
	s.move(id, "refund").OK()
	require.Eventually(t, func() bool { return s.status(id) == isRefunded }, 10*time.Second, 10*time.Millisecond)
	require.Empty(t, receiver.Take(), "every worker is still waiting")

	receiver.AnswerWith(http.StatusOK, nil)
	s.gateways.Restart(s.Server)
	s.AwaitOutbox()
	told := map[string]int{}
	for _, post := range receiver.Take() {
		told[post.Type]++
	}
	assert.Equal(t, map[string]int{"order.cancelled": workers, "order.paid": 1, "order.refunded": 1}, told)
}
