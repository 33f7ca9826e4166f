package httpx

import (
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/voucherd/voucherd/model"
)

// codeOK labels a success.
const codeOK model.Code = "ok"

// monitor counts and logs requests. It logs a route's pattern, never a URL, header or body.
type monitor struct {
	log      *slog.Logger
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
}

func newMonitor(registry prometheus.Registerer, log *slog.Logger) *monitor {
	return &monitor{
		log: log,
		requests: promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
			Name: "voucherd_requests_total", Help: "Requests by route and by code, which is ok for a success.",
		}, []string{"route", "code"}),
		seconds: promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
			Name: "voucherd_request_seconds", Help: "Time to an answer.",
			Buckets: []float64{.001, .005, .025, .1, .25, .5, 1, 1.5, 5},
		}, []string{"route"}),
	}
}

type codeCounter struct {
	prometheus.Counter
	code model.Code
}

func (m *monitor) forRoute(route string) func(r *Request, refusal *model.Error, cause error, start time.Time) {
	seconds := m.seconds.WithLabelValues(route)
	// A series that starts at 1 shows no increase, so an alert would miss the first error.
	for _, code := range []model.Code{codeOK, model.CodeInternal, model.CodeBusy} {
		m.requests.WithLabelValues(route, string(code))
	}
	var lastLogged atomic.Int64
	var lastCounter atomic.Pointer[codeCounter] // a crowd hears the same code
	return func(r *Request, refusal *model.Error, cause error, start time.Time) {
		took, code := time.Since(start), codeOK
		if refusal != nil {
			code = refusal.Code
		}
		seconds.Observe(took.Seconds())
		counter := lastCounter.Load()
		if counter == nil || counter.code != code {
			counter = &codeCounter{m.requests.WithLabelValues(route, string(code)), code}
			lastCounter.Store(counter)
		}
		counter.Inc()

		level := slog.LevelDebug
		// An outage fails thousands of requests a second, for one reason: each route says so once a second.
		if (code == model.CodeInternal || code == model.CodeBusy) && lastLogged.Swap(start.Add(took).Unix()) != start.Add(took).Unix() {
			level = slog.LevelWarn
			if code == model.CodeInternal {
				level = slog.LevelError
			}
		}
		if !m.log.Enabled(r.Ctx, level) {
			return
		}
		attrs := []any{"route", route, "code", code, "user", r.UserID, "took", took}
		if code == model.CodeInternal || code == model.CodeBusy {
			attrs = append(attrs, "err", cause.Error())
		}
		m.log.Log(r.Ctx, level, "request", attrs...)
	}
}
