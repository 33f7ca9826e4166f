package report

import (
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// span is a row of tb_span, which never changes. The zero span is what comes before the first.
type span struct {
	ShopID             int64
	StartTime, EndTime time.Time
	Orders             int64            // placed before EndTime
	Flows              []model.Flow     `gorm:"serializer:json"` // of the events before EndTime
	Branches           model.BranchSums `gorm:"serializer:json"` // of the same events
}

func (s span) exists() bool         { return !s.EndTime.IsZero() }
func (s span) period() model.Period { return model.Period{From: s.StartTime, To: s.EndTime} }
func (s span) totals() model.Totals {
	return model.Totals{Orders: s.Orders, Flows: s.Flows, Branches: s.Branches}
}

// spanStatus is a row of tb_span_status.
type spanStatus struct {
	ShopID    int64
	Status    model.OrderStatus
	StartTime time.Time
	Orders    int64
}

// voucherStatus is a row of tb_voucher_status.
type voucherStatus struct {
	ShopID, VoucherID int64
	Status            model.OrderStatus
	Orders            int64
}

func (r shopReader) spans() *gorm.DB {
	return r.q.Model(&span{}).Where("shop_id = ?", r.shopID)
}

func (r shopReader) spanStatuses() *gorm.DB {
	return r.q.Model(&spanStatus{}).Where("shop_id = ?", r.shopID)
}

// firstSpan returns the query's first span, or the zero span.
func firstSpan(q *gorm.DB) (span, error) {
	spans, err := sqldb.All[span](q.Limit(1))
	if len(spans) == 0 {
		return span{}, err
	}
	return spans[0], err
}

// lastSpan is how far the summary has come.
func (r shopReader) lastSpan() (span, error) { return firstSpan(r.spans().Order("end_time DESC")) }

// spanBefore returns the last span that has ended by t. A zero t is open.
func (r shopReader) spanBefore(t time.Time) (span, error) {
	return firstSpan(whereTime(r.spans(), "end_time <= ?", t).Order("end_time DESC"))
}

// spanAt returns the span that holds t, or for an earlier t the first.
func (r shopReader) spanAt(t time.Time) (span, error) {
	return firstSpan(whereTime(r.spans(), "end_time > ?", t).Order("end_time"))
}

// withLastSpan calls read until no span was added meanwhile, and returns the last span.
// What read found in tb_span_status or tb_voucher_status is as of that span's end.
func (r shopReader) withLastSpan(read func() error) (span, error) {
	last, err := r.lastSpan()
	for err == nil && last.exists() {
		if err := read(); err != nil {
			return last, err
		}
		before := last
		if last, err = r.lastSpan(); last.EndTime.Equal(before.EndTime) {
			break
		}
	}
	return last, err
}
