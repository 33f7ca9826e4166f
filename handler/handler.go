// Package handler is voucherd's HTTP face. An endpoint decodes a request,
// calls one service method and returns what is to be encoded.
package handler

import (
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/go-json-experiment/json"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service"
)

// Handler serves the API and the pages.
type Handler struct {
	*service.Services
	cfg       config.Config
	version   string
	log       *slog.Logger
	monitor   *monitor
	encoding  json.Options
	decoding  json.Options
	engine    *gin.Engine
	deadlines deadlines
}

// New builds the router.
func New(services *service.Services, cfg config.Config, version string, log *slog.Logger, metrics prometheus.Registerer) *Handler {
	gin.SetMode(gin.ReleaseMode)
	h := &Handler{
		Services: services, cfg: cfg, version: version, log: log, monitor: newMonitor(metrics, log),
		encoding: encodingIn(cfg.Zone), decoding: decodingIn(cfg.Zone), engine: gin.New(),
	}
	h.engine.HandleMethodNotAllowed = true
	// A redirect would lose the /api prefix that nginx strips.
	h.engine.RedirectTrailingSlash = false
	h.engine.NoRoute(h.serve("none", anyone, pageOr(refuse(model.Refuse(model.CodeNoRoute, "接口不存在", "No such route")))))
	h.engine.NoMethod(h.serve("none", anyone, refuse(model.Refuse(model.CodeMethodNotAllowed, "该接口不支持此请求方法", "The route does not take this method"))))
	h.routes()
	return h
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.engine.ServeHTTP(w, r) }

// Routes lists the router's routes as "GET /shop/:id".
func (h *Handler) Routes() []string {
	var routes []string
	for _, route := range h.engine.Routes() {
		routes = append(routes, route.Method+" "+route.Path)
	}
	return routes
}

// endpoint returns a reply's data, or a responder that writes its own reply.
type endpoint func(*request) (any, error)

func refuse(err error) endpoint { return func(*request) (any, error) { return nil, err } }

func (h *Handler) route(method, path string, who model.Role, e endpoint) {
	h.engine.Handle(method, path, h.serve(method+" "+path, who, e))
}

func (h *Handler) serve(route string, who model.Role, e endpoint) gin.HandlerFunc {
	observe := h.monitor.forRoute(route)
	return func(c *gin.Context) {
		start := time.Now()
		r := &request{h: h, gin: c, ctx: h.deadlines.from(start)}
		err := h.run(r, who, e)
		var refusal *model.Error
		if err != nil {
			refusal = service.Public(err)
		}
		observe(r, refusal, err, start)
		switch {
		case err == nil:
		case c.Writer.Written():
			panic(http.ErrAbortHandler) // cut the connection, so that half a file cannot pass for a whole one
		default:
			h.writeRefusal(r, refusal)
		}
	}
}

func (h *Handler) run(r *request, who model.Role, e endpoint) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	if err := h.admit(r, who); err != nil {
		return err
	}
	data, err := e(r)
	if err != nil {
		return err
	}
	return h.writeData(r, data)
}
