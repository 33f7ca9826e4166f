package wiring

import (
	idempotencyrepo "github.com/voucherd/voucherd/repository/idempotency"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	"github.com/voucherd/voucherd/service/idempotency"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/payment"
)

// wireMoves builds the Mover, and the services that move orders and balances.
func (b *builder) wireMoves() {
	codes, balances, payments := orderrepo.NewRedeemCodes(b.DB), orderrepo.NewBalances(b.DB), paymentrepo.NewPayments(b.DB)
	history := order.NewHistory(b.orders, b.shops, b.People, b.stages)
	b.mover = order.NewMover(orderrepo.NewWriter(b.DB), balances, payments, paymentrepo.NewCheckouts(b.DB), outboxrepo.NewOutbox(b.DB),
		b.gate, history, b.webhooks, b.stages, b.Config.Zone, b.Clock, b.Metrics)
	b.Orders = order.NewOrders(b.orders, order.NewRedeemCodes(codes, b.stages), payments, b.shops, b.People, history, b.mover,
		b.stages, b.Config.Zone)
	b.Counter = order.NewCounter(b.orders, codes, b.shops, b.People, history, b.mover, payment.AfterUndo, b.limiter, b.Config.Zone, b.Clock)
	b.Balances = order.NewBalances(balances, b.shops, b.staff, b.People, b.stages, b.Config.Zone, b.Clock)
	b.Attempts = idempotency.NewAttempts(idempotencyrepo.NewTables(b.DB), b.shops.HeadOf, b.limiter, b.Clock)
	b.Sweeper = order.NewSweeper(b.orders, b.mover, b.Clock)
}
