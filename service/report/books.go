package report

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	reportrepo "github.com/voucherd/voucherd/repository/report"
)

// closingTime is how long after midnight the last transactions of a day may still commit.
const closingTime = time.Minute

// Books sums up business days.
type Books struct {
	reports *reportrepo.Reports
	ids     *orderrepo.IDs
	zone    *time.Location
	clock   model.Clock
}

func NewBooks(reports *reportrepo.Reports, ids *orderrepo.IDs, zone *time.Location, clock model.Clock) *Books {
	return &Books{reports, ids, zone, clock}
}

// Statement returns the shop's books for each business day of the period.
// They are summed from events, which are never changed, so a closed day stays as it is.
func (s *Books) Statement(ctx context.Context, actor model.Actor, period model.Period) ([]model.StatementDay, error) {
	now := s.clock.Now()
	days, err := period.Days(now, s.zone)
	if err != nil {
		return nil, err
	}
	var previous model.StatementDay
	earlier, err := s.reports.Flows(ctx, actor.ShopID, model.Period{To: days[0].Start})
	if err != nil {
		return nil, err
	}
	previous.Add(earlier)
	statement := make([]model.StatementDay, len(days))
	for i, day := range days {
		line := model.StatementDay{Date: day.Date(), Closed: now.After(day.End.Add(closingTime)), Unused: previous.Unused}
		during := model.Period{From: day.Start, To: day.End}
		if line.Orders, err = s.reports.CountOrders(ctx, actor.ShopID, during); err != nil {
			return nil, err
		}
		flows, err := s.reports.Flows(ctx, actor.ShopID, during)
		if err != nil {
			return nil, err
		}
		line.Add(flows)
		statement[i], previous = line, line
	}
	return statement, nil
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
