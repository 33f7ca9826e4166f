package report

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// TotalsBefore sums up all that the shop had done before each of the times, which must rise.
// That is quickest for a time at which a span ends, as one does after each day on which anything happened.
func (r *Reports) TotalsBefore(ctx context.Context, shopID int64, times []time.Time) ([]model.Totals, error) {
	return readShop(ctx, r.db, shopID, func(shop shopReader) ([]model.Totals, error) {
		spans, err := sqldb.All[span](shop.spans().Where("end_time IN ?", times))
		if err != nil {
			return nil, err
		}
		ending := map[int64]span{}
		for _, s := range spans {
			ending[s.EndTime.UnixMilli()] = s
		}
		totals, sum := make([]model.Totals, len(times)), runningTotals{shop: shop}
		for i, t := range times {
			if s, ok := ending[t.UnixMilli()]; ok {
				sum.skipTo(s)
			} else if err := sum.advance(t, times[len(times)-1]); err != nil {
				return nil, err
			}
			totals[i] = sum.totals
		}
		return totals, nil
	})
}

// runningTotals goes forward through a shop's past.
type runningTotals struct {
	shop       shopReader
	totals     model.Totals
	until      time.Time // what totals covers
	quietUntil time.Time // if after until, nothing happened between them
}

func (s *runningTotals) skipTo(end span) {
	if end.EndTime.After(s.until) {
		s.totals, s.until = end.totals(), end.EndTime
	}
}

// advance adds all that came before t. It looks ahead as far as horizon, so that a run of quiet days costs one look.
func (s *runningTotals) advance(t, horizon time.Time) error {
	if !s.quietUntil.After(s.until) {
		next, err := s.shop.rowTime(s.until, 0)
		if err != nil {
			return err
		}
		s.quietUntil = earliest(next, horizon)
	}
	if s.quietUntil.Before(t) {
		before, err := s.shop.spanBefore(t)
		if err != nil {
			return err
		}
		s.skipTo(before)
		rest, err := s.shop.sumRows(model.Period{From: s.until, To: t})
		if err != nil {
			return err
		}
		s.totals = s.totals.Plus(rest)
	}
	s.until = t
	return nil
}

// sumRows reads every order and event of the period.
func (r shopReader) sumRows(period model.Period) (totals model.Totals, err error) {
	if totals.Orders, err = r.countOrders(model.OrderQuery{Period: period}); err != nil {
		return totals, err
	}
	totals.Flows, err = sqldb.All[model.Flow](r.events(period).
		Select("from_status, to_status, pay_type, COUNT(*) AS count, SUM(amount) AS amount").Group("from_status, to_status, pay_type"))
	if err == nil && slices.ContainsFunc(totals.Flows, func(f model.Flow) bool { return f.FromStatus == model.Redeemed || f.ToStatus == model.Redeemed }) {
		totals.Branches, err = r.sumBranches(period)
	}
	return totals, err
}

// sumBranches reads the whole row of each redemption, since the index has no branch. So it first asks whether there can be any.
func (r shopReader) sumBranches(period model.Period) (model.BranchSums, error) {
	if sold, err := r.hasSoldForBranches(); !sold {
		return nil, err
	}
	const sign = "CASE to_status WHEN 3 THEN 1 ELSE -1 END"
	rows, err := sqldb.All[model.ShopSum](r.events(period).Where("(from_status = 3 OR to_status = 3) AND branch_id <> 0").
		Select("branch_id AS shop_id, SUM(" + sign + ") AS count, SUM(amount * " + sign + ") AS amount").Group("branch_id"))
	sums := model.BranchSums{}
	for _, row := range rows {
		sums[row.ShopID] = row.Sum
	}
	return sums, err
}

// hasSoldForBranches looks at the present terms first, since an edit moves them to the past ones.
func (r shopReader) hasSoldForBranches() (found bool, err error) {
	for _, table := range []string{r.db.WithIndex("tb_voucher", "ix_voucher_chain"), r.db.WithIndex("tb_past_terms", "ix_past_terms_chain")} {
		if found, err = sqldb.Exists(r.q.Table(table).Where("shop_id = ? AND all_branches = 1", r.shopID)); found || err != nil {
			break
		}
	}
	return found, err
}

// rowTime passes over skip orders and skip events since from, and returns the time of whichever is next, or zero.
func (r shopReader) rowTime(from time.Time, skip int) (first time.Time, err error) {
	since := model.Period{From: from}
	for _, rows := range []*gorm.DB{r.orders(model.OrderQuery{Period: since}), r.events(since)} {
		t, err := firstTime(rows.Order("create_time").Offset(skip), "create_time")
		if err != nil {
			return t, err
		}
		first = earliest(first, t)
	}
	return first, nil
}
