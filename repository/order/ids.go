package order

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// idPrefix names the order IDs' daily counter, icr:order:<day>.
const idPrefix = "order"

// idTimeout bounds the wait for Redis under a stock row's lock. Two instances may wait in turn, within the second that a batch has.
const idTimeout = 400 * time.Millisecond

// ErrNoIDs means that Redis is down and IDs must be reserved in SQL, which no shop's transaction may wait for.
var ErrNoIDs = idworker.ErrNoBlock

// IDs issues order IDs.
type IDs struct {
	db     *sqldb.DB
	worker *idworker.Worker
}

// NewIDs needs a migrated database. All instances use the key that the first one stored there.
func NewIDs(ctx context.Context, db *sqldb.DB, r *cache.Redis, zone *time.Location, clock model.Clock,
	log *slog.Logger, metrics prometheus.Registerer,
) (*IDs, error) {
	key, err := db.StoreValueOnce(ctx, "order_id_key", rand.Text())
	if err != nil {
		return nil, fmt.Errorf("read the order ID key: %w", err)
	}
	// Transactions wait for a recount while they hold connections, so it has one of its own.
	worker, err := idworker.New(r.Client(), idworker.Options{
		Zone: zone, Key: []byte(key), Timeout: idTimeout,
		Recount: func(ctx context.Context, _ string, from, to time.Time) (int64, error) {
			return countByIDTime(db.Spare(ctx), from, to)
		},
		Fallback: &idworker.Fallback{
			DB: db.Sequences(), Table: "tb_sequence", Now: clock, Manual: true, Used: reportFallback(log, metrics),
			Recount: func(ctx context.Context, _ string, from, to time.Time) (int64, error) {
				return countByIDTime(db.Spare(ctx).Where("id & ? = ?", idworker.FallbackMask, idworker.FallbackBits), from, to)
			},
		},
	})
	return &IDs{db, worker}, err
}

// Next issues n consecutive IDs. After ErrNoIDs, end the transaction and call Reserve.
func (r *IDs) Next(ctx context.Context, n int) ([]int64, error) {
	return r.worker.NextN(ctx, idPrefix, n)
}

// Reserve gets a block of IDs from SQL.
func (r *IDs) Reserve(ctx context.Context) error { return r.worker.Reserve(ctx, idPrefix) }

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
	if count.RedisDown = isSilence(err); count.RedisDown {
		return count, nil
	}
	return count, err
}

// isSilence reports whether the worker got no answer from Redis. It gives up sooner than the breaker does.
func isSilence(err error) bool {
	return errors.Is(err, cache.ErrDown) || errors.Is(err, context.DeadlineExceeded)
}

func countByIDTime(q *gorm.DB, from, to time.Time) (n int64, err error) {
	err = q.Model(&model.Order{}).Where("id >= ? AND id < ?", idworker.Floor(from), idworker.Floor(to)).Count(&n).Error
	return n, err
}
