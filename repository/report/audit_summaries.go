package report

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// auditSummaries works each summary out again from the rows, and reports the first difference in each shop.
func (r *Reports) auditSummaries(ctx context.Context) (findings []string, err error) {
	q := r.db.Report(ctx)
	for after := int64(0); ; {
		shops, err := shopsAfter(q.Model(&span{}), after)
		if err != nil || len(shops) == 0 {
			return findings, err
		}
		for _, after = range shops {
			wrong, err := shopReader{r.db, q, after}.auditSummary()
			if err != nil {
				return nil, err
			}
			if wrong != "" && len(findings) < maxFindings {
				findings = append(findings, fmt.Sprintf("shop %d: the summary for reports differs from the orders and events %s", after, wrong))
			}
		}
	}
}

// auditSummary says where the summary is wrong, if anywhere.
func (r shopReader) auditSummary() (string, error) {
	wrong, err := r.firstWrongSpan()
	if err != nil || wrong.exists() {
		return "before " + wrong.EndTime.UTC().Format(time.RFC3339Nano), err
	}
	for after := int64(0); ; {
		ids, err := sqldb.Column[int64](r.q.Table("tb_voucher").Where("shop_id = ? AND id > ?", r.shopID, after).Order("id").Limit(model.MaxPageSize), "id")
		if err != nil || len(ids) == 0 {
			return "", err
		}
		if id, err := r.firstWrongVoucher(ids); err != nil || id != 0 {
			return fmt.Sprint("of voucher ", id), err
		}
		after = ids[len(ids)-1]
	}
}

func (r shopReader) firstWrongVoucher(ids []int64) (int64, error) {
	summed, asOf, err := r.summedVouchers(ids)
	if err != nil || asOf.IsZero() {
		return 0, err
	}
	placings, err := countPlacings(r.ordersOfVouchers(ids).Where("create_time < ?", asOf))
	if err != nil {
		return 0, err
	}
	moves, err := countMoves(r.ordersWithEvents(model.Period{To: asOf}, "ix_order_voucher", asOf).Where("o.voucher_id IN ?", ids))
	stored, want := voucherCounts{}.apply(summed...), voucherCounts{}.apply(placings...).apply(moves...)
	for _, id := range ids {
		if !maps.Equal(stored[id], want[id]) {
			return id, err
		}
	}
	return 0, err
}

func (r shopReader) firstWrongSpan() (span, error) {
	for previous := (span{}); ; {
		s, err := r.spanAt(previous.EndTime)
		if err != nil || !s.exists() {
			return span{}, err
		}
		added, err := r.sumRows(model.Period{From: previous.EndTime, To: s.EndTime})
		if err != nil {
			return span{}, err
		}
		want := previous.totals().Plus(added)
		if s.Orders != want.Orders || !slices.Equal(s.Flows, want.Flows) || !maps.Equal(s.Branches, want.Branches) ||
			previous.exists() && !s.StartTime.Equal(previous.EndTime) {
			return s, nil
		}
		if right, err := r.hasRightStatuses(s); err != nil || !right {
			return s, err
		}
		previous = s
	}
}

func (r shopReader) hasRightStatuses(s span) (bool, error) {
	all := []model.OrderStatus{model.Unpaid, model.Paid, model.Redeemed, model.Cancelled, model.Refunding, model.Refunded}
	var stored []spanStatus
	last, err := r.withLastSpan(func() (err error) {
		stored, err = sqldb.All[spanStatus](r.spanStatuses().Where("status IN ? AND start_time = ?", all, s.StartTime))
		return err
	})
	if err != nil || !last.exists() {
		return true, err
	}
	moves, err := r.movesOfOrders(s.period(), last.EndTime)
	lacking := statusCounts{}.apply(moves...)
	for _, row := range stored {
		lacking.add(row.Status, -row.Orders)
	}
	return len(lacking) == 0, err
}
