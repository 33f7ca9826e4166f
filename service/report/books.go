package report

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	reportrepo "github.com/voucherd/voucherd/repository/report"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
)

// closingTime is how long after midnight the last transactions of a day may still commit.
const closingTime = time.Minute

// Books sums up business days.
type Books struct {
	reports    *reportrepo.Reports
	summarizer *Summarizer
	shops      *shoprepo.Shops
	ids        *orderrepo.IDs
	zone       *time.Location
	clock      model.Clock
}

func NewBooks(reports *reportrepo.Reports, summarizer *Summarizer, shops *shoprepo.Shops, ids *orderrepo.IDs, zone *time.Location, clock model.Clock,
) *Books {
	return &Books{reports, summarizer, shops, ids, zone, clock}
}

// Statement returns the shop's books for each business day of the period.
// They are summed from events, which are never changed, so a closed day stays as it is.
func (s *Books) Statement(ctx context.Context, actor model.Actor, period model.Period) ([]model.StatementDay, error) {
	now := s.clock.Now()
	days, err := period.Days(now, s.zone)
	if err != nil {
		return nil, err
	}
	s.summarizer.noteViewed(actor.ShopID)
	totals, err := s.reports.TotalsBefore(ctx, actor.ShopID, midnights(days))
	if err != nil {
		return nil, err
	}
	chain, err := s.chainNames(ctx, actor.ShopID, totals)
	if err != nil {
		return nil, err
	}
	statement := statementOf(days, totals, now)
	if chain != nil {
		for i := range statement {
			statement[i].SplitByBranch(totals[i], totals[i+1], actor.ShopID, chain)
		}
	}
	return statement, nil
}

// midnights lists the start of the first day, and the end of each.
func midnights(days []model.Day) []time.Time {
	return append([]time.Time{days[0].Start}, seq.Map(days, func(d model.Day) time.Time { return d.End })...)
}

// statementOf takes the totals before each of the days' midnights.
func statementOf(days []model.Day, totals []model.Totals, now time.Time) []model.StatementDay {
	statement := make([]model.StatementDay, len(days))
	for i, day := range days {
		statement[i] = model.StatementDay{Date: day.Date(), Closed: now.After(day.End.Add(closingTime)), Figures: model.FiguresBetween(totals[i], totals[i+1])}
	}
	return statement
}

// chainNames names the shop and all that have redeemed for it, even if they have left its chain. It is nil for a shop that is no head.
func (s *Books) chainNames(ctx context.Context, shopID int64, totals []model.Totals) (map[int64]string, error) {
	branches := model.BranchSums{}
	for _, t := range totals {
		maps.Copy(branches, t.Branches)
	}
	if len(branches) == 0 {
		if isHead, err := s.shops.HasBranches(ctx, shopID); !isHead {
			return nil, err
		}
	}
	return s.shops.NamesByID(ctx, slices.AppendSeq([]int64{shopID}, maps.Keys(branches)))
}

// Daily compares, for each day, the order IDs that were issued with the orders that SQL holds.
func (s *Books) Daily(ctx context.Context, period model.Period) ([]model.DailyCount, error) {
	days, err := period.Days(s.clock.Now(), s.zone)
	if err != nil {
		return nil, err
	}
	counts := make([]model.DailyCount, len(days))
	for i, day := range days {
		if counts[i], err = s.ids.Daily(ctx, day); err != nil {
			return nil, err
		}
	}
	return counts, nil
}
