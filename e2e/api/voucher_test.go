package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestOnlyTheShopsOwnerPublishesAndEdits(t *testing.T) {
	s := Start(t)
	shop, rival := s.NewShop(), s.NewShop()
	sale := shop.Sale(5)
	for status, clients := range map[int][]*Client{
		http.StatusUnauthorized: {s.Anonymous(), s.WithToken("stale")},
		http.StatusForbidden:    {s.User(), shop.Cashier, rival.Owner},
	} {
		for _, who := range clients {
			assert.Equal(t, status, who.Post(shop.SaleBody(5), "/voucher/seckill").Status)
			assert.Equal(t, status, who.Post(M{"shopId": shop.ID, "title": "x", "payValue": 1, "actualValue": 2}, "/voucher").Status)
			assert.Equal(t, status, who.Do(http.MethodPatch, M{"status": 2}, "/voucher/%d", sale).Status)
			assert.Equal(t, status, who.Post(M{"delta": 1}, "/voucher/%d/stock", sale).Status)
		}
	}
	assert.EqualValues(t, 1, s.Int(t, "SELECT COUNT(*) FROM tb_voucher"))
	s.Admin().Post(shop.SaleBody(5), "/voucher/seckill").OK()
	s.Admin().Post(shop.SaleBody(5, M{"shopId": 999999}), "/voucher/seckill").Refused("not_found")
}

func TestBadVoucherIsRefusedByFieldAndNotStored(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	for _, bad := range []struct {
		field string
		value any
	}{
		{"endTime", "2020-01-01 00:00"}, {"endTime", nil}, {"beginTime", "2027-02-30 10:00"}, {"beginTime", "01/02/2027"},
		{"beginTime", 1798761600}, {"stock", -1}, {"stock", 1.5}, {"stock", "many"}, {"stock", 1e30}, {"stock", nil}, {"stock", true},
		{"payValue", 79.9}, {"payValue", -1}, {"payValue", ""}, {"actualValue", []int{1}}, {"title", " "},
		{"title", strings.Repeat("券", 256)}, {"title", "nul\x00"}, {"title", M{}}, {"type", 0}, {"status", 3},
		{"payWithin", 0}, {"useBy", "2020-01-01"}, {"shopId", nil},
	} {
		shop.Owner.Post(shop.SaleBody(5, M{bad.field: bad.value}), "/voucher/seckill").Invalid(bad.field)
	}
	shop.Owner.Post(shop.SaleBody(5), "/voucher").Invalid("beginTime")
	assert.Contains(t, shop.Owner.Post(shop.SaleBody(5, M{"payValue": 79.9}), "/voucher/seckill").ErrorMsg, "以分为单位")
	assert.NotContains(t, shop.Owner.Post(shop.SaleBody(5, M{"stock": 1.5}), "/voucher/seckill").ErrorMsg, "以分为单位")
	assert.Zero(t, s.Int(t, "SELECT COUNT(*) FROM tb_voucher")+s.Int(t, "SELECT COUNT(*) FROM tb_seckill_voucher"))
}

func TestVoucherIsReadAsFormsAndEditorsSendIt(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	body := fmt.Sprintf("\uFEFF"+`{"shopId": "%d", "title": "券", "payValue": "８０００", "actualValue": 10000.0, "stock": " 100 ", "type": "1",
		"payWithin": "", "useBy": null, "beginTime": "2020/1/2 9:30", "endTime": "2020年1月3日", "unknown": [1]}`+"\r\n", shop.ID)

	v := s.Anonymous().Get("/voucher/%d", shop.Owner.Post(body, "/voucher/seckill").OK().Int("")).OK()

	assert.Equal(t, []any{8000.0, 10000.0, 100.0, nil, nil, "2020-01-02T09:30:00+08:00", "2020-01-03T00:00:00+08:00"},
		[]any{v.At("payValue"), v.At("actualValue"), v.At("stock"), v.At("payWithin"), v.At("useBy"), v.At("beginTime"), v.At("endTime")})
}

func TestTitlesComeBackWhole(t *testing.T) {
	s := Start(t)
	shop, buyer := s.NewShop(), s.User()
	for _, title := range []string{"🎉 开业 👨‍👩‍👧", strings.Repeat("券", 255), strings.Repeat("🎉", 255), `'); DROP TABLE tb_voucher; -- ? \ "<b>" @name`} {
		sale := shop.Sale(1, M{"title": title})
		assert.Equal(t, title, buyer.Get("/voucher/%d", sale).Text("title"))
		assert.Equal(t, title, buyer.Get("/voucher-order/%s", buyer.Buy(sale).OK().Text("")).Text("title"))
	}
}

