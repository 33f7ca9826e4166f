package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestCrowdsReadsDoNotReachSQL(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	sale := shop.Sale(5)
	s.Clock.Advance(0)

	for range 20 {
		s.Anonymous().Get("/shop/%d", shop.ID).OK()
		s.Anonymous().Get("/voucher/list/%d", shop.ID).OK()
		s.Anonymous().Get("/shop/999999").Refused("not_found")
		assert.Zero(t, s.Anonymous().Get("/voucher/list/999999").Len(""))
	}

	assert.EqualValues(t, 2, s.Metric(`voucherd_batch_size_count{stage="shop_sql"}`))
	assert.EqualValues(t, 1, s.Metric(`voucherd_batch_size_count{stage="voucher_sql"}`))
	assert.Empty(t, s.RedisKeys(t, "*999999*"))

	s.User().Buy(sale).OK()
	s.Clock.Advance(time.Second)
	assert.EqualValues(t, 4, s.Anonymous().Get("/voucher/list/%d", shop.ID).Int("0.stock"))
}

func TestEditShowsOnTheNextRead(t *testing.T) {
	s := Start(t)
	reader := s.Anonymous()
	if Stack() != "" {
		reader = s.Twin().Anonymous()
	}
	shop := s.NewShop()
	s.Clock.Advance(0) // so that no copy grows old
	list := func() *Reply { return reader.Get("/voucher/list/%d", shop.ID).OK() }

	assert.Zero(t, list().Len(""))
	sale := shop.Sale(5)
	assert.EqualValues(t, 5, list().Int("0.stock"))
	shop.Owner.Post(M{"delta": 2}, "/voucher/%d/stock", sale).OK()
	assert.EqualValues(t, 7, list().Int("0.stock"))
	shop.Owner.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d", sale).OK()
	assert.Zero(t, list().Len(""))
	shop.Owner.Do(http.MethodPut, M{"id": shop.ID, "name": "Renamed"}, "/shop").OK()
	assert.Equal(t, "Renamed", reader.Get("/shop/%d", shop.ID).Text("name"))

	reader.Get("/shop/%d", shop.ID+1).Refused("not_found")
	reader.Get("/shop/%d", addShop(s, "Next", nil)).OK()
}
