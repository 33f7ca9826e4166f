package browser_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// fault stands in for the server on one request.
type fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

// passOn is no fault.
func passOn(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) }

// loseRequest answers as nginx does when it cannot reach the server.
func loseRequest(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	http.Error(w, "<html>Bad Gateway</html>", http.StatusBadGateway)
}

// loseReply lets the request take effect, and then answers the same.
func loseReply(w http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(httptest.NewRecorder(), r)
	loseRequest(w, r, server)
}

// answerInstead lets the request take effect, and gives a proxy's own JSON.
func answerInstead(status int, body string) fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		server.ServeHTTP(httptest.NewRecorder(), r)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func answerPending(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	_, _ = io.WriteString(w, `{"success":false,"code":"order_pending","errorMsg":"The outcome is not known yet; ask again"}`)
}

// neverAnswer lets the request take effect, and keeps the browser waiting until it gives up.
func neverAnswer(_ http.ResponseWriter, r *http.Request, server http.Handler) {
	server.ServeHTTP(httptest.NewRecorder(), r)
	<-r.Context().Done()
}

// holdUntil keeps a request from the server until the channel is closed.
func holdUntil(released <-chan struct{}) fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		select {
		case <-released:
			server.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}
}

// proxy serves a server under /api, as hm-dianping's nginx does. Its patterns match lines such as "POST /shop/1/top-up".
type proxy struct {
	URL     string
	t       *testing.T
	mu      sync.Mutex
	rules   []*rule
	handled []string
}

type rule struct {
	pattern *regexp.Regexp
	faults  []fault
	lasting bool // its one fault is never used up
}

func newProxy(t *testing.T, s *Server) *proxy {
	t.Helper()
	target, err := url.Parse(s.URL)
	require.NoError(t, err)
	transport := &http.Transport{}
	server := httputil.NewSingleHostReverseProxy(target)
	server.Transport = transport
	server.ErrorHandler = func(w http.ResponseWriter, r *http.Request, _ error) { loseRequest(w, r, nil) }
	p := &proxy{t: t}
	front := httptest.NewServer(http.StripPrefix("/api", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		line := r.Method + " " + r.URL.Path
		p.next(line)(w, r, server)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.handled = append(p.handled, line)
	})))
	t.Cleanup(func() { front.Close(); transport.CloseIdleConnections() })
	p.URL = front.URL + "/api"
	return p
}

// spoil strikes the next requests that match, one fault each.
func (p *proxy) spoil(pattern string, faults ...fault) {
	p.add(&rule{pattern: regexp.MustCompile(pattern + "$"), faults: faults})
}

// justBefore has someone else act first, when the next request that matches is already on its way.
func (p *proxy) justBefore(pattern string, happen func() *Reply) {
	p.spoil(pattern, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		assert.True(p.t, happen().Success)
		server.ServeHTTP(w, r)
	})
}

// keepSpoiling strikes every request that matches and that no earlier rule does, until mend.
func (p *proxy) keepSpoiling(pattern string, strike fault) {
	p.add(&rule{regexp.MustCompile(pattern + "$"), []fault{strike}, true})
}

// apiCall matches every call but those for the pages' own files.
const apiCall = ` /(attempts|line|meta|shop|site|upload|user|voucher).*`

// breakAt lets the next request that matches take effect, and from then on loses every reply, until mend.
func (p *proxy) breakAt(pattern string) {
	p.spoil(pattern, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		p.keepSpoiling(apiCall, loseReply)
		loseReply(w, r, server)
	})
}

func (p *proxy) add(r *rule) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = append(p.rules, r)
}

func (p *proxy) mend() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.rules = nil
}

func (p *proxy) next(line string) fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, r := range p.rules {
		if len(r.faults) > 0 && r.pattern.MatchString(line) {
			strike := r.faults[0]
			if !r.lasting {
				r.faults = r.faults[1:]
			}
			return strike
		}
	}
	return passOn
}

// count is how many matching requests the proxy has finished with.
func (p *proxy) count(pattern string) int {
	matches := regexp.MustCompile(pattern + "$")
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(p.handled), func(line string) bool { return !matches.MatchString(line) }))
}

// awaitMore waits until n more matching requests have been handled.
func (p *proxy) awaitMore(n int, pattern string) {
	p.t.Helper()
	want := p.count(pattern) + n
	require.Eventually(p.t, func() bool { return p.count(pattern) >= want }, patience, 20*time.Millisecond, "%d more of %s", n, pattern)
}
