package release_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// unread gives the reason for each GET route that is not compared.
var unread = map[string]string{
	"/openapi.yaml":       "oasdiff compares it",
	"/upload/blog/delete": "it writes",
	"/":                   "it leads to the pages",
	"/app/{file}":         "the pages may change",
	"/admin/{file}":       "the pages may change",
	"/shared/{file}":      "the pages may change",
	"/docs/{file}":        "the pages may change",
}

// read is a call that changes nothing, with the answer that it got.
type read struct {
	client              *Client
	method, route, path string
	body                any
	first               *Reply
}

// recording is every read of a scenario, as the instance that stored it answered them.
type recording struct {
	*scenario
	reads []read
}

func (s *scenario) record() *recording {
	r := &recording{scenario: s}
	r.readSite()
	r.readShop()
	r.readOrders()
	r.readBooks()
	r.readCommunity()
	return r
}

func (r *recording) get(client *Client, template string, values ...any) {
	r.t.Helper()
	r.call(client, http.MethodGet, nil, template, values...)
}

func (r *recording) call(client *Client, method string, body any, template string, values ...any) {
	r.t.Helper()
	route, _, _ := strings.Cut(template, "?")
	path := fill(template, values...)
	reply := client.Do(method, body, path)
	// A refusal or an empty list would be the same on any binary, and prove nothing.
	require.Equal(r.t, []any{http.StatusOK, ""}, []any{reply.Status, reply.Code}, "%s", reply)
	require.NotEqual(r.t, []any{}, reply.Data, "%s", reply)
	r.reads = append(r.reads, read{client, method, route, path, body, reply})
}

func (r *recording) readSite() {
	for _, path := range []string{
		"/healthz", "/readyz", "/meta", "/shop-type/list", "/shop/of/type?typeId=1", "/shop/of/type?x=120.15&y=30.32&sortBy=score",
	} {
		r.get(r.writer.Anonymous(), path)
	}
	r.get(r.writer.Anonymous(), "/shop/of/name?name={name}", url.QueryEscape("老街"))
	for _, user := range []*Client{r.admin, r.shop.Owner, r.shop.Cashier, r.buyer, r.loggedIn} {
		r.get(user, "/user/me")
	}
}

func (r *recording) readShop() {
	anyone := r.writer.Anonymous()
	r.get(anyone, "/shop/{id}", r.shop.ID)
	r.get(anyone, "/voucher/list/{shopId}", r.shop.ID)
	r.get(anyone, "/voucher/{id}", r.ordinary)
	r.get(anyone, "/voucher/{id}", r.sale)
	r.get(r.shop.Owner, "/shop/{id}/staff", r.shop.ID)
	r.get(r.shop.Cashier, "/shop/{id}/vouchers", r.shop.ID)
	for _, voucher := range r.vouchers {
		r.get(r.shop.Cashier, "/voucher/{id}/progress", voucher)
	}
}

func (r *recording) readOrders() {
	r.get(r.buyer, "/voucher-order/of/me?size=100")
	r.get(r.buyer, "/voucher-order/of/me?status={status}&size=2&current=2", redeemed)
	for _, id := range r.orders {
		r.get(r.buyer, "/voucher-order/{id}", id)
		r.get(r.shop.Owner, "/voucher-order/{id}", id)
	}
	r.get(r.buyer, qrRoute, r.paidByBalance.id)
	for _, shown := range []M{{"code": r.paidByBalance.code}, {"code": r.undoable.code}, {"phone": r.buyer.Phone}} {
		r.call(r.shop.Cashier, http.MethodPost, shown, "/shop/{id}/redeem/preview", r.shop.ID)
	}
}

func (r *recording) readBooks() {
	owner, shop := r.shop.Owner, r.shop.ID
	r.get(r.buyer, "/shop/{id}/balance?size=100", shop)
	r.get(r.shop.Cashier, "/shop/{id}/top-ups", shop)
	r.get(owner, "/shop/{id}/refunds-owed", shop)
	r.get(owner, "/shop/{id}/orders?size=100", shop)
	r.get(owner, "/shop/{id}/orders?voucherId={voucher}&phone={phone}&status={status}", shop, r.sale, r.buyer.Phone, cancelled)
	r.get(owner, "/shop/{id}/statement", shop)
	for _, language := range []string{"zh", "en"} {
		r.get(owner.With("Accept-Language", language), "/shop/{id}/orders?format=csv", shop)
		r.get(owner.With("Accept-Language", language), "/shop/{id}/statement?format=csv", shop)
	}
	r.get(r.admin, "/stats/daily")
}

func (r *recording) readCommunity() {
	r.get(r.buyer, "/user/{id}", r.authorID)
	r.get(r.buyer, "/user/info/{id}", r.authorID)
	r.get(r.buyer, "/user/sign/count")
	r.get(r.buyer, "/blog/hot")
	r.get(r.buyer, "/blog/{id}", r.blog)
	r.get(r.author, "/blog/of/me")
	r.get(r.buyer, "/blog/of/user?id={id}", r.authorID)
	r.get(r.buyer, "/blog/of/follow")
	r.get(r.buyer, "/blog/likes/{id}", r.blog)
	r.get(r.buyer, "/follow/or/not/{id}", r.authorID)
	r.get(r.buyer, "/follow/common/{id}", r.authorID)
	r.get(r.writer.Anonymous(), "/imgs/{file}", strings.TrimPrefix(r.picture, "/"))
}

// coveredRoutes lists the routes that were read, and those that need not be.
func (r *recording) coveredRoutes() []string {
	routes := slices.Collect(maps.Keys(unread))
	for _, read := range r.reads {
		routes = append(routes, read.route)
	}
	return routes
}

// qrRoute is compared by what its picture says, since one text has several right pictures.
const qrRoute = "/voucher-order/{id}/qr"

// readAgain ends the test unless an instance gives everything that was recorded.
func (r *recording) readAgain(on *instance, when string) {
	r.t.Helper()
	var problems []string
	for _, read := range r.reads {
		again := read.client.On(on.Server).Do(read.method, read.body, read.path)
		if again.Code != "" {
			problems = append(problems, again.String())
		} else if read.route == qrRoute {
			assert.Equal(r.t, ScanQR(r.t, read.first.Body), ScanQR(r.t, again.Body), "the QR code %s", when)
		} else if lost := lostFrom(r.t, read.first, again, r.varying(read.route)...); len(lost) > 0 {
			problems = append(problems, fmt.Sprintf("%s %s: %s", read.method, read.path, strings.Join(lost[:min(len(lost), 3)], "; ")))
		}
	}
	if len(problems) > 0 {
		r.t.Fatalf("%d reads differ %s:\n%s", len(problems), when, strings.Join(problems, "\n"))
	}
}

// varying names a route's fields that do not come from the stored data.
func (r *recording) varying(route string) []string {
	switch {
	case route == "/meta":
		return []string{"time", "version"}
	case route == "/stats/daily" && r.writer.site.mySQL == nil:
		return []string{"issued"} // the embedded Redis ends with its process
	}
	return nil
}
