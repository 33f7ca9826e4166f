package report

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
	"github.com/voucherd/voucherd/pkg/seq"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
)

// maxPoints is about as many bars as a chart can show.
const maxPoints = 60

var chartSteps = []time.Duration{
	time.Second, 5 * time.Second, 15 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute,
	time.Hour, 3 * time.Hour, 6 * time.Hour, 24 * time.Hour,
}

// Progress shows staff how the vouchers of their shop are selling.
type Progress struct {
	reports    *reportrepo.Reports
	summarizer *Summarizer
	vouchers   *shoprepo.Vouchers
	zone       *time.Location
	clock      model.Clock
}

func NewProgress(reports *reportrepo.Reports, summarizer *Summarizer, vouchers *shoprepo.Vouchers, zone *time.Location, clock model.Clock,
) *Progress {
	return &Progress{reports, summarizer, vouchers, zone, clock}
}

// Vouchers returns a page of the shop's vouchers, or unless seriesID is 0 of one series, with their orders counted by status.
// The newest come first, unless runningFirst is set.
func (s *Progress) Vouchers(ctx context.Context, actor model.Actor, seriesID int64, runningFirst bool, page model.Page,
) (list model.List[model.StaffVoucher], err error) {
	order := shoprepo.NewestVouchersFirst()
	if runningFirst {
		order = shoprepo.RunningVouchersFirst(s.clock.Now())
	}
	vouchers, err := s.vouchers.Page(ctx, actor.ShopID, seriesID, order, page)
	if err != nil {
		return list, err
	}
	list.Total = vouchers.Total
	list.Items, err = s.withCounts(ctx, actor.ShopID, vouchers.Items)
	return list, err
}

func (s *Progress) withCounts(ctx context.Context, shopID int64, vouchers []model.Voucher) ([]model.StaffVoucher, error) {
	s.summarizer.noteViewed(shopID)
	counts, err := s.reports.OrderCounts(ctx, shopID, seq.Map(vouchers, func(v model.Voucher) int64 { return v.ID }))
	return seq.Map(vouchers, func(v model.Voucher) model.StaffVoucher {
		return model.StaffVoucher{Voucher: v, Total: v.Total, Entries: v.Entries(), Orders: counts[v.ID]}
	}), err
}

// Chart returns a voucher with its orders over time from the first to the last.
func (s *Progress) Chart(ctx context.Context, actor model.Actor, voucherID int64) (p model.Progress, err error) {
	v, err := s.vouchers.AtShop(ctx, actor.ShopID, voucherID)
	if err != nil {
		return p, err
	}
	counted, err := s.withCounts(ctx, actor.ShopID, []model.Voucher{*v})
	if err != nil {
		return p, err
	}
	p.StaffVoucher, p.StepSeconds = counted[0], 1
	firstID, lastID, err := s.reports.OrderIDRange(ctx, actor.ShopID, voucherID)
	if err != nil || firstID == 0 {
		return p, err
	}
	first, last := idworker.Time(firstID), idworker.Time(lastID)
	step := chartStep(last.Sub(first))
	midnight := model.DayOf(first, s.zone).Start // so that steps fall on the business zone's hours and days
	origin := idworker.Floor(midnight.Add(first.Sub(midnight).Truncate(step)))
	counts, err := s.reports.OrdersPerStep(ctx, actor.ShopID, voucherID, origin, step)
	p.StepSeconds = int64(step.Seconds())
	for start, at := idworker.Time(origin), time.Duration(0); !start.Add(at).After(last); at += step {
		p.Points = append(p.Points, model.ProgressPoint{Time: start.Add(at), Orders: counts[at]})
	}
	return p, err
}

func chartStep(span time.Duration) time.Duration {
	for _, step := range chartSteps {
		if span < step*maxPoints {
			return step
		}
	}
	const day = 24 * time.Hour
	return (span / maxPoints).Truncate(day) + day
}
