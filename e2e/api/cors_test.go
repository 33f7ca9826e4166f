package api_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

const (
	namedOrigin = "https://shop.example"
	allowOrigin = "Access-Control-Allow-Origin"
)

func withNamedOrigin(c *config.Config) {
	c.HTTP.CORSOrigins = []string{"http://localhost:5173", namedOrigin}
}

// preflight asks as a browser does. The contract has no OPTIONS, so it goes past the harness's client.
func preflight(t *testing.T, s *Server, origin, method, path string) (int, http.Header) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodOptions, s.URL+path, nil)
	require.NoError(t, err)
	request.Header.Set("Origin", origin)
	request.Header.Set("Access-Control-Request-Method", method)
	request.Header.Set("Access-Control-Request-Headers", "authorization,content-type,idempotency-key")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode, response.Header
}

func TestNamedOriginPassesThePreflightOfEveryRoute(t *testing.T) {
	s, parameter := Start(t, withNamedOrigin), regexp.MustCompile(`[:*]\w+`)
	require.NotEmpty(t, s.App.Handler.Routes())
	for _, route := range s.App.Handler.Routes() {
		method, path, _ := strings.Cut(route, " ")
		status, header := preflight(t, s, namedOrigin, method, parameter.ReplaceAllString(path, "1"))
		assert.Equal(t, []any{http.StatusNoContent, namedOrigin, method, "authorization,content-type,idempotency-key"},
			[]any{status, header.Get(allowOrigin), header.Get("Access-Control-Allow-Methods"), header.Get("Access-Control-Allow-Headers")}, route)
	}
}

func TestNamedOriginCanReadEveryKindOfReply(t *testing.T) {
	l := startLife(t, withNamedOrigin)
	owner, visitor := l.shop.Owner.With("Origin", namedOrigin), l.Anonymous().With("Origin", namedOrigin)
	for status, reply := range map[int]*Reply{
		http.StatusOK:                    owner.Get("/shop/%d/orders?format=csv", l.shop.ID),
		http.StatusBadRequest:            owner.Post("{", "/voucher"),
		http.StatusUnauthorized:          visitor.Get("/user/me"),
		http.StatusForbidden:             owner.Get("/site/outbox"),
		http.StatusNotFound:              visitor.Get("/nowhere"),
		http.StatusMethodNotAllowed:      visitor.Post(nil, "/meta"),
		http.StatusRequestEntityTooLarge: owner.Post(strings.Repeat(" ", 65<<10), "/voucher"),
	} {
		header := reply.Header
		assert.Equal(t, []any{status, namedOrigin, "Content-Disposition, Retry-After", "Origin", ""}, []any{
			reply.Status, header.Get(allowOrigin), header.Get("Access-Control-Expose-Headers"), header.Get("Vary"), header.Get("Access-Control-Allow-Credentials"),
		})
	}
}

// Behind a proxy the site's own origin is none that the server knows, so an origin that is not named must not be refused.
func TestOtherOriginsAreServedWithoutPermission(t *testing.T) {
	l := startLife(t, withNamedOrigin)
	voucher := M{"voucherId": l.shop.Ordinary()}
	for _, origin := range []string{l.URL, "https://proxy.example", "http://shop.example", namedOrigin + ":8443", namedOrigin + ".test", "https://www.shop.example", "null"} {
		assert.Empty(t, l.buyer.With("Origin", origin).Post(voucher, "/voucher-order").OK().Header.Get(allowOrigin), origin)
		_, header := preflight(t, l.Server, origin, http.MethodPost, "/voucher-order")
		assert.Empty(t, header.Get(allowOrigin), origin)
	}
}

func TestNoOriginIsAllowedByDefault(t *testing.T) {
	s := Start(t)
	status, header := preflight(t, s, namedOrigin, http.MethodGet, "/meta")
	assert.Equal(t, http.StatusMethodNotAllowed, status)
	for _, header := range []http.Header{header, s.Anonymous().With("Origin", namedOrigin).Get("/meta").OK().Header} {
		assert.Empty(t, header.Get(allowOrigin)+header.Get("Vary"))
	}
}
