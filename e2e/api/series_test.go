package api_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func mornings(every string, times any) M {
	return M{"beginTime": "2025-03-07 10:00", "endTime": "2025-03-07 13:00", "repeat": M{"every": every, "times": times}}
}

// series lists one field of each sale of a series, in order.
func (l *life) series(first int64, field string) []any {
	l.t.Helper()
	values := l.shop.Cashier.Get("/shop/%d/vouchers?seriesId=%d", l.shop.ID, first).OK().Each("", field)
	slices.Reverse(values)
	return values
}

func TestRepeatPublishesSalesOfTheirOwnAtTheSameTimeOfDay(t *testing.T) {
	l := startOnFriday(t, inNewYork)
	owner, body := l.shop.Owner.With("Idempotency-Key", "k"), l.shop.SaleBody(1, mornings("day", 3))
	daily := owner.Post(body, "/voucher/seckill").OK().Int("")
	assert.Equal(t, daily, owner.Post(body, "/voucher/seckill").OK().Int(""))
	weekly := l.shop.Sale(1, mornings("Week", "31"))

	assert.Equal(t, []any{"2025-03-07T10:00:00-05:00", "2025-03-08T10:00:00-05:00", "2025-03-09T10:00:00-04:00"}, l.series(daily, "beginTime"))
	assert.Equal(t, "2025-10-03T13:00:00-04:00", l.series(weekly, "endTime")[30])
	assert.Equal(t, []int64{34, 34}, []int64{l.rows("tb_voucher"), l.rows("tb_voucher_shop")})

	saturday := int64(l.series(daily, "id")[1].(float64))
	l.win(daily)
	l.buyer.Buy(saturday).Refused("not_started")
	l.setClock("2025-03-08 10:00")
	l.win(saturday)
}

func TestSeriesIsPublishedWholeOrNotAtAll(t *testing.T) {
	l := startOnFriday(t)
	publish := func(changes ...M) *Reply {
		return l.shop.Owner.With("Accept-Language", "en").Post(l.shop.SaleBody(1, changes...), "/voucher/seckill")
	}
	for _, bad := range []M{mornings("month", 2), mornings("day", 1), mornings("day", 32), mornings("day", "x"), {"repeat": 3}, {"repeat": []int{3}}, {"repeat": M{}}} {
		publish(bad).Invalid("repeat")
	}
	l.shop.Owner.Post(M{"shopId": l.shop.ID, "title": "t", "payValue": 1, "actualValue": 1, "repeat": M{"every": "day", "times": 2}}, "/voucher").Invalid("repeat")
	assert.Contains(t, publish(mornings("day", 5), M{"useBy": "2025-03-10"}).Invalid("useBy").ErrorMsg, "in the sale of 2025-03-10")
	assert.Contains(t, publish(mornings("day", 3), M{"useHours": weekdayLunch, "useBy": "2025-03-10"}).Invalid("useHours").ErrorMsg, "in the sale of 2025-03-08")

	assert.Equal(t, []int64{0, 0}, []int64{l.rows("tb_voucher"), l.rows("tb_voucher_shop")})
	l.edit(l.shop.Sale(1), mornings("day", 2)).Invalid("repeat")
}

func TestRestOfASeriesIsEditedAtOnce(t *testing.T) {
	l := startOnFriday(t, inNewYork)
	first, alone := l.shop.Sale(3, mornings("day", 4), M{"limitPerBuyer": 2}), l.shop.Sale(3)
	ids := l.series(first, "id")
	saturday, monday := int64(ids[1].(float64)), int64(ids[3].(float64))
	editRest := func(from int64, changes M) *Reply {
		return l.shop.Owner.Do(http.MethodPatch, changes, "/voucher/%d/series", from)
	}
	l.setClock("2025-03-08 10:00")
	l.win(saturday)
	l.buyer.BuyUnit(saturday, 2).OK()

	for range 2 { // as after a lost reply
		reply := editRest(saturday, M{"beginTime": "2025-03-08 09:30", "endTime": "2025-03-09 01:00", "payValue": 1, "total": 5, "stock": 99}).OK()
		assert.Equal(t, ids[1:], reply.Each("", "id"))
	}
	assert.Equal(t, []any{"2025-03-07T10:00:00-05:00", "2025-03-08T09:30:00-05:00", "2025-03-09T09:30:00-04:00", "2025-03-10T09:30:00-04:00"}, l.series(first, "beginTime"))
	assert.Equal(t, "2025-03-11T01:00:00-04:00", l.series(first, "endTime")[3])
	assert.Equal(t, []any{3.0, 3.0, 5.0, 5.0}, l.series(first, "stock"))

	editRest(first, M{"total": 1, "payValue": 2}).Invalid("total")
	editRest(first, M{"useBy": "2025-03-10", "payValue": 2}).Invalid("useBy")
	assert.Equal(t, []any{float64(Price), 1.0, 1.0, 1.0}, l.series(first, "payValue"))

	l.User().Buy(monday).Refused("not_started") // so the gate has it
	editRest(saturday, M{"status": 2}).OK()
	l.User().Buy(monday).Refused("not_on_sale")
	assert.Equal(t, []any{float64(first), float64(alone)}, l.Anonymous().Get("/voucher/list/%d", l.shop.ID).Each("", "id"))
	editRest(alone, M{"status": 2}).Invalid("id")
}
