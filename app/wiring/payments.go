package wiring

import (
	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/provider/alipay"
	"github.com/voucherd/voucherd/provider/wechatpay"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/payment"
)

// OpenGateways reads the keys of the gateways that are set up. It calls none of them.
func OpenGateways(cfg config.Config) (_ payment.Gateways, err error) {
	gateways := payment.Gateways{}
	if cfg.WeChat.On() {
		if gateways[model.PayWeChat], err = wechatpay.New(cfg.WeChat); err != nil {
			return nil, err
		}
	}
	if cfg.Alipay.On() {
		if gateways[model.PayAlipay], err = alipay.New(cfg.Alipay); err != nil {
			return nil, err
		}
	}
	return gateways, nil
}

// NewReconciler builds the service that the server and its command share. It needs no Redis.
func NewReconciler(db *sqldb.DB, gateways payment.Gateways, clock model.Clock) *payment.Reconciler {
	return payment.NewReconciler(gateways, paymentrepo.NewPayments(db), paymentrepo.NewCheckouts(db), paymentrepo.NewReconciliations(db),
		orderrepo.NewOrders(db), shoprepo.NewShops(db), clock)
}

// wirePayments builds the services that follow the gateways' money.
func (b *builder) wirePayments() {
	payments, checkouts, work := paymentrepo.NewPayments(b.DB), paymentrepo.NewCheckouts(b.DB), outboxrepo.NewOutbox(b.DB)
	// Notifications have their own queue, so that a crowd of buyers cannot fill it.
	notified := order.NewFinder(b.orders, b.stages, "notified_order")
	accounts := payment.NewAccounts(b.Gateways, b.shops, b.stages)
	site := payment.Site{PublicURL: b.Config.PublicURL, Proxies: b.Config.HTTP.TrustedProxies}
	b.Payments = payment.NewPayments(payments, checkouts, work, b.orders, notified, b.mover, b.Clock, b.Log)
	b.Trades = payment.NewTrades(b.Payments, checkouts, b.orders, b.mover, accounts, b.stages, b.Clock, b.Log)
	b.Checkouts = payment.NewCheckouts(b.Trades, accounts, b.mover, b.limiter, site, b.Clock, b.Log)
	b.PaymentLists = payment.NewLists(payments, checkouts, work, b.shops)
	b.Reconciler = NewReconciler(b.DB, b.Gateways, b.Clock)
	b.daily = payment.NewDailyReconciler(b.Reconciler, work, b.Log, b.Metrics)
	for _, payType := range model.Gateways() {
		b.kinds = append(b.kinds, b.Trades.CheckKind(payType), b.Trades.RefundKind(payType), b.daily.Kind(payType))
	}
}
