package api_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func fewConnections(cfg *config.Config) { cfg.Database.MaxConns = 4 }

func TestAStalledFloodIsRefusedEarlyAndHoldsUpNothingElse(t *testing.T) {
	NeedStack(t) // SQLite has no row to stall
	s := Start(t, fewConnections)
	const flood = 40 // more than the pool has connections
	stalled, shop, buyer := s.NewShop(), s.NewShop(), s.User()
	stalledSale, sale := stalled.Sale(1), shop.Sale(1)
	tx, err := s.SQL.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	defer func() { _ = tx.Rollback() }()
	_, err = tx.Exec("UPDATE tb_shop SET name = 'Locked' WHERE id = ?", stalled.ID)
	require.NoError(t, err)
	edits := make(chan []*Reply, 1)
	go func() {
		edits <- Together(flood, func(int) *Reply { return stalled.Owner.Do(http.MethodPut, M{"id": stalled.ID, "name": "New"}, "/shop") })
	}()
	s.AwaitMetric(`voucherd_class_requests{class="manage"}`, flood)

	s.Anonymous().Get("/readyz").OK()
	buyer.Buy(stalledSale).OK()
	order := buyer.Buy(sale).OK().Text("")
	buyer.Get("/voucher-order/%s", order).OK()
	buyer.Get("/voucher-order/of/me").OK()
	stalled.TopUp(buyer, Price)
	assert.Positive(t, s.Metric(`voucherd_class_requests{class="manage"}`), "they were answered only after the flood")

	assert.Equal(t, map[string]int{"busy": flood}, Tally(<-edits))
	assert.EqualValues(t, flood-1, s.Metric(`voucherd_class_refused_total{class="manage"}`))
}

func TestNeitherASlowClientNorASlowSMSProviderHoldsATurn(t *testing.T) {
	const callers = 3 // more than one route or shop has turns for
	arrived, answer := make(chan struct{}, callers), make(chan struct{})
	provider := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-answer
	}))
	defer provider.Close()
	s := Start(t, fewConnections, func(cfg *config.Config) { cfg.SMS.WebhookURL = provider.URL })
	shop, buyer := s.NewShop(), s.User()
	codes := make(chan *Reply, callers)
	for i := range callers {
		conn, err := net.Dial("tcp", s.App.Addr.String())
		require.NoError(t, err)
		defer conn.Close()
		_, err = fmt.Fprintf(conn, "POST /shop/%d/redeem HTTP/1.1\r\nHost: test\r\nAuthorization: %s\r\nContent-Length: 9\r\nExpect: 100-continue\r\n\r\n",
			shop.ID, shop.Cashier.Token)
		require.NoError(t, err)
		_, err = conn.Read(make([]byte, 1)) // the server has begun to wait for the body
		require.NoError(t, err)

		go func() { codes <- s.Anonymous().Post(nil, "/user/code?phone=1370000000%d", i) }()
		select {
		case <-arrived:
		case refused := <-codes:
			close(answer)
			require.FailNow(t, refused.String())
		}
	}

	assert.Zero(t, s.Metric(`voucherd_class_requests{class="counter"}`)+s.Metric(`voucherd_class_requests{class="other"}`))
	close(answer)
	shop.TopUp(buyer, Price)
	for range callers {
		(<-codes).OK()
	}
}
