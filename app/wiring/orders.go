package wiring

import (
	"context"

	"github.com/voucherd/voucherd/importer"
	idempotencyrepo "github.com/voucherd/voucherd/repository/idempotency"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	"github.com/voucherd/voucherd/service/idempotency"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/payment"
	"github.com/voucherd/voucherd/service/report"
)

// wireMoves builds the Mover, and the services that move orders and balances.
func (b *builder) wireMoves() {
	codes, balances, payments := orderrepo.NewRedeemCodes(b.DB), orderrepo.NewBalances(b.DB), paymentrepo.NewPayments(b.DB)
	history := order.NewHistory(b.orders, b.shops, b.People, b.stages)
	b.mover = order.NewMover(orderrepo.NewWriter(b.DB), balances, payments, paymentrepo.NewCheckouts(b.DB), outboxrepo.NewOutbox(b.DB),
		b.gate, history, b.stages, b.Config.Zone, b.Clock, b.Metrics)
	b.Orders = order.NewOrders(b.orders, order.NewRedeemCodes(codes, b.stages), payments, b.shops, b.People, history, b.mover,
		b.stages, b.Config.Zone, b.Clock)
	b.Counter = order.NewCounter(b.orders, codes, b.shops, b.People, history, b.mover, payment.AfterUndo, b.limiter, b.Config.Zone, b.Clock)
	b.Balances = order.NewBalances(balances, b.People, b.stages, b.Clock)
	b.Attempts = idempotency.NewAttempts(idempotencyrepo.NewTables(b.DB), b.shops.HeadOf, b.limiter, b.Clock)
	b.Sweeper = order.NewSweeper(b.orders, b.mover, b.Clock)
}

func (b *builder) wireReports() {
	reports := reportrepo.NewReports(b.DB)
	imported := func(ctx context.Context) error { return importer.CheckFinished(ctx, b.DB) }
	b.Summarizer = report.NewSummarizer(reportrepo.NewSummaries(b.DB), imported, b.Config.Zone, b.Clock)
	b.OrderSearch = report.NewOrderSearch(reports, b.Summarizer, b.orders, b.People)
	b.Books = report.NewBooks(reports, b.Summarizer, b.shops, b.ids, b.Config.Zone, b.Clock)
	b.Progress = report.NewProgress(reports, b.Summarizer, b.vouchers, b.Config.Zone, b.Clock)
}
