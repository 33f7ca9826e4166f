package api_test

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestOrderSearchFiltersAlikeInJSONAndCSV(t *testing.T) {
	l := startLife(t)
	voucher, sale, second, firstDay := l.shop.Ordinary(), l.shop.Sale(5), l.User(), l.today()
	elsewhere := l.order(l.NewShop().Ordinary())
	a, b := l.pay(l.order(voucher)), l.win(sale)
	l.after(12 * time.Hour)
	c := second.Buy(sale).OK().Text("")

	for query, want := range map[string][]any{
		"":             {c, b, a},
		"orderId=" + b: {b},
		"orderId=" + url.QueryEscape(` ="`+a+`" `): {a},
		"orderId=" + elsewhere:                     {},
		"status=2&orderId=" + b:                    {},
		"orderId=" + b + "&phone=" + l.buyer.Phone: {b},
		"status=2":                                                 {a},
		fmt.Sprint("voucherId=", sale):                             {c, b},
		"status=1&phone=" + l.buyer.Phone:                          {b},
		"phone=13712345678":                                        {},
		"to=" + firstDay:                                           {b, a},
		"from=" + l.today():                                        {c},
		"to=" + url.QueryEscape(firstDay+" 12:00"):                 {},
		fmt.Sprint("voucherId=", sale, "&from=", l.today()):        {c},
		fmt.Sprint("voucherId=", voucher, "&phone=", second.Phone): {},
	} {
		found := l.shop.Owner.Get("/shop/%d/orders?%s", l.shop.ID, query).OK()
		assert.Equal(t, []any{want, len(want)}, []any{found.Each("", "id"), found.Total}, query)
		exported := []any{}
		for _, row := range slices.Backward(l.sheet(l.shop.Owner.Get("/shop/%d/orders?format=csv&%s", l.shop.ID, query))[1:]) {
			exported = append(exported, row[0][2:len(row[0])-1])
		}
		assert.Equal(t, want, exported, query)
	}
	page := l.shop.Owner.Get("/shop/%d/orders?size=2&current=2", l.shop.ID).OK()
	assert.Equal(t, []any{[]any{a}, 3}, []any{page.Each("", "id"), page.Total})
	for query, field := range map[string]string{
		"status=7": "status", "from=soon": "from", "format=xls": "format", "from=2026-02-01&to=2026-01-01": "from",
		"orderId=0": "orderId", "orderId=6.7E%2B17": "orderId",
	} {
		l.shop.Owner.Get("/shop/%d/orders?%s", l.shop.ID, query).Invalid(field)
	}
	l.shop.Owner.Get("/shop/%d/orders?format=csv&phone=1", l.shop.ID).Refused("invalid_phone")
}

func TestCSVOpensRightlyInExcel(t *testing.T) {
	l := startLife(t)
	const chinese = "百元代金券, \"限时\"\n周末"
	voucher := l.shop.Ordinary(M{"title": chinese})
	id := l.pay(l.order(voucher))
	l.order(l.shop.Ordinary(M{"title": "=1+1"}))

	reply := l.shop.Owner.Get("/shop/%d/orders?format=csv", l.shop.ID)

	rows, noon := l.sheet(reply), l.today()+" 12:00:00"
	assert.Equal(t, "订单号", rows[0][0])
	assert.Equal(t, []string{`="` + id + `"`, noon, strconv.FormatInt(voucher, 10), chinese, l.buyer.Get("/user/me").Text("nickName"),
		"139****" + l.buyer.Phone[7:], "80.00", "100.00", "已支付", "余额", noon, "", "", "", "", "", "", ""}, rows[1])
	assert.Equal(t, "'=1+1", rows[2][3])
	assert.Contains(t, reply.Header.Get("Content-Disposition"), l.today()+".csv")

	day := l.sheet(l.shop.Owner.With("Accept-Language", "en").Get("/shop/%d/statement?format=csv&from=%s", l.shop.ID, l.today()))
	require.Len(t, day, 2)
	assert.Equal(t, []string{"Date", "Orders", "Paid", "Paid (yuan)", "Redeemed"}, day[0][:5])
	assert.Equal(t, []string{l.today(), "2", "1", "80.00", "0", "0.00", "0", "0.00", "1", "80.00", "1", "80.00",
		"0", "0.00", "0", "0.00", "0", "0.00", "0", "0.00", "0", "0.00"}, day[1])
}

