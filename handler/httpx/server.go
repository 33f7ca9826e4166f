// Package httpx is the plumbing under the handlers: reading requests, writing JSON and CSV,
// deadlines and request metrics. It knows no route.
package httpx

import (
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/go-json-experiment/json"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service"
)

// Endpoint returns a reply's data, or a Responder that writes its own reply.
type Endpoint func(*Request) (any, error)

// Server routes requests, gives them their deadline, and encodes and counts their replies.
type Server struct {
	zone      *time.Location
	log       *slog.Logger
	monitor   *monitor
	encoding  json.Options
	decoding  json.Options
	engine    *gin.Engine
	deadlines deadlines
}

// NewServer has no routes yet. zone is the business zone, in which times are read and written.
func NewServer(zone *time.Location, log *slog.Logger, metrics prometheus.Registerer) *Server {
	gin.SetMode(gin.ReleaseMode)
	s := &Server{
		zone: zone, log: log, monitor: newMonitor(metrics, log),
		encoding: model.JSONIn(zone), decoding: decodingIn(zone), engine: gin.New(),
	}
	s.engine.HandleMethodNotAllowed = true
	// A redirect would lose the /api prefix that nginx strips.
	s.engine.RedirectTrailingSlash = false
	s.engine.NoMethod(s.serve(noRoute, func(*Request) (any, error) { return nil, errNoMethod }))
	return s
}

// noRoute labels, in the metrics, the requests that match no route.
const noRoute = "none"

var errNoMethod = model.Refuse(model.CodeMethodNotAllowed, "该接口不支持此请求方法", "The route does not take this method")

// Handle adds a route. A GET route answers HEAD too, for which net/http leaves out the body.
func (s *Server) Handle(method, path string, e Endpoint) {
	serve := s.serve(method+" "+path, e)
	s.engine.Handle(method, path, serve)
	if method == http.MethodGet {
		s.engine.HEAD(path, serve)
	}
}

// RefuseHead is for a GET route that changes something, which a HEAD must never do.
func (r *Request) RefuseHead() error {
	if !r.isHead() {
		return nil
	}
	r.Gin.Header("Allow", http.MethodGet)
	return errNoMethod
}

func (r *Request) isHead() bool { return r.Gin.Request.Method == http.MethodHead }

// HandleUnknown sets the endpoint for paths that no route has.
func (s *Server) HandleUnknown(e Endpoint) { s.engine.NoRoute(s.serve(noRoute, e)) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.engine.ServeHTTP(w, r) }

// Routes lists the router's routes as "GET /shop/:id". HEAD is part of GET.
func (s *Server) Routes() []string {
	var routes []string
	for _, route := range s.engine.Routes() {
		if route.Method != http.MethodHead {
			routes = append(routes, route.Method+" "+route.Path)
		}
	}
	return routes
}

func (s *Server) serve(route string, e Endpoint) gin.HandlerFunc {
	observe := s.monitor.forRoute(route)
	return func(c *gin.Context) {
		start := time.Now()
		r := &Request{server: s, Gin: c, Ctx: s.deadlines.from(start)}
		err := s.run(r, e)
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
			s.writeRefusal(r, refusal)
		}
	}
}

func (s *Server) run(r *Request, e Endpoint) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	data, err := e(r)
	if err != nil {
		return err
	}
	return s.writeData(r, data)
}
