package browser_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// fault stands in for the server on one request.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

// loseReply lets the request take effect, and answers as nginx does when it has lost the server.
func loseReply(w http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(httptest.NewRecorder(), r)
	http.Error(w, "<html>Bad Gateway</html>", http.StatusBadGateway)
}

func answerPending(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	_, _ = io.WriteString(w, `{"success":false,"code":"order_pending","errorMsg":"The outcome is not known yet; ask again"}`)
}

// neverAnswer lets the request take effect, and keeps the browser waiting until it gives up.
func neverAnswer(_ http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(httptest.NewRecorder(), r)
	<-r.Context().Done()
}

// proxy serves a server under /api, as hm-dianping's nginx does.
type proxy struct {
	URL    string
	mu     sync.Mutex
	suffix string
	faults []fault
}

func newProxy(t *testing.T, s *Server) *proxy {
	t.Helper()
	target, err := url.Parse(s.URL)
	require.NoError(t, err)
	transport := &http.Transport{}
	server := httputil.NewSingleHostReverseProxy(target)
	server.Transport = transport
	p := &proxy{}
	front := httptest.NewServer(http.StripPrefix("/api", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strike := p.next(r.URL.Path); strike != nil {
			strike(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	})))
	t.Cleanup(func() { front.Close(); transport.CloseIdleConnections() })
	p.URL = front.URL + "/api"
	return p
}

// spoil strikes the next requests whose path has the suffix, one fault each.
func (p *proxy) spoil(suffix string, faults ...fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.suffix, p.faults = suffix, faults
}

func (p *proxy) next(path string) (strike fault) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.faults) > 0 && strings.HasSuffix(path, p.suffix) {
		strike, p.faults = p.faults[0], p.faults[1:]
	}
	return strike
}
