// Package service holds voucherd's rules and transactions. A method returns a
// *model.Error when a rule refuses; Public turns any other error into one.
package service

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/sync/errgroup"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/idworker"
	"github.com/voucherd/voucherd/repository"
)

// Deps is what the services are built from.
type Deps struct {
	Config  config.Config
	DB      *repository.DB
	Redis   *repository.Redis
	Clock   func() time.Time
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// Services is every service, wired together.
type Services struct {
	*core
	Sessions *Sessions
	Users    *Users
	Staff    *Staff
	Shops    *Shops
	Vouchers *Vouchers
	Catalog  *Catalog
	Seckill  *Seckill
	Orders   *Orders
	Counter  *Counter
	Balances *Balances
	Payments *Payments
	Books    *Books
	Sweeper  *Sweeper

	Passwords *Passwords
	Profiles  *Profiles
	Blogs     *Blogs
	Follows   *Follows
	Uploads   *Uploads
}

// core is what the services share.
type core struct {
	db       *repository.DB
	redis    *repository.Redis
	ids      *idworker.Worker
	zone     *time.Location
	clock    func() time.Time
	log      *slog.Logger
	metrics  *metrics
	batchers []interface{ Close() }
}

// orderPrefix names the order IDs' daily counter, icr:order:<day>.
const orderPrefix = "order"

// New builds the services on a migrated database.
func New(ctx context.Context, d Deps) (*Services, error) {
	c := &core{db: d.DB, redis: d.Redis, zone: d.Config.Zone, clock: d.Clock, log: d.Log, metrics: newMetrics(d.Metrics)}
	key, err := c.db.SettleSetting(ctx, "order_id_key", rand.Text())
	if err != nil {
		return nil, fmt.Errorf("read the order ID key: %w", err)
	}
	c.ids, err = c.redis.IDWorker(idworker.Options{
		Zone: c.zone, Key: []byte(key),
		Recount: func(ctx context.Context, _ string, from, to time.Time) (int64, error) {
			return c.db.RecountOrders(ctx, from, to)
		},
	})
	if err != nil {
		return nil, err
	}
	s := &Services{
		core: c, Sessions: newSessions(c), Users: newUsers(c, d.Config.SMS), Staff: &Staff{c}, Shops: &Shops{c},
		Vouchers: &Vouchers{c}, Catalog: newCatalog(c), Seckill: newSeckill(c), Orders: &Orders{c}, Counter: &Counter{c},
		Balances: &Balances{c}, Books: &Books{c}, Sweeper: &Sweeper{c},
		Passwords: newPasswords(c), Profiles: &Profiles{c}, Blogs: &Blogs{c}, Follows: &Follows{c},
		Uploads: &Uploads{c, repository.Folder(d.Config.UploadDir)},
	}
	s.Payments, err = newPayments(c, d.Config.Payment.Secret)
	return s, err
}

// Close blocks until all queued work has run.
func (s *Services) Close() {
	for _, b := range s.batchers {
		b.Close()
	}
}

// Ready reports whether both stores answer.
func (s *Services) Ready(ctx context.Context) error {
	var g errgroup.Group
	g.Go(func() error { return s.db.Ping(ctx) })
	g.Go(func() error { return s.redis.Ping(ctx) })
	if err := g.Wait(); err != nil {
		return fmt.Errorf("%w: %w", model.ErrBusy, err)
	}
	return nil
}

// Now is the service's time, as the stores keep it.
func (c *core) Now() time.Time { return model.Stored(c.clock()) }

// Public returns what the caller may be told of err.
func Public(err error) *model.Error {
	if refusal := model.AsError(err); refusal != nil {
		return refusal
	}
	if errors.Is(err, batch.ErrFull) || errors.Is(err, batch.ErrClosed) || repository.Unavailable(err) {
		return model.ErrBusy
	}
	return model.ErrInternal
}

// A reply waits for Redis to hear of a committed change for the time that it has left, within these bounds.
const minTellWait, maxTellWait = 40 * time.Millisecond, 250 * time.Millisecond

// tellRedis passes on a change that SQL already has. If that fails, the stale
// copy expires within seconds, so the change is still reported as made.
func (c *core) tellRedis(ctx context.Context, tell func(context.Context) error) {
	wait := maxTellWait
	if deadline, ok := ctx.Deadline(); ok {
		wait = max(minTellWait, min(wait, time.Until(deadline)))
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wait)
	defer cancel()
	if err := tell(ctx); err != nil {
		c.metrics.staleCaches.Inc()
		c.log.Debug("Redis missed a change", "err", err)
	}
}

// unlessMissing returns nil for a not_found refusal.
func unlessMissing(err error) error {
	if errors.Is(err, model.ErrNotFound) {
		return nil
	}
	return err
}

// pluck maps items to one of their values.
func pluck[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}
