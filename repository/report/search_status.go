package report

import (
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// statusSearch finds orders by status, for which there is no index: every purchase and move would pay for one.
type statusSearch struct {
	shopReader
	status model.OrderStatus
	period model.Period

	summed model.Period // the whole spans within period; zero if there are none
	asOf   time.Time    // the summary knows the moves before this
}

func (r shopReader) searchByStatus(status model.OrderStatus, period model.Period, page model.Page) (list model.List[model.Order], err error) {
	s := &statusSearch{shopReader: r, status: status, period: period}
	inSummary, err := s.readSummary()
	if err != nil {
		return list, err
	}
	if s.summed.To.IsZero() {
		return sqldb.Paged[model.Order](r.orders(s.within(period)), sqldb.NewestFirst, page)
	}
	if list.Total, err = s.countBeyondSummary(); err != nil {
		return list, err
	}
	list.Total += inSummary
	list.Items, err = s.list(page.Offset(), int(min(int64(page.Size), list.Total-int64(page.Offset()))))
	return list, err
}

func (s *statusSearch) within(period model.Period) model.OrderQuery {
	return model.OrderQuery{Status: s.status, Period: period}
}

func (s *statusSearch) newer() model.Period { return model.Period{From: s.summed.To, To: s.period.To} }
func (s *statusSearch) older() model.Period {
	return model.Period{From: s.period.From, To: s.summed.From}
}

// readSummary sets summed and asOf, and returns how many orders of the former had the status at the latter.
func (s *statusSearch) readSummary() (n int64, err error) {
	from, err := firstTime(whereTime(s.spans(), "start_time >= ?", s.period.From).Order("start_time"), "start_time")
	if err != nil || from.IsZero() {
		return 0, err
	}
	end, err := s.spanBefore(s.period.To)
	if err != nil || !end.EndTime.After(from) {
		return 0, err
	}
	last, err := s.withLastSpan(func() error {
		return s.spanStatuses().Where("status = ? AND start_time >= ? AND start_time < ?", s.status, from, end.EndTime).
			Select("COALESCE(SUM(orders), 0)").Scan(&n).Error
	})
	if last.exists() {
		s.summed, s.asOf = model.Period{From: from, To: end.EndTime}, last.EndTime
	}
	return n, err
}

// countBeyondSummary counts the matches on both sides of the spans, and what later moves changed within them.
func (s *statusSearch) countBeyondSummary() (n int64, err error) {
	err = s.eventsWithOrders(s.asOf, s.summed).Where("(e.from_status = ? OR e.to_status = ?)", s.status, s.status).
		Select("COALESCE(SUM(CASE WHEN e.to_status = ? THEN 1 ELSE 0 END - CASE WHEN e.from_status = ? THEN 1 ELSE 0 END), 0)", s.status, s.status).
		Scan(&n).Error
	if err != nil {
		return 0, err
	}
	for _, side := range []model.Period{s.newer(), s.older()} {
		more, err := s.countOrders(s.within(side))
		if err != nil {
			return 0, err
		}
		n += more
	}
	return n, nil
}

// list reads the orders newest first, and passes over the spans that have no match.
func (s *statusSearch) list(skip, limit int) ([]model.Order, error) {
	page := pageFiller{search: s, skip: skip, limit: limit, orders: []model.Order{}}
	if err := page.fill(s.newer()); err != nil {
		return nil, err
	}
	for walk := (spanWalk{search: s, before: s.summed.To, movedIn: s.summed.To}); !page.full(); {
		next, err := walk.next()
		if err != nil {
			return nil, err
		}
		if !next.exists() {
			break
		}
		if err := page.fill(next.period()); err != nil {
			return nil, err
		}
	}
	err := page.fill(s.older())
	return page.orders, err
}

// pageFiller takes a page from one period after another.
type pageFiller struct {
	search      *statusSearch
	skip, limit int
	orders      []model.Order
}

func (p *pageFiller) full() bool { return len(p.orders) >= p.limit }

func (p *pageFiller) fill(period model.Period) error {
	if p.full() {
		return nil
	}
	query := p.search.within(period)
	found, err := p.search.newestOrders(query, p.skip, p.limit-len(p.orders))
	if err != nil || len(found) > 0 || p.skip == 0 {
		p.orders, p.skip = append(p.orders, found...), 0
		return err
	}
	skipped, err := p.search.countOrders(query)
	p.skip = max(0, p.skip-int(skipped))
	return err
}

// spanWalk goes back through the spans that had a match in the summary, or that a later move gave one.
type spanWalk struct {
	search  *statusSearch
	before  time.Time // where the walk has got to
	movedIn time.Time // when the newest order was placed that such a move concerns; stale unless it is before that
}

func (w *spanWalk) next() (span, error) {
	s := w.search
	counted, err := firstTime(s.spanStatuses().Where("status = ? AND start_time >= ? AND start_time < ? AND orders > 0",
		s.status, s.summed.From, w.before).Order("start_time DESC"), "start_time")
	if err == nil && !w.movedIn.Before(w.before) {
		w.movedIn, err = firstTime(s.eventsWithOrders(s.asOf, model.Period{From: s.summed.From, To: w.before}).
			Where("e.to_status = ?", s.status).Order("o.create_time DESC"), "o.create_time")
	}
	at := latest(counted, w.movedIn)
	if err != nil || at.IsZero() {
		return span{}, err
	}
	next, err := s.spanAt(at)
	w.before = next.StartTime
	return next, err
}