func TestRefundIsOnOneDayInBothCSVs(t *testing.T) {
	l := startLife(t)
	voucher := l.shop.Ordinary()
	sent, owed, balance := l.order(voucher), l.order(voucher), l.pay(l.order(voucher))
	l.notify("paid", sent, "T1").OK()
	l.notify("paid", owed, "T2").OK()
	l.after(24 * time.Hour)
	refundDay := l.today()
	for _, id := range []string{sent, owed, balance} {
		l.move(id, "refund").OK()
	}
	l.after(24 * time.Hour)
	l.notify("refunded", sent, "T1").OK()

	orders := l.sheet(l.shop.Owner.Get("/shop/%d/orders?format=csv", l.shop.ID))
	days := l.sheet(l.shop.Owner.Get("/shop/%d/statement?format=csv&from=%s", l.shop.ID, refundDay))

	then, now := refundDay+" 12:00:00", l.today()+" 12:00:00"
	assert.Equal(t, [][]string{{"退款时间", "款项退回时间"}, {then, now}, {then, ""}, {then, then}},
		[][]string{orders[0][12:14], orders[1][12:14], orders[2][12:14], orders[3][12:14]})
	assert.Equal(t, []string{"退款（笔）", "3", "0"}, []string{days[0][6], days[1][6], days[2][6]})
	assert.WithinDuration(t, l.Clock.Now(), l.view(sent).Time("refundTime"), 0)
}

func TestLongExportIsCompleteAndInOrder(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true // it would only read the planted rows, slowly
	voucher, start := l.shop.Ordinary(), l.Clock.Now().Add(250*time.Millisecond)
	// Groups that are longer than a page of the export, and then ones that end with a page.
	ids := l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: voucher, Count: 6000, PerTime: 4500, Start: start})
	ids = append(ids, l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: voucher, Count: 4100, PerTime: 100, Start: start.Add(time.Minute)})...)

	for query, want := range map[string][]int64{
		"":                                ids,
		fmt.Sprint("voucherId=", voucher): ids,
		fmt.Sprintf("from=%sT12:00:01&to=%[1]sT12:01:25", l.today()): ids[4500:8500],
	} {
		rows := l.sheet(l.shop.Owner.Get("/shop/%d/orders?format=csv&%s", l.shop.ID, query))[1:]
		require.Equal(t, len(want), len(rows), query)
		for i, row := range rows {
			require.Equal(t, fmt.Sprintf(`="%d"`, want[i]), row[0], query)
		}
	}
}

func TestStatementDayEndsAtBusinessMidnightAndThenNeverChanges(t *testing.T) {
	l := startLife(t)
	voucher, first := l.shop.Ordinary(), l.today()
	kept, refunded, unpaid := l.pay(l.order(voucher)), l.pay(l.order(voucher)), l.order(voucher)
	l.after(12*time.Hour - time.Millisecond) // 15:59:59.999 UTC
	cash := M{"orderId": l.order(voucher), "collected": true}
	l.counter("redeem", cash).OK()
	assert.False(t, l.statement(first).Bool("0.closed"))
	l.after(time.Millisecond)
	l.notify("paid", l.order(voucher), "T1").OK()
	l.after(2 * time.Minute)
	paidBy := func(balance, alipay, counter int) M {
		return M{"balance": booked(balance), "alipay": booked(alipay), "wechat": booked(0), "counter": booked(counter)}
	}
	closed := M{"date": first, "closed": true, "orders": 4.0, "paid": booked(3), "paidBy": paidBy(2, 0, 1),
		"redeemed": booked(1), "refunded": booked(0), "unused": booked(2)}
	require.Equal(t, closed, l.statement(first).At("0"))

	l.counter("redeem/undo", cash).OK()
	l.move(refunded, "refund").OK()
	l.move(unpaid, "cancel").OK()

	assert.Equal(t, closed, l.statement(first).At("0"))
	assert.Equal(t, M{"date": l.today(), "closed": false, "orders": 1.0, "paid": booked(0), "paidBy": paidBy(0, 1, -1),
		"redeemed": booked(-1), "refunded": booked(1), "unused": booked(2)}, l.statement(l.today()).At("0"))
	assert.Equal(t, isPaid, l.status(kept))
	month := l.shop.Owner.Get("/shop/%d/statement", l.shop.ID).OK()
	assert.Equal(t, []any{30, closed}, []any{month.Len(""), month.At("28")})
	l.shop.Owner.Get("/shop/%d/statement?from=2020-01-01", l.shop.ID).Invalid("to")
}

