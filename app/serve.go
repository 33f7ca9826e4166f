package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"time"

	"github.com/voucherd/voucherd/config"
)

// Serve runs the server until ctx ends. It greets on out and logs on logs.
func Serve(ctx context.Context, cfg config.Config, version string, out, logs io.Writer) error {
	options := &slog.HandlerOptions{Level: cfg.Log.Level}
	log := slog.New(slog.NewTextHandler(logs, options))
	if cfg.Log.JSON {
		log = slog.New(slog.NewJSONHandler(logs, options))
	}
	slog.SetDefault(log)
	tuneCollector()

	a, err := Start(ctx, cfg, Options{Log: log, Clock: time.Now, Version: version})
	if err != nil {
		return err
	}
	log.Info("serving", "addr", a.Addr.String(), "version", version, "timezone", cfg.Zone.String(),
		"embeddedSQL", cfg.Database.Embedded(), "embeddedRedis", cfg.Redis.Embedded())
	a.greet(out)
	select {
	case <-ctx.Done():
	case err = <-a.Failed():
	}
	log.Info("stopping")
	return errors.Join(err, a.Stop())
}

func (a *App) greet(out io.Writer) {
	base := baseURL(a.Addr)
	greeting := "voucherd is listening on " + base + "\n"
	if a.MetricsAddr != nil {
		greeting += "Metrics are at " + baseURL(a.MetricsAddr) + "/metrics\n"
	}
	if d := a.Demo; d != nil {
		greeting += fmt.Sprintf(`
Buy a voucher in the demo's flash sale 抢一张演示秒杀券:
  curl -X POST -H "Authorization: %[2]s" %[1]s/voucher-order/seckill/%[3]d

Buyer pages  顾客端  %[1]s/app/#token=%[2]s
Shop console 商家端  %[1]s/admin/#token=%[4]s
As the admin 管理员  %[1]s/admin/#token=%[5]s
API          接口    %[1]s/docs/

`, base, d.BuyerToken, d.VoucherID, d.OwnerToken, d.AdminToken)
	}
	_, _ = io.WriteString(out, greeting)
}

// baseURL is where a browser on this machine finds the listener.
func baseURL(addr net.Addr) string {
	if tcp, ok := addr.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://127.0.0.1:%d", tcp.Port)
	}
	return "http://" + addr.String()
}