func TestTimeWithoutAZoneIsInTheBusinessZone(t *testing.T) {
	s := Start(t)
	opens := time.Date(2027, 1, 1, 2, 0, 0, 0, time.UTC)
	shop, buyer := s.NewShop(), s.User()
	s.Exec(t, "UPDATE tb_user_token SET expire_time = ?", time.Now().AddDate(50, 0, 0))
	sale := shop.Sale(1, M{"beginTime": "2027-01-01T10:00:00", "endTime": "2027-01-01T04:00:00Z"})

	read := buyer.Get("/voucher/%d", sale).OK()
	saved := shop.Owner.Do(http.MethodPatch, read.Data, "/voucher/%d", sale).OK()

	for _, r := range []*Reply{read, saved, buyer.Get("/voucher/%d", sale)} {
		assert.Equal(t, []any{"2027-01-01T10:00:00+08:00", "2027-01-01T12:00:00+08:00"}, []any{r.At("beginTime"), r.At("endTime")})
	}
	assert.True(t, opens.Equal(Column[time.Time](t, s.SQL, "SELECT begin_time FROM tb_seckill_voucher")[0]))
	s.Clock.Set(opens.Add(-time.Second))
	buyer.Buy(sale).Refused("not_started")
	s.Clock.Set(opens)
	buyer.Buy(sale).OK()
}

func TestEditLeavesStockAndPlacedOrdersAlone(t *testing.T) {
	s := Start(t)
	shop, buyers := s.NewShop(), s.Users(2)
	sale := shop.Sale(5, M{"payWithin": 600, "subTitle": "kept"})
	before := buyers[0].Buy(sale).OK().Text("")

	v := shop.Owner.Do(http.MethodPatch, M{"title": "New", "payValue": 0, "stock": 99, "payWithin": nil}, "/voucher/%d", sale).OK()
	shop.Owner.Do(http.MethodPatch, M{"stock": "plenty"}, "/voucher/%d", sale).OK()
	shop.Owner.Do(http.MethodPatch, M{"endTime": "2001-01-01", "title": "Not stored"}, "/voucher/%d", sale).Invalid("endTime")
	shop.Owner.Do(http.MethodPatch, M{"shopId": shop.ID + 1}, "/voucher/%d", sale).Invalid("shopId")
	shop.Owner.Post(M{"delta": 1}, "/voucher/%d/stock", shop.Ordinary()).Invalid("id")

	assert.Equal(t, []any{4.0, "kept", nil}, []any{v.At("stock"), v.At("subTitle"), v.At("payWithin")})
	old := buyers[0].Get("/voucher-order/%s", before)
	assert.Equal(t, []any{"100 yuan voucher", float64(Price)}, []any{old.At("title"), old.At("payValue")})
	fresh := buyers[1].Get("/voucher-order/%s", buyers[1].Buy(sale).OK().Text(""))
	assert.Equal(t, []any{"New", 0.0, nil}, []any{fresh.At("title"), fresh.At("payValue"), fresh.At("payBy")})
}

func TestPublicListHasOnlyListedVouchers(t *testing.T) {
	s := Start(t)
	shop := s.NewShop()
	assert.JSONEq(t, `{"success":true,"data":[]}`, string(s.Anonymous().Get("/voucher/list/%d", shop.ID).Body))
	ordinary, soldOut, paused := shop.Ordinary(), shop.Sale(1), shop.Sale(1, M{"status": 2})
	s.User().Buy(soldOut).OK()
	s.Clock.Advance(time.Second)

	list := s.Anonymous().Get("/voucher/list/%d", shop.ID).OK()

	assert.Equal(t, []any{float64(ordinary), float64(soldOut)}, list.Each("", "id"))
	assert.Equal(t, []any{nil, 0.0}, list.Each("", "stock"))
	assert.NotContains(t, list.At("0"), "beginTime")
	s.Anonymous().Get("/voucher/%d", paused).Refused("not_found")
	all := shop.Cashier.Get("/shop/%d/vouchers", shop.ID).OK()
	assert.Equal(t, []any{0.0, 1.0, 0.0}, all.Each("", "orders.unpaid"))
	assert.Equal(t, []any{1.0, 1.0, nil}, all.Each("", "total"))
}

func TestMyOrdersSpanShopsNewestFirst(t *testing.T) {
	s := Start(t)
	buyer := s.User()
	var ids []any
	for range 12 {
		s.Clock.Advance(time.Second)
		ids = append([]any{buyer.Buy(s.NewShop().Sale(2)).OK().Data}, ids...)
	}

	first, second := buyer.Get("/voucher-order/of/me").OK(), buyer.Get("/voucher-order/of/me?current=2").OK()

	assert.Equal(t, ids, append(first.Each("", "id"), second.Each("", "id")...))
	assert.Equal(t, []int{10, 12}, []int{first.Len(""), first.Total})
	assert.JSONEq(t, `{"success":true,"data":[],"total":0}`, string(s.User().Get("/voucher-order/of/me").Body))
}