func TestDailyStatsSetTheCounterBesideSQL(t *testing.T) {
	l := startLife(t)
	l.Clock.Set(time.Now()) // IDs carry Redis's time
	voucher := l.shop.Ordinary()
	l.move(l.order(voucher), "cancel").OK()
	l.win(l.NewShop().Sale(1))
	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: voucher, Count: 3, PerTime: 1, Start: time.Date(2024, 2, 29, 23, 59, 59, 0, l.Config.Zone)})
	recent := func() (sums [2]float64) { // two days, in case the test runs across midnight
		l.Clock.Set(time.Now())
		days := l.Admin().Get("/stats/daily").OK()
		for i, field := range []string{"issued", "orders"} {
			sums[i] = days.At("28."+field).(float64) + days.At("29."+field).(float64)
		}
		return sums
	}

	assert.Equal(t, [2]float64{2, 2}, recent())
	assert.Equal(t, []any{M{"date": "2024-02-29", "issued": 0.0, "orders": 1.0}, M{"date": "2024-03-01", "issued": 0.0, "orders": 2.0}},
		l.Admin().Get("/stats/daily?from=2024-02-29&to=2024-03-01").OK().Data)
	l.EmptyRedis(t)
	assert.Equal(t, [2]float64{0, 2}, recent())
}

func TestProgressChartsOrdersFromTheFirstToTheLast(t *testing.T) {
	l := startLife(t)
	sale, noon := l.shop.Sale(500), l.Clock.Now()
	progress := func(id int64) *Reply { return l.shop.Cashier.Get("/voucher/%d/progress", id).OK() }
	assert.Zero(t, progress(sale).Len("points"))

	l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: sale, Count: 7, PerTime: 3, Start: noon})
	seconds := progress(sale)
	assert.Equal(t, []int64{1, 493, 500}, []int64{seconds.Int("stepSeconds"), seconds.Int("stock"), seconds.Int("total")})
	assert.Equal(t, []any{3.0, 3.0, 1.0}, seconds.Each("points", "orders"))

	voucher := l.shop.Ordinary()
	for _, at := range []time.Duration{-24 * 40 * time.Hour, -24*38*time.Hour + 13*time.Hour} {
		l.PlantOrders(t, Planting{ShopID: l.shop.ID, VoucherID: voucher, Count: 2, PerTime: 1, Start: noon.Add(at)})
	}
	l.pay(l.order(voucher))
	days := progress(voucher)
	assert.Equal(t, []int64{86400, 4, 1}, []int64{days.Int("stepSeconds"), days.Int("orders.unpaid"), days.Int("orders.paid")})
	assert.Equal(t, []any{2.0, 0.0, 0.0, 2.0}, days.Each("points", "orders")[:4])
	assert.Contains(t, days.Text("points.0.time"), "T00:00:00+08:00")
	assert.EqualValues(t, 1, days.Int(fmt.Sprintf("points.%d.orders", days.Len("points")-1)))
}
