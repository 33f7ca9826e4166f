// Package app starts and stops voucherd in order, and does the work of its commands.
package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/voucherd/voucherd/app/demo"
	"github.com/voucherd/voucherd/app/wiring"
	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/handler"
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/report"
	"github.com/voucherd/voucherd/service/sale"
)

// Options are what a server needs besides its settings.
type Options struct {
	Log     *slog.Logger
	Clock   func() time.Time
	Version string
}

// App is a running server.
type App struct {
	Addr        net.Addr
	MetricsAddr net.Addr // nil when metrics are off
	Handler     *handler.Handler
	Sweeper     *order.Sweeper
	LineServer  *sale.LineServer
	Drawer      *sale.Drawer
	Summarizer  *report.Summarizer
	Demo        *demo.Access // nil unless the demo is on and the database holds it

	failed chan error
	jobs   []periodic.Job
	stops  []func() error
}

// Start migrates the database and serves. ctx bounds only the start.
func Start(ctx context.Context, cfg config.Config, opts Options) (*App, error) {
	if err := cfg.CheckServe(); err != nil {
		return nil, err
	}
	a := &App{failed: make(chan error, 2)}
	if err := a.start(ctx, cfg, opts); err != nil {
		_ = a.Stop()
		return nil, err
	}
	return a, nil
}

func (a *App) start(ctx context.Context, cfg config.Config, opts Options) error {
	gateways, err := wiring.OpenGateways(cfg)
	if err != nil {
		return err
	}
	listener, err := a.listen(ctx, "http.addr", cfg.HTTP.Addr)
	if err != nil {
		return err
	}
	a.Addr = listener.Addr()

	registry := prometheus.NewRegistry()
	if cfg.Metrics.Addr != "" {
		metrics, err := a.listen(ctx, "metrics.addr", cfg.Metrics.Addr)
		if err != nil {
			return err
		}
		a.MetricsAddr = metrics.Addr()
		a.serve(metricsServer(registry), metrics, opts.Log)
	}

	parts := wiring.Parts{Config: cfg, Gateways: gateways, Clock: opts.Clock, Log: opts.Log, Metrics: registry}
	if parts.DB, err = a.startSQL(ctx, cfg, opts.Log); err != nil {
		return err
	}
	if parts.Redis, err = a.startRedis(ctx, cfg.Redis, opts.Log, registry); err != nil {
		return err
	}
	services, err := wiring.Build(ctx, parts)
	if err != nil {
		return err
	}
	a.Sweeper, a.Summarizer = services.Sweeper, services.Summarizer
	a.LineServer, a.Drawer = services.LineServer, services.Drawer
	a.onStop(func() error { services.Close(); return nil })
	if cfg.Demo {
		if a.Demo, err = demo.Start(ctx, parts); err != nil {
			return fmt.Errorf("demo: %w", err)
		}
	}
	a.warnIfExposed(cfg, opts.Log)
	a.jobs = append(a.jobs, services.Jobs()...)
	a.startJobs(opts.Log, registry)

	site := handler.Site{
		Version: opts.Version, PublicURL: cfg.PublicURL, Zone: cfg.Zone, Clock: opts.Clock,
		Ready: canSell(parts.DB), SQLConns: parts.DB.RequestConns(),
	}
	a.Handler = handler.New(services.Services, site, opts.Log, registry)
	a.serve(apiServer(httpx.AllowOrigins(cfg.HTTP.CORSOrigins, a.Handler)), limitConnections(listener), opts.Log)
	return nil
}

// warnIfExposed points out the conveniences of a trial that other machines can reach.
func (a *App) warnIfExposed(cfg config.Config, log *slog.Logger) {
	if tcp, ok := a.Addr.(*net.TCPAddr); ok && tcp.IP.IsLoopback() {
		return
	}
	if a.Demo != nil {
		log.Warn("the demo is on beyond loopback, and each start prints an admin's link; for real use set demo to false, on an empty database",
			"addr", a.Addr.String())
	}
	if cfg.SMS.LogCodes {
		log.Warn("login codes are logged beyond loopback, so whoever reads the log can log in as anyone; for real use set sms.log_codes to false",
			"addr", a.Addr.String())
	}
}

// Failed yields an error if a listener breaks while the server runs.
func (a *App) Failed() <-chan error { return a.failed }

// Stop answers the requests in flight, drains the queues and closes the stores.
func (a *App) Stop() error {
	var errs []error
	for _, stop := range slices.Backward(a.stops) {
		errs = append(errs, stop())
	}
	a.stops = nil
	return errors.Join(errs...)
}

// onStop has Stop call stop, before it stops whatever was started earlier.
func (a *App) onStop(stop func() error) { a.stops = append(a.stops, stop) }
