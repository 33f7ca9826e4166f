package handler

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"sync"
	"time"

	swagger "github.com/swaggo/files/v2"

	"github.com/voucherd/voucherd/handler/httpx"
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

func (h *Handler) home(*httpx.Request) (any, error) { return redirect("app/"), nil }

// redirect takes a relative address, which keeps whatever prefix a proxy has stripped.
func redirect(address string) httpx.Responder {
	return func(r *httpx.Request) error {
		r.Gin.Header("Location", address)
		r.Gin.Status(http.StatusFound)
		return nil
	}
}

// page serves the files of one folder of the embedded pages.
func (h *Handler) page(folder string) httpx.Endpoint {
	policy := pagePolicy
	if folder == "docs" {
		policy = viewerPolicy
	}
	return func(r *httpx.Request) (any, error) {
		files, err := pageFiles()
		if err != nil {
			return nil, err
		}
		found, ok := files[folder+r.Gin.Param("file")]
		if !ok {
			return nil, errNoPage
		}
		return httpx.Responder(func(r *httpx.Request) error {
			r.Gin.Header("Content-Type", found.contentType)
			r.Gin.Header("Content-Security-Policy", policy)
			r.Gin.Header("X-Content-Type-Options", "nosniff")
			r.Gin.Header("Referrer-Policy", "no-referrer")
			r.Gin.Header("Cache-Control", "no-cache") // names carry no version, so each use is checked by its ETag
			r.Gin.Header("ETag", found.etag)
			http.ServeContent(r.Gin.Writer, r.Gin.Request, "", time.Time{}, bytes.NewReader(found.body))
			return nil
		}), nil
	}
}
