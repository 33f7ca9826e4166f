// Package wiring builds every service, and hands each one the repositories and services that it uses.
// The server uses it, and so does the demo, with a clock and a Redis of its own.
package wiring

import (
	"context"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/handler"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/provider/sms"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/cache"
	communityrepo "github.com/voucherd/voucherd/repository/community"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	"github.com/voucherd/voucherd/repository/ratelimit"
	reportrepo "github.com/voucherd/voucherd/repository/report"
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
	Config  config.Config
	DB      *sqldb.DB // migrated
	Redis   *cache.Redis
	Clock   model.Clock
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// Services is every service of one instance.
type Services struct {
	handler.Services
	Sweeper *order.Sweeper
	stages  *stage.Set
}

// Jobs lists the services' background work.
func (s *Services) Jobs() []periodic.Job {
	return []periodic.Job{s.Sweeper.Job(), s.Sessions.CleanupJob()}
}

// Close blocks until all queued work has run.
func (s *Services) Close() { s.stages.Close() }

// builder holds what more than one subject is given.
type builder struct {
	Parts
	Services

	limiter  *ratelimit.Limiter
	ids      *orderrepo.IDs
	gate     *salerepo.Gate
	users    *accountrepo.Users
	shops    *shoprepo.Shops
	staff    *shoprepo.Staff
	vouchers *shoprepo.Vouchers
	orders   *orderrepo.Orders
}

// Build makes the services.
func Build(ctx context.Context, p Parts) (*Services, error) {
	ids, err := orderrepo.NewIDs(ctx, p.DB, p.Redis, p.Config.Zone)
	if err != nil {
		return nil, err
	}
	b := &builder{
		Parts: p, limiter: ratelimit.NewLimiter(p.Redis), ids: ids, gate: salerepo.NewGate(p.Redis),
		users: accountrepo.NewUsers(p.DB), shops: shoprepo.NewShops(p.DB), staff: shoprepo.NewStaff(p.DB),
		vouchers: shoprepo.NewVouchers(p.DB), orders: orderrepo.NewOrders(p.DB),
	}
	if b.Verifier, err = payment.NewVerifier(p.Config.Payment.Secret); err != nil {
		return nil, err
	}
	b.stages = stage.NewSet(p.Metrics)
	b.Guard = access.NewGuard(b.users, b.staff, b.vouchers, b.orders)
	b.wireAccounts()
	b.wireShops()
	b.wirePurchases()
	b.wireMoves()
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
	codes, issuer := accountrepo.NewLoginCodes(b.Redis), NewIssuer(b.DB, b.Clock)
	b.People = account.NewDirectory(b.users, b.Clock)
	b.Sessions = account.NewSessions(accountrepo.NewTokens(b.DB), accountrepo.NewTokenCache(b.Redis), b.stages, b.Clock)
	b.CodeLogin = account.NewCodeLogin(codes, issuer, b.limiter, sms.Senders(b.Config.SMS, b.Log), b.Config.SMS.HourlyCap, b.Log)
	b.Passwords = account.NewPasswords(b.users, codes, issuer, b.Sessions, b.limiter, b.Clock)
}

func (b *builder) wireShops() {
	stamps := shoprepo.NewStamps(b.Redis)
	b.Shops = shop.NewShops(b.shops, stamps, b.Clock)
	b.Staff = shop.NewStaff(b.staff, b.People)
	b.Vouchers = shop.NewVouchers(b.vouchers, stamps, b.gate, b.Clock)
	b.Catalog = shop.NewCatalog(b.shops, b.vouchers, stamps, b.stages, b.Clock)
}

// wirePurchases builds the Placer, and the services that place orders through it.
func (b *builder) wirePurchases() {
	placer := order.NewPlacer(orderrepo.NewWriter(b.DB), b.ids, b.Metrics)
	b.Seckill = sale.NewSeckill(b.gate, salerepo.NewSales(b.DB), b.vouchers, placer, b.stages, b.Clock, b.Log, b.Metrics)
	b.Purchases = order.NewPurchases(b.vouchers, placer, b.limiter, b.Clock)
}

// wireMoves builds the Mover, and the services that move orders and money.
func (b *builder) wireMoves() {
	codes, balances, payments := orderrepo.NewRedeemCodes(b.DB), orderrepo.NewBalances(b.DB), paymentrepo.NewPayments(b.DB)
	history := order.NewHistory(b.orders, b.People)
	mover := order.NewMover(orderrepo.NewWriter(b.DB), b.vouchers, balances, payments, b.gate, history, b.Config.Zone, b.Metrics)
	b.Payments = payment.NewPayments(payments, b.orders, mover, b.Clock, b.Log)
	b.Orders = order.NewOrders(b.orders, codes, b.shops, b.People, history, mover, b.Config.Zone, b.Clock)
	b.Counter = order.NewCounter(b.orders, codes, b.People, history, mover, b.Payments.AfterUndo, b.limiter, b.Clock)
	b.Balances = order.NewBalances(balances, b.People, b.Clock)
	b.Sweeper = order.NewSweeper(b.orders, mover, b.Clock)
}

func (b *builder) wireReports() {
	reports := reportrepo.NewReports(b.DB)
	b.OrderSearch = report.NewOrderSearch(reports, b.People)
	b.Books = report.NewBooks(reports, b.ids, b.Config.Zone, b.Clock)
	b.Progress = report.NewProgress(reports, b.vouchers, b.Config.Zone)
}

func (b *builder) wireCommunity() {
	folder := communityrepo.Folder(b.Config.UploadDir)
	b.Profiles = community.NewProfiles(communityrepo.NewProfiles(b.DB), b.Config.Zone, b.Clock)
	b.Blogs = community.NewBlogs(communityrepo.NewBlogs(b.DB), b.People, b.limiter, b.Clock)
	b.Follows = community.NewFollows(communityrepo.NewFollows(b.DB), b.People, b.Clock)
	b.Uploads = community.NewUploads(communityrepo.NewUploads(b.DB), folder, b.People, b.limiter, b.Clock)
}
