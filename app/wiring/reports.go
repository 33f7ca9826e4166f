package wiring

import (
	"context"

	"github.com/voucherd/voucherd/importer"
	changelogrepo "github.com/voucherd/voucherd/repository/changelog"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	"github.com/voucherd/voucherd/service/report"
)

func (b *builder) wireReports() {
	reports := reportrepo.NewReports(b.DB)
	imported := func(ctx context.Context) error { return importer.CheckFinished(ctx, b.DB) }
	b.Summarizer = report.NewSummarizer(reportrepo.NewSummaries(b.DB), imported, b.Config.Zone, b.Clock)
	b.OrderSearch = report.NewOrderSearch(reports, b.Summarizer, b.orders, b.People, b.PaymentLists)
	b.SiteSearch = report.NewSiteSearch(reports, b.orders, b.shops, b.People, b.PaymentLists)
	b.HeldBalances = report.NewHeldBalances(reports, b.People)
	b.Books = report.NewBooks(reports, b.Summarizer, b.shops, b.ids, b.Config.Zone, b.Clock)
	b.Progress = report.NewProgress(reports, b.Summarizer, b.vouchers, b.Config.Zone, b.Clock)
	b.Changes = report.NewChanges(changelogrepo.NewChanges(b.DB), b.shops, b.People)
}
