// Package wiring builds every service, and hands each one the repositories and services that it uses.
// The server uses it, and so does the demo, with a clock and a Redis of its own.
package wiring

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/handler"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/provider/sms"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/cache"
	communityrepo "github.com/voucherd/voucherd/repository/community"
	"github.com/voucherd/voucherd/repository/notice"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/ratelimit"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/community"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/payment"
	"github.com/voucherd/voucherd/service/report"
	"github.com/voucherd/voucherd/service/sale"
	"github.com/voucherd/voucherd/service/shop"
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
	Sweeper     *order.Sweeper
	LineServer  *sale.LineServer
	Drawer      *sale.Drawer
	Summarizer  *report.Summarizer
	db          *sqldb.DB
	stages      *stage.Set
	daily       *payment.DailyReconciler
	extender    *account.Extender
	outageJobs  []periodic.Job
	messageJobs []periodic.Job
}

// Jobs lists the services' background work.
func (s *Services) Jobs() []periodic.Job {
	jobs := []periodic.Job{s.Sweeper.Job(), s.LineServer.Job(), s.Drawer.Job(), s.Sessions.CleanupJob(), s.extender.Job(), s.Shops.NamesJob(), s.daily.Job()}
	return slices.Concat(jobs, s.outageJobs, s.messageJobs, s.Outbox.Jobs(), s.Summarizer.Jobs(), s.db.Jobs())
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

	limiter  *ratelimit.Limiter
	ids      *orderrepo.IDs
	notices  *notice.Board
	gate     *salerepo.Gate
	users    *accountrepo.Users
	shops    *shoprepo.Shops
	staff    *shoprepo.Staff
	vouchers *shoprepo.Vouchers
	orders   *orderrepo.Orders
	mover    *order.Mover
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
		vouchers: shoprepo.NewVouchers(p.DB), orders: orderrepo.NewOrders(p.DB),
	}
	if b.Verifier, err = payment.NewVerifier(p.Config.Payment.Secret); err != nil {
		return nil, err
	}
	b.db, b.stages = p.DB, stage.NewSet(p.Metrics, p.DB.IsSharded())
	b.Guard = access.NewGuard(b.shops, b.staff, b.vouchers, order.NewFinder(b.orders, b.stages, "order").FindBehindSales, b.stages)
	b.outageJobs = append(notices.Jobs(), ids.CatchUpJob(p.Redis, notices, p.Clock), b.limiter.SweepJob())
	b.wireAccounts()
	b.wireShops()
	b.wireMessages()
	b.wirePurchases()
	b.wireMoves()
	b.wirePayments()
	b.wireReports()
	b.wireCommunity()
	return &b.Services, nil
}

// NewIssuer builds the one service that commands need. It uses only SQL.
func NewIssuer(db *sqldb.DB, clock model.Clock) *account.Issuer {
	users := accountrepo.NewUsers(db)
	return account.NewIssuer(users, accountrepo.NewTokens(db), account.NewDirectory(users, clock), clock)
}

func (b *builder) wireAccounts() {
	codes, tokens, tokenCache := accountrepo.NewLoginCodes(b.Redis), accountrepo.NewTokens(b.DB), accountrepo.NewTokenCache(b.Redis)
	proofs, revoker := account.NewCodeProofs(codes, b.stages), account.NewRevoker(tokenCache, b.notices)
	b.People = account.NewDirectory(b.users, b.Clock)
	b.extender = account.NewExtender(tokens, b.Log)
	b.Sessions = account.NewSessions(tokens, tokenCache, b.notices, NewIssuer(b.DB, b.Clock), b.extender, revoker, b.stages, b.Clock)
	limits := account.NewCodeLimits(b.Config.SMS.HourlyCap, b.Config.HTTP.TrustedProxies)
	b.CodeLogin = account.NewCodeLogin(b.users, codes, proofs, b.Sessions, b.limiter, limits, sms.Senders(b.Config.SMS, b.Log), b.Log)
	b.Passwords = account.NewPasswords(b.users, accountrepo.NewPasswords(b.DB, b.notices), proofs, revoker, b.limiter, b.Clock)
}

func (b *builder) wireShops() {
	stamps := shoprepo.NewStamps(b.Redis)
	b.Shops = shop.NewShops(b.shops, stamps, b.Clock)
	b.Staff = shop.NewStaff(b.staff, b.People)
	b.Vouchers = shop.NewVouchers(b.vouchers, salerepo.NewDraws(b.DB), stamps, b.gate, b.Config.Zone, b.Clock)
	b.Catalog = shop.NewCatalog(b.shops, b.vouchers, stamps, b.stages, b.Clock)
}

func (b *builder) wireCommunity() {
	folder := communityrepo.Folder(b.Config.UploadDir)
	b.Profiles = community.NewProfiles(communityrepo.NewProfiles(b.DB), b.Config.Zone, b.Clock)
	b.Blogs = community.NewBlogs(communityrepo.NewBlogs(b.DB), b.People, b.limiter, b.Clock)
	b.Follows = community.NewFollows(communityrepo.NewFollows(b.DB), b.People, b.Clock)
	b.Uploads = community.NewUploads(communityrepo.NewUploads(b.DB), folder, b.People, b.limiter, b.Clock)
}
