package browser_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type served struct {
	status int
	header http.Header
	body   string
}

// fetch follows no redirect and cleans no path.
func fetch(t *testing.T, address, etag string) served {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	require.NoError(t, err)
	request.Header.Set("If-None-Match", etag)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return served{response.StatusCode, response.Header, string(body)}
}

func TestPagesAreServedWithTheirTypeAndAStrictPolicy(t *testing.T) {
	s := start(t)
	other := fetch(t, s.URL+"/shared/dom.js", "").header.Get("ETag")
	for path, contentType := range map[string]string{
		"/app/": "text/html", "/admin/": "text/html", "/docs/": "text/html", "/admin/main.js": "text/javascript",
		"/docs/swagger-ui-bundle.js": "text/javascript", "/shared/base.css": "text/css", "/shared/icon.svg": "image/svg+xml",
	} {
		file := fetch(t, s.URL+path, other)
		assert.Equal(t, http.StatusOK, file.status, path)
		assert.Contains(t, file.header.Get("Content-Type"), contentType, path)
		assert.Equal(t, "nosniff", file.header.Get("X-Content-Type-Options"), path)
		assert.Contains(t, file.header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';", path)
		assert.NotRegexp(t, `unsafe|\*|http`, file.header.Get("Content-Security-Policy"), path)
		assert.Equal(t, http.StatusNotModified, fetch(t, s.URL+path, file.header.Get("ETag")).status, path)
	}
}

func TestAnythingButAPagesFileIsNotFound(t *testing.T) {
	s := start(t)
	for _, path := range []string{"/shared/", "/app/missing.js", "/app/../admin/main.js", "/app/%2e%2e/web.go", "/docs/swagger-initializer.js"} {
		file := fetch(t, s.URL+path, "")
		assert.Equal(t, http.StatusNotFound, file.status, path)
		assert.JSONEq(t, `{"success":false,"code":"no_route","errorMsg":"页面不存在"}`, file.body, path)
	}
}

func TestAnAddressWithoutItsSlashLeadsToThePage(t *testing.T) {
	site := newProxy(t, start(t)).URL
	for path, location := range map[string]string{"/": "app/", "/app": "app/", "/admin": "admin/", "/docs": "docs/"} {
		file := fetch(t, site+path, "")
		assert.Equal(t, []any{http.StatusFound, location}, []any{file.status, file.header.Get("Location")}, path)
	}
}
