package handler

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"sync"
	"time"

	swagger "github.com/swaggo/files/v2"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/web"
)

const (
	basePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
	// Requiring Trusted Types and allowing none leaves a script no way to turn a string into markup.
	// The QR image is a blob, since it is fetched with the login.
	pagePolicy = basePolicy + "img-src 'self' blob:; require-trusted-types-for 'script'; trusted-types 'none'"
	// The API viewer renders Markdown, and draws its icons from data: addresses.
	viewerPolicy = basePolicy + "img-src 'self' blob: data:"
)

// pageTypes does not ask package mime, which on Windows reads a registry that may call a script text/plain.
var pageTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".svg":  "image/svg+xml",
}

var errNoPage = model.Refuse(model.CodeNoRoute, "页面不存在", "No such page")

type pageFile struct {
	body              []byte
	contentType, etag string
}

// pageFiles is every file that may be served, by its path. A folder's own path gives its index.html.
var pageFiles = sync.OnceValues(func() (map[string]pageFile, error) {
	files := map[string]pageFile{}
	add := func(from fs.FS, name, as string) error {
		body, err := fs.ReadFile(from, name)
		sum := sha256.Sum256(body)
		files[as] = pageFile{body, pageTypes[path.Ext(name)], fmt.Sprintf(`"%x"`, sum[:12])}
		if folder, base := path.Split(as); base == "index.html" {
			files[folder] = files[as]
		}
		return err
	}
	for _, name := range []string{"swagger-ui-bundle.js", "swagger-ui.css"} {
		if err := add(swagger.FS, name, "docs/"+name); err != nil {
			return nil, err
		}
	}
	return files, fs.WalkDir(web.Files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || pageTypes[path.Ext(name)] == "" {
			return err
		}
		return add(web.Files, name, name)
	})
})

func (h *Handler) home(*request) (any, error) { return leadTo("app/"), nil }

// leadTo redirects to a relative address, which keeps whatever prefix a proxy has stripped.
func leadTo(address string) responder {
	return func(r *request) error {
		r.gin.Header("Location", address)
		r.gin.Status(http.StatusFound)
		return nil
	}
}

// pageOr leads from a page's address that lacks its last slash to the page, and leaves any other to next.
func pageOr(next endpoint) endpoint {
	return func(r *request) (any, error) {
		asked := r.gin.Request
		if asked.Method == http.MethodGet && slices.Contains([]string{"/app", "/admin", "/docs"}, asked.URL.Path) {
			return leadTo(asked.URL.Path[1:] + "/"), nil
		}
		return next(r)
	}
}

// page serves the files of one folder of the embedded pages.
func (h *Handler) page(folder string) endpoint {
	policy := pagePolicy
	if folder == "docs" {
		policy = viewerPolicy
	}
	return func(r *request) (any, error) {
		files, err := pageFiles()
		if err != nil {
			return nil, err
		}
		found, ok := files[folder+r.gin.Param("file")]
		if !ok {
			return nil, errNoPage
		}
		return responder(func(r *request) error {
			r.gin.Header("Content-Type", found.contentType)
			r.gin.Header("Content-Security-Policy", policy)
			r.gin.Header("X-Content-Type-Options", "nosniff")
			r.gin.Header("Referrer-Policy", "no-referrer")
			r.gin.Header("Cache-Control", "no-cache") // names carry no version, so each use is checked by its ETag
			r.gin.Header("ETag", found.etag)
			http.ServeContent(r.gin.Writer, r.gin.Request, "", time.Time{}, bytes.NewReader(found.body))
			return nil
		}), nil
	}
}
