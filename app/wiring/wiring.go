// Package wiring builds every service, and hands each one the repositories and services that it uses.
// The server uses it, and so does the demo, with a clock and a Redis of its own.
package wiring

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/handler"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/cache"
	changelogrepo "github.com/voucherd/voucherd/repository/changelog"
	"github.com/voucherd/voucherd/repository/notice"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	"github.com/voucherd/voucherd/repository/ratelimit"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/changelog"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/outbox"
	"github.com/voucherd/voucherd/service/payment"
	"github.com/voucherd/voucherd/service/report"
	"github.com/voucherd/voucherd/service/sale"
	"github.com/voucherd/voucherd/service/stage"
)

// Parts is what the services are built from.
type Parts struct {
	Config   config.Config
	DB       *sqldb.DB // migrated
	Redis    *cache.Redis
	Gateways payment.Gateways
	Clock    model.Clock
	Log      *slog.Logger
	Metrics  prometheus.Registerer
}

// Services is every service of one instance.
type Services struct {
	handler.Services
	Sweeper    *order.Sweeper
	LineServer *sale.LineServer
	Drawer     *sale.Drawer
	Summarizer *report.Summarizer
	db         *sqldb.DB
	stages     *stage.Set
	daily      *payment.DailyReconciler
	extender   *account.Extender
	jobs       []periodic.Job // those of services that nothing else uses
}

// Jobs lists the services' background work.
func (s *Services) Jobs() []periodic.Job {
	jobs := []periodic.Job{s.Sweeper.Job(), s.LineServer.Job(), s.Drawer.Job(), s.Sessions.CleanupJob(), s.extender.Job(), s.Shops.NamesJob(), s.daily.Job()}
	return slices.Concat(jobs, s.jobs, s.Outbox.Jobs(), s.Summarizer.Jobs(), s.db.Jobs())
}

// Close blocks until all queued work has run. Stop the jobs first.
func (s *Services) Close() {
	s.Outbox.Wait()
	s.stages.Close()
	s.extender.Close()
}

// builder holds what more than one subject is given.
type builder struct {
	Parts
	Services

	limiter   *ratelimit.Limiter
	ids       *orderrepo.IDs
	notices   *notice.Board
	gate      *salerepo.Gate
	users     *accountrepo.Users
	shops     *shoprepo.Shops
	staff     *shoprepo.Staff
	vouchers  *shoprepo.Vouchers
	orders    *orderrepo.Orders
	revoker   *account.Revoker
	mover     *order.Mover
	webhooks  *order.Webhooks // nil if the site has none
	changeLog *changelog.Log
	kinds     []outbox.Kind // of work, for the outbox
}

// Build makes the services.
func Build(ctx context.Context, p Parts) (*Services, error) {
	ids, err := orderrepo.NewIDs(ctx, p.DB, p.Redis, p.Config.Zone, p.Clock, p.Log, p.Metrics)
	if err != nil {
		return nil, err
	}
	notices, err := notice.Open(ctx, p.DB, p.Redis, p.Clock)
	if err != nil {
		return nil, fmt.Errorf("read the notices: %w", err)
	}
	b := &builder{
		Parts: p, limiter: ratelimit.NewLimiter(p.Redis), ids: ids, notices: notices, gate: salerepo.NewGate(p.Redis),
		users: accountrepo.NewUsers(p.DB), shops: shoprepo.NewShops(p.DB), staff: shoprepo.NewStaff(p.DB),
		vouchers: shoprepo.NewVouchers(p.DB), orders: orderrepo.NewOrders(p.DB), changeLog: newChangeLog(p.DB, p.Config.Zone, p.Clock),
	}
	if b.Verifier, err = payment.NewVerifier(p.Config.Payment.Secret); err != nil {
		return nil, err
	}
	b.db, b.stages = p.DB, stage.NewSet(p.Metrics, p.DB.IsSharded())
	b.Guard = access.NewGuard(b.shops, b.staff, shoprepo.NewKeys(p.DB), b.vouchers, order.NewFinder(b.orders, b.stages, "order").FindBehindSales, b.stages)
	b.jobs = append(notices.Jobs(), ids.CatchUpJob(p.Redis, notices, p.Clock), b.limiter.SweepJob())
	if err := b.wireWebhooks(); err != nil {
		return nil, err
	}
	b.wireAccounts()
	b.wireShops()
	b.wireMessages()
	b.wirePurchases()
	b.wireMoves()
	b.wirePayments()
	b.wireReports()
	b.wireCommunity()
	b.wireEndings()
	b.wireRemoval()
	b.Outbox = outbox.New(outboxrepo.NewOutbox(b.DB), b.kinds, b.stages, b.Clock, b.Log, b.Metrics)
	return &b.Services, nil
}

func newChangeLog(db *sqldb.DB, zone *time.Location, clock model.Clock) *changelog.Log {
	return changelog.NewLog(changelogrepo.NewChanges(db), zone, clock)
}
