package report

import (
	"strconv"
	"strings"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// gap is a stretch from the end of a span to a later one of the times, for which the rows themselves are read.
// It is today, or days that are not summed up yet, or most often quiet days, which cost a look into an index.
type gap struct {
	shopID int64
	model.Period
}

type shopStep struct {
	shopID int64
	step   int
}

func (r siteReader) gapsBetween(shopID int64, spans map[int]span) (gaps []gap) {
	var from time.Time
	for step, t := range r.times {
		if s, ok := spans[step]; ok {
			from = s.EndTime
		}
		if _, spanFollows := spans[step+1]; from.Before(t) && (spanFollows || step == len(r.times)-1) {
			gaps = append(gaps, gap{shopID, model.Period{From: from, To: t}})
		}
	}
	return gaps
}

// stepSum sums a shop's orders, or its like events, in one step.
type stepSum struct {
	ShopID int64
	Step   int
	model.Flow
}

// sumGaps adds the gaps' rows to sums, for the steps from first to last. If a result is too long, it takes each half of them in turn.
func (r siteReader) sumGaps(gaps []gap, first, last int, sums map[shopStep]model.Totals) error {
	if gaps = r.within(gaps, first, last); len(gaps) == 0 {
		return nil
	}
	const kind = ", from_status, to_status, pay_type"
	orders, err := r.sumBySteps(r.db.WithIndex("tb_voucher_order", "ix_order_time"), "", "", gaps, first, last)
	if err != nil {
		return err
	}
	flows, err := r.sumBySteps(r.db.WithIndex("tb_order_event", "ix_event_time"), kind, ", SUM(amount) AS amount", gaps, first, last)
	if err != nil {
		return err
	}
	if middle := (first + last) / 2; first < last && max(len(orders), len(flows)) == resultRows {
		if err := r.sumGaps(gaps, first, middle, sums); err != nil {
			return err
		}
		return r.sumGaps(gaps, middle+1, last, sums)
	}
	add := func(row stepSum, more model.Totals) {
		at := shopStep{row.ShopID, row.Step}
		sums[at] = sums[at].Plus(more)
	}
	for _, row := range orders {
		add(row, model.Totals{Orders: row.Count})
	}
	for _, row := range flows {
		add(row, model.Totals{Flows: []model.Flow{row.Flow}})
	}
	return nil
}

// within returns the parts of the gaps that lie in the steps from first to last.
func (r siteReader) within(gaps []gap, first, last int) (parts []gap) {
	for _, g := range gaps {
		if g.To = earliest(g.To, r.times[last]); first > 0 {
			g.From = latest(g.From, r.times[first-1])
		}
		if g.From.Before(g.To) {
			parts = append(parts, g)
		}
	}
	return parts
}

// sumBySteps counts a table's rows in the gaps by shop, step and the further columns in kind, and adds the aggregates in sums.
func (r siteReader) sumBySteps(table, kind, sums string, gaps []gap, first, last int) ([]stepSum, error) {
	var args []any
	var step strings.Builder
	for i := last; i > first; i-- { // most rows are the newest
		step.WriteString(" WHEN create_time >= ? THEN " + strconv.Itoa(i))
		args = append(args, r.times[i-1])
	}
	step.WriteString(" WHEN 1 = 1 THEN " + strconv.Itoa(first)) // a CASE needs a WHEN
	inGaps := seq.Map(gaps, func(g gap) string {
		condition := "shop_id = " + strconv.FormatInt(g.shopID, 10) + " AND create_time < ?"
		if args = append(args, g.To); !g.From.IsZero() {
			condition, args = condition+" AND create_time >= ?", append(args, g.From)
		}
		return condition
	})
	return sqldb.All[stepSum](r.q.Raw("SELECT shop_id, CASE"+step.String()+" END AS step"+kind+", COUNT(*) AS count"+sums+" FROM "+table+
		" WHERE "+strings.Join(inGaps, " OR ")+" GROUP BY shop_id, step"+kind+" LIMIT "+strconv.Itoa(resultRows), args...))
}
