package order

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// idPrefix names the order IDs' daily counter, icr:order:<day>.
const idPrefix = "order"

// IDs issues order IDs.
type IDs struct {
	db     *sqldb.DB
	worker *idworker.Worker
}

// NewIDs needs a migrated database. All instances use the key that the first one stored there.
func NewIDs(ctx context.Context, db *sqldb.DB, r *cache.Redis, zone *time.Location) (*IDs, error) {
	key, err := db.StoreValueOnce(ctx, "order_id_key", rand.Text())
	if err != nil {
		return nil, fmt.Errorf("read the order ID key: %w", err)
	}
	worker, err := idworker.New(r.Client(), idworker.Options{
		Zone: zone, Key: []byte(key),
		// Transactions wait for this while they hold connections, so it has one of its own.
		Recount: func(ctx context.Context, _ string, from, to time.Time) (int64, error) {
			return countByIDTime(db.Spare(ctx), from, to)
		},
	})
	return &IDs{db, worker}, err
}

// Next issues n rising IDs.
func (r *IDs) Next(ctx context.Context, n int) ([]int64, error) {
	return r.worker.NextN(ctx, idPrefix, n)
}

// SkipClash makes the next IDs avoid one that SQL has refused as a duplicate.
func (r *IDs) SkipClash() { r.worker.Skip(idPrefix) }

// Daily counts the IDs that were issued on a day, and the orders of all shops that have them.
func (r *IDs) Daily(ctx context.Context, day model.Day) (count model.DailyCount, err error) {
	count.Date = day.Date()
	// SQL first, so that during a sale Issued is never the lower figure.
	count.Orders, err = sqldb.InReport(ctx, r.db, sqldb.NoShop, func(q *gorm.DB) (int64, error) { return countByIDTime(q, day.Start, day.End) })
	if err != nil {
		return count, err
	}
	count.Issued, err = r.worker.Count(ctx, idPrefix, day.Start)
	return count, err
}

func countByIDTime(q *gorm.DB, from, to time.Time) (n int64, err error) {
	err = q.Model(&model.Order{}).Where("id >= ? AND id < ?", idworker.Floor(from), idworker.Floor(to)).Count(&n).Error
	return n, err
}
