package api_test

import (
	"encoding/csv"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// Statuses and pay types, as the API numbers them.
const (
	isUnpaid, isPaid, isRedeemed, isCancelled, isRefunding, isRefunded int64 = 1, 2, 3, 4, 5, 6
	byBalance, byAlipay, byWeChat, byCounter                           int64 = 1, 2, 3, 4
)

// life is a shop and a buyer, for tests of what follows a purchase.
type life struct {
	*Server
	t     *testing.T
	shop  *Shop
	buyer *Client
}

// startLife stops the clock at the last noon, far from a day's end.
func startLife(t *testing.T, tweaks ...func(*config.Config)) *life {
	t.Helper()
	s := Start(t, tweaks...)
	y, m, d := time.Now().Add(-12 * time.Hour).In(s.Config.Zone).Date()
	s.Clock.Set(time.Date(y, m, d, 12, 0, 0, 0, s.Config.Zone))
	return &life{Server: s, t: t, shop: s.NewShop(), buyer: s.User()}
}

// order has the buyer order an ordinary voucher.
func (l *life) order(voucherID int64) string {
	l.t.Helper()
	return l.buyer.Post(M{"voucherId": voucherID}, "/voucher-order").OK().Text("")
}

// win has the buyer win a flash sale.
func (l *life) win(sale int64) string {
	l.t.Helper()
	return l.buyer.Buy(sale).OK().Text("")
}

// move has the buyer pay, cancel or refund.
func (l *life) move(id, move string) *Reply {
	return l.buyer.Post(nil, "/voucher-order/%s/%s", id, move)
}

// pay tops the buyer's balance up by the price, and pays the order with it.
func (l *life) pay(id string) string {
	l.t.Helper()
	l.shop.TopUp(l.buyer, Price)
	l.move(id, "pay").OK()
	return id
}

func (l *life) view(id string) *Reply {
	l.t.Helper()
	return l.buyer.Get("/voucher-order/%s", id).OK()
}

func (l *life) code(id string) string {
	l.t.Helper()
	return l.view(id).Text("redeemCode")
}

func (l *life) status(id string) int64 {
	l.t.Helper()
	return l.Int(l.t, "SELECT status FROM tb_voucher_order WHERE id = "+id)
}

func (l *life) rows(table string) int64 {
	l.t.Helper()
	return l.Int(l.t, "SELECT COUNT(*) FROM "+table)
}

func (l *life) balance() int64 {
	l.t.Helper()
	return l.buyer.Get("/shop/%d/balance", l.shop.ID).OK().Int("amount")
}

// counter has the cashier call redeem, redeem/preview or redeem/undo.
func (l *life) counter(route string, body M) *Reply {
	return l.shop.Cashier.Post(body, "/shop/%d/%s", l.shop.ID, route)
}

// notify sends Alipay's word about the order's price, with the given fields changed.
func (l *life) notify(kind, id, transaction string, changes ...M) *Reply {
	body := M{"type": kind, "orderId": id, "transactionId": transaction, "amount": Price, "payType": byAlipay}
	for _, change := range changes {
		maps.Copy(body, change)
	}
	return l.Notify(body)
}

func (l *life) owed() *Reply {
	l.t.Helper()
	return l.shop.Owner.Get("/shop/%d/refunds-owed?size=100", l.shop.ID).OK()
}

func (l *life) markSent(paymentID int64) *Reply {
	return l.shop.Owner.Post(nil, "/shop/%d/refunds-owed/%d/sent", l.shop.ID, paymentID)
}

// after lets time pass, and sweeps without waiting for the server's next turn.
func (l *life) after(d time.Duration) {
	l.t.Helper()
	l.Clock.Advance(d)
	require.NoError(l.t, l.App.Sweeper.Sweep(l.t.Context()))
}

// moveLines makes the draws and serves the lines, without waiting for the server's next turn.
func (l *life) moveLines() {
	l.t.Helper()
	require.Eventually(l.t, func() bool { // the server's own turn may have claimed a draw
		return l.App.Drawer.DrawDue(l.t.Context()) == nil && l.Int(l.t, "SELECT COUNT(*) FROM tb_seckill_voucher WHERE draw_step = 2") == 0
	}, 10*time.Second, time.Millisecond)
	require.NoError(l.t, l.App.LineServer.Serve(l.t.Context()))
}

// today is the business date by the server's clock.
func (l *life) today() string { return l.Clock.Now().In(l.Config.Zone).Format(time.DateOnly) }

func (l *life) statement(date string) *Reply {
	l.t.Helper()
	return l.shop.Owner.Get("/shop/%d/statement?from=%s&to=%[2]s", l.shop.ID, date).OK()
}

// sheet reads a CSV reply, header and all.
func (l *life) sheet(r *Reply) [][]string {
	l.t.Helper()
	text, marked := strings.CutPrefix(string(r.Body), "\uFEFF")
	require.True(l.t, marked, "no byte order mark: %s", r)
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(l.t, err)
	return records
}

// booked is a statement's count and amount for n orders at the fixtures' price.
func booked(n int) M { return M{"count": float64(n), "amount": float64(n * Price)} }
