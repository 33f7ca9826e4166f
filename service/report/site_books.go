package report

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	reportrepo "github.com/voucherd/voucherd/repository/report"
)

// SiteStatement adds the statements of all shops up, day by day.
func (s *Books) SiteStatement(ctx context.Context, period model.Period) ([]model.StatementDay, error) {
	now := s.clock.Now()
	days, err := period.Days(now, s.zone)
	if err != nil {
		return nil, err
	}
	times, totals := midnights(days), make([]model.Totals, len(days)+1)
	err = s.reports.WalkShops(ctx, func(shops []reportrepo.ShopName) error {
		return s.reports.EachGain(ctx, seq.Map(shops, idOfShop), times, func(g reportrepo.Gain) { totals[g.Step] = totals[g.Step].Plus(g.Totals) })
	})
	for i := range days {
		totals[i+1] = totals[i].Plus(totals[i+1])
	}
	return statementOf(days, totals, now), err
}

func idOfShop(shop reportrepo.ShopName) int64 { return shop.ID }

// ByShop returns the books of a page of all shops, each for all the business days of the period.
func (s *Books) ByShop(ctx context.Context, period model.Period, page model.Page) (list model.List[model.ShopStatement], err error) {
	ends, err := s.endsOf(period)
	if err != nil {
		return list, err
	}
	shops, err := s.reports.Shops(ctx, page)
	if err != nil {
		return list, err
	}
	list.Total = shops.Total
	list.Items, err = s.ofShops(ctx, shops.Items, ends)
	return list, err
}

// ExportByShop hands all that ByShop would list to write, a page at a time.
func (s *Books) ExportByShop(ctx context.Context, period model.Period, write func([]model.ShopStatement) error) error {
	ends, err := s.endsOf(period)
	if err != nil {
		return err
	}
	return s.reports.WalkShops(ctx, func(shops []reportrepo.ShopName) error {
		statements, err := s.ofShops(ctx, shops, ends)
		if err != nil {
			return err
		}
		return write(statements)
	})
}

// endsOf returns the start of the period's first business day, and the end of its last.
func (s *Books) endsOf(period model.Period) ([]time.Time, error) {
	days, err := period.Days(s.clock.Now(), s.zone)
	if err != nil {
		return nil, err
	}
	return []time.Time{days[0].Start, days[len(days)-1].End}, nil
}

func (s *Books) ofShops(ctx context.Context, shops []reportrepo.ShopName, ends []time.Time) ([]model.ShopStatement, error) {
	ids, before, during := seq.Map(shops, idOfShop), map[int64]model.Totals{}, map[int64]model.Totals{}
	steps := []map[int64]model.Totals{before, during}
	if err := s.reports.EachGain(ctx, ids, ends, func(g reportrepo.Gain) { steps[g.Step][g.ShopID] = g.Totals }); err != nil {
		return nil, err
	}
	held, err := s.reports.HeldByShop(ctx, ids)
	return seq.Map(shops, func(shop reportrepo.ShopName) model.ShopStatement {
		figures := model.FiguresBetween(before[shop.ID], before[shop.ID].Plus(during[shop.ID]))
		return model.ShopStatement{ShopID: shop.ID, ShopName: shop.Name, Figures: figures, Held: held[shop.ID]}
	}), err
}
