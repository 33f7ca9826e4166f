package report

import (
	"context"
	"errors"
	"slices"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	// spanRows balances the rows that a search reads in a span against the spans that it adds up.
	spanRows = 1000
	// readRows keeps a result well within what Vitess allows.
	readRows = 2000
	// writeRows keeps a statement short. SQLite is slow to bind thousands of values.
	writeRows = 200
)

// errOvertaken rolls a span back because another instance has changed the summary.
var errOvertaken = errors.New("the summary has changed")

// Summaries writes the summaries of shops. Its reads take no shop's turn.
type Summaries struct{ db *sqldb.DB }

func NewSummaries(db *sqldb.DB) *Summaries { return &Summaries{db} }

// ShopsAfter returns some of the shops that have vouchers, in the order of their IDs.
func (r *Summaries) ShopsAfter(ctx context.Context, shopID int64) ([]int64, error) {
	return sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) ([]int64, error) { return shopsAfter(q.Table("tb_voucher"), shopID) })
}

func shopsAfter(table *gorm.DB, shopID int64) ([]int64, error) {
	return sqldb.Column[int64](table.Where("shop_id > ?", shopID).Group("shop_id").Order("shop_id").Limit(readRows), "shop_id")
}

// growth is a span to be added after another, and what it adds to the counts by status.
type growth struct {
	last, next span
	changes    statusChanges
}

// AddSpan extends the shop's summary by one span, if one is complete by settled: no order or event may yet
// be written with a time before that. It returns where the summary ends, and whether it has grown.
func (r *Summaries) AddSpan(ctx context.Context, shopID int64, settled time.Time, zone *time.Location) (end time.Time, grown bool, err error) {
	g, err := sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) (growth, error) {
		return shopReader{r.db, q, shopID}.planGrowth(settled, zone)
	})
	if err != nil || !g.next.exists() {
		return g.last.EndTime, false, err
	}
	switch err := r.db.InShop(ctx, shopID, func(tx *sqldb.ShopTx) error { return r.store(tx, g) }); {
	case errors.Is(err, errOvertaken) || sqldb.IsDuplicate(err): // the other instance carries on
		return g.last.EndTime, false, nil
	case err != nil:
		return g.last.EndTime, false, err
	}
	return g.next.EndTime, true, nil
}

func (r shopReader) planGrowth(settled time.Time, zone *time.Location) (g growth, err error) {
	if g.last, err = r.lastSpan(); err != nil {
		return g, err
	}
	period, err := r.nextPeriod(g.last, zone)
	if err != nil || period.To.IsZero() || period.To.After(settled) {
		return g, err
	}
	added, err := r.sumRows(period)
	if err != nil {
		return g, err
	}
	totals := g.last.totals().Plus(added)
	g.next = span{r.shopID, period.From, period.To, totals.Orders, totals.Flows, totals.Branches}
	g.changes, err = r.statusChanges(period)
	return g, err
}

// nextPeriod returns the period of the span after last, or zero if nothing has happened since.
// A span ends after spanRows rows, or else with the day of its first row. Rows of one instant stay together.
func (r shopReader) nextPeriod(last span, zone *time.Location) (model.Period, error) {
	first, err := r.rowTime(last.EndTime, 0)
	if err != nil || first.IsZero() {
		return model.Period{}, err
	}
	full, err := r.rowTime(first, spanRows)
	end := latest(earliest(full, model.DayOf(first, zone).End), first.Add(time.Millisecond))
	return model.Period{From: earliest(last.EndTime, first), To: end.UTC()}, err
}

// store commits a span with its changes. The span's unique start lets only one instance do so.
func (r *Summaries) store(tx *sqldb.ShopTx, g growth) error {
	if g.last.exists() {
		kept, err := sqldb.Exists(tx.ShopRows().Model(&span{}).Clauses(sqldb.LockRows).Where("end_time = ?", g.last.EndTime))
		if err != nil {
			return err
		}
		if !kept {
			return errOvertaken
		}
	}
	if err := tx.Query().Create(&g.next).Error; err != nil {
		return err
	}
	if err := addOrders(r.db, tx, g.changes.spans); err != nil {
		return err
	}
	return addOrders(r.db, tx, g.changes.vouchers)
}

// addOrders inserts rows, or adds their orders to those of the rows with the same keys.
func addOrders[T spanStatus | voucherStatus](db *sqldb.DB, tx *sqldb.ShopTx, rows []T) error {
	sum := "orders + excluded.orders"
	if db.IsMySQL() {
		sum = "orders + VALUES(orders)"
	}
	add := clause.OnConflict{DoUpdates: clause.Assignments(map[string]any{"orders": gorm.Expr(sum)})}
	for some := range slices.Chunk(rows, writeRows) {
		if err := tx.Query().Clauses(add).Create(&some).Error; err != nil {
			return err
		}
	}
	return nil
}

// Discard deletes the shop's summary, which then grows anew.
func (r *Summaries) Discard(ctx context.Context, shopID int64) error {
	return r.db.InShop(ctx, shopID, func(tx *sqldb.ShopTx) error {
		return errors.Join(tx.ShopRows().Delete(&span{}).Error, tx.ShopRows().Delete(&spanStatus{}).Error,
			tx.ShopRows().Delete(&voucherStatus{}).Error)
	})
}
