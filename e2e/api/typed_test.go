package api_test

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func startInZone(t *testing.T, name string) *Server {
	zone, err := time.LoadLocation(name)
	require.NoError(t, err)
	return Start(t, func(c *config.Config) { c.Zone = zone })
}

func TestPastedNumbersAndCodesMayHoldInvisibleCharacters(t *testing.T) {
	l := startLife(t)
	pasted := func(s string) string { return "\u202a" + s[:1] + "\ufe0d" + s[1:] + "\u034f" }
	order := l.order(l.shop.Ordinary(M{"payValue": pasted("5900")}))

	assert.EqualValues(t, 5900, l.buyer.Get("/voucher-order/%s", url.PathEscape(pasted(order))).OK().Int("payValue"))
	l.shop.Cashier.Post(M{"code": pasted(l.code(order)), "collected": pasted("true")}, "/shop/%d/redeem", l.shop.ID).OK()
	l.shop.Owner.Get("/shop/%d/orders?from=%s", l.shop.ID, url.QueryEscape(pasted("2026-11-11"))).OK()
}

func TestSaleThatOpensInASkippedHourOpensRightAfterIt(t *testing.T) {
	s := startInZone(t, "America/Santiago")
	sale := s.NewShop().Sale(1, M{"beginTime": "2027-09-05 00:00", "endTime": "2027-09-06 00:00"})
	assert.Equal(t, "2027-09-05T01:00:00-03:00", s.Anonymous().Get("/voucher/%d", sale).OK().Text("beginTime"))
}

func TestTheLastYearWorksInEveryZone(t *testing.T) {
	for zone, want := range map[string][]any{
		"Asia/Shanghai":    {"9999-12-31T23:59:00+08:00", "9999-12-31T23:59:59Z"},
		"America/Santiago": {"9999-12-31T20:59:59.999-03:00", "9999-12-31T20:59:59-03:00"},
	} {
		t.Run(zone, func(t *testing.T) {
			s := startInZone(t, zone)
			shop, buyer := s.NewShop(), s.User()
			sale := shop.Sale(1, M{"useBy": "9999-12-31T23:59", "endTime": "9999-12-31T23:59:59Z"})
			read := s.Anonymous().Get("/voucher/%d", sale).OK()
			assert.Equal(t, want, []any{read.At("useBy"), read.At("endTime")})
			echoed := shop.Owner.Do(http.MethodPatch, read.Data, "/voucher/%d", sale).OK()
			assert.Equal(t, want, []any{echoed.At("useBy"), echoed.At("endTime")})

			shop.TopUp(buyer, Price)
			assert.Equal(t, want[0], buyer.Post(nil, "/voucher-order/%s/pay", buyer.Buy(sale).OK().Text("")).OK().At("useBy"))
			assert.Equal(t, 1, shop.Owner.Get("/shop/%d/orders?to=9999-12-31", shop.ID).OK().Total)
			assert.Equal(t, []any{"9999-12-31"}, shop.Owner.Get("/shop/%d/statement?from=9999-12-31&to=9999-12-31", shop.ID).OK().Each("", "date"))
			s.Admin().Get("/stats/daily?from=9999-12-31&to=9999-12-31").OK()
			assert.Contains(t, shop.Owner.Post(shop.SaleBody(1, M{"useBy": "10000-01-01"}), "/voucher/seckill").Invalid("useBy").ErrorMsg, "9999")
		})
	}
}
