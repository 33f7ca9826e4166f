// Package handler is voucherd's HTTP face. router.go lists every route and who may call it.
// An endpoint decodes a request, calls one service method and returns what is to be encoded.
package handler

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/community"
	"github.com/voucherd/voucherd/service/ending"
	"github.com/voucherd/voucherd/service/idempotency"
	"github.com/voucherd/voucherd/service/message"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/outbox"
	"github.com/voucherd/voucherd/service/payment"
	"github.com/voucherd/voucherd/service/removal"
	"github.com/voucherd/voucherd/service/report"
	"github.com/voucherd/voucherd/service/sale"
	"github.com/voucherd/voucherd/service/shop"
)

// Services is what the endpoints call.
type Services struct {
	Guard *access.Guard

	People    *account.Directory
	Sessions  *account.Sessions
	CodeLogin *account.CodeLogin
	Passwords *account.Passwords
	Phones    *account.Phones
	Admins    *account.Admins
	Bans      *account.Bans
	Banisher  *removal.Banisher
	Deletions *removal.Deletions

	Categories *shop.Categories
	Shops      *shop.Shops
	Staff      *shop.Staff
	Keys       *shop.Keys
	Vouchers   *shop.Vouchers
	Catalog    *shop.Catalog
	Endings    *ending.Endings

	Seckill   *sale.Seckill
	Lines     *sale.Lines
	Places    *sale.Places
	Draws     *sale.Draws
	Purchases *order.Purchases
	Orders    *order.Orders
	Counter   *order.Counter
	Balances  *order.Balances
	Attempts  *idempotency.Attempts

	Payments     *payment.Payments
	Verifier     *payment.Verifier
	Checkouts    *payment.Checkouts
	Trades       *payment.Trades
	PaymentLists *payment.Lists
	Reconciler   *payment.Reconciler
	Outbox       *outbox.Outbox

	Courier   *message.Courier
	Reminders *message.Reminders

	OrderSearch  *report.OrderSearch
	SiteSearch   *report.SiteSearch
	Books        *report.Books
	HeldBalances *report.HeldBalances
	Progress     *report.Progress
	Changes      *report.Changes

	Profiles *community.Profiles
	Blogs    *community.Blogs
	Follows  *community.Follows
	Uploads  *community.Uploads
}

// Site is what the endpoints know of the instance that they run in.
type Site struct {
	Version   string
	PublicURL string // "" if it is not set
	Zone      *time.Location
	Clock     model.Clock
	// Ready reports whether the stores answer.
	Ready func(context.Context) error
	// SQLConns is how many requests may use SQL at once, outside batches. It is at least 4.
	SQLConns int
}

// Handler serves the API and the pages.
type Handler struct {
	Services
	site    Site
	classes classes
	server  *httpx.Server
}

// New builds the router.
func New(services Services, site Site, log *slog.Logger, metrics prometheus.Registerer) *Handler {
	h := &Handler{services, site, newClasses(site.SQLConns, metrics), httpx.NewServer(site.Zone, log, metrics)}
	h.routes()
	return h
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.server.ServeHTTP(w, r) }

// Routes lists the router's routes as "GET /shop/:id".
func (h *Handler) Routes() []string { return h.server.Routes() }

// route adds a route whose endpoint runs only for callers whom the rule lets in.
func (h *Handler) route(method, path string, who rule, waits class, e httpx.Endpoint) {
	e = waits(e)
	h.server.Handle(method, path, func(r *httpx.Request) (any, error) {
		if err := who(h, r); err != nil {
			return nil, err
		}
		return e(r)
	})
}

// siteURL starts an address that leaves the site: public_url, or else the request's own host.
func (h *Handler) siteURL(r *httpx.Request) string {
	if h.site.PublicURL != "" {
		return h.site.PublicURL
	}
	return r.SiteURL()
}

var errNoRoute = model.Refuse(model.CodeNoRoute, "接口不存在", "No such route")

// unknownPath adds the last slash to a page's address that lacks it, and refuses any other path.
func unknownPath(r *httpx.Request) (any, error) {
	asked := r.Gin.Request
	if (asked.Method == http.MethodGet || asked.Method == http.MethodHead) && slices.Contains([]string{"/app", "/admin", "/docs"}, asked.URL.Path) {
		return redirect(asked.URL.Path[1:] + "/"), nil
	}
	return nil, errNoRoute
}
