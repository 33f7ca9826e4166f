package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/model"
)

// addFigures adds each number in a statement's row to the one in sums that has its path.
func addFigures(sums map[string]float64, path string, row any) {
	switch value := row.(type) {
	case float64:
		if sums[path] += value; sums[path] == 0 {
			delete(sums, path)
		}
	case []any:
		for i, item := range value {
			addFigures(sums, fmt.Sprint(path, "/", i), item)
		}
	case M:
		for name, field := range value {
			if name != "shopId" {
				addFigures(sums, path+"/"+name, field)
			}
		}
	}
}

func figuresOf(rows ...any) map[string]float64 {
	sums := map[string]float64{}
	for _, row := range rows {
		addFigures(sums, "", row)
	}
	return sums
}

// checkSiteStatement compares both views with the shops' own statements. No other shop has sold anything.
func (l *life) checkSiteStatement(shopIDs []int64, from, to time.Time) {
	l.t.Helper()
	admin, period := l.Admin().On(l.Server), "from="+from.Format(time.DateOnly)+"&to="+to.Format(time.DateOnly)
	var statements []any
	for _, id := range shopIDs {
		own := admin.Get("/shop/%d/statement?%s", id, period).OK()
		statements = append(statements, own.At(""))
		days := own.At("").([]any)
		want, atEnd := figuresOf(days...), figuresOf(days[len(days)-1])
		for _, path := range []string{"/unused/count", "/unused/amount"} {
			addFigures(want, path, atEnd[path]-want[path])
		}
		place := l.Int(l.t, "SELECT COUNT(*) FROM tb_shop WHERE id <= ?", id)
		row := admin.Get("/site/statement?by=shop&size=1&current=%d&%s", place, period).OK()
		require.Equal(l.t, []any{id, want}, []any{row.Int("0.shopId"), figuresOf(row.At("0"))}, period)
	}
	require.NotEmpty(l.t, figuresOf(statements...))
	require.Equal(l.t, figuresOf(statements...), figuresOf(admin.Get("/site/statement?%s", period).OK().At("")), period)
}

// plantShops adds shops that have no staff, and returns their IDs.
func (l *life) plantShops(n int) []int64 {
	name, now := fmt.Sprint("Planted after ", l.rows("tb_shop")), SQLTime(l.Clock.Now())
	row := fmt.Sprintf(",('%s', 1, '', '', 0, 0, %s, %[2]s)", name, now)
	l.Exec(l.t, "INSERT INTO tb_shop (name, type_id, images, address, x, y, create_time, update_time) VALUES "+strings.Repeat(row, n)[1:])
	return Column[int64](l.t, l.SQL, "SELECT id FROM tb_shop WHERE name = ? ORDER BY id", name)
}

// VOUCHERD_TEST_SEED tries another run.
func TestSiteStatementIsTheSumOfTheShopsOwnHoweverFarTheSummaryHasCome(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	now, p := l.Clock.Now(), plantPast(l, 1200)
	shopIDs := []int64{l.shop.ID}
	l.plantShops(210) // so that the others are read in another turn
	for i, orders := range []int{1, 4, 30} {
		shop := l.NewShop()
		voucher, small := shop.Ordinary(), past{life: l, rand: p.rand, start: p.start}
		for j := range orders {
			placed := small.anyTime()
			small.orders = append(small.orders, small.live(model.Order{ID: model.OrderID(10_000*(i+1) + j), ShopID: shop.ID, UserID: 1_000_000,
				VoucherID: voucher, PayValue: 1 + p.rand.Int64N(999), Status: model.Unpaid, CreateTime: placed, UpdateTime: placed}))
		}
		l.PlantHistory(t, small.orders, small.events)
		shopIDs = append(shopIDs, shop.ID)
	}
	const day = 24 * time.Hour
	check := func() {
		l.checkSiteStatement(shopIDs, p.start.Add(-day), now.Add(day))
		l.checkSiteStatement(shopIDs, p.start.Add(2*day), now.Add(-2*day))
	}

	for _, at := range []time.Time{p.start.Add(-2 * day), p.start.Add(80 * time.Hour), now.Add(day)} {
		l.Clock.Set(at)
		l.summarize()
		check()
	}
	l.Config.Zone = time.FixedZone("Kathmandu", 5*3600+45*60)
	l.Restart()
	check()

	sheet := l.sheet(l.Admin().On(l.Server).Get("/site/statement?by=shop&format=csv"))
	assert.Len(t, sheet, 1+210+len(shopIDs))
}

func TestSiteStatementAddsUpMoreRowsThanOneResultHolds(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	const shops, days = 30, 100
	for _, id := range l.plantShops(shops) {
		var events []model.Event
		for day := range days {
			for _, payType := range []model.PayType{model.PayBalance, model.PayAlipay, model.PayWeChat} {
				events = append(events, model.Event{ShopID: id, Move: model.MovePay, FromStatus: model.Unpaid, ToStatus: model.Paid,
					PayType: payType, Amount: Price, CreateTime: l.Clock.Now().AddDate(0, 0, -day)})
			}
		}
		l.PlantHistory(t, nil, events)
	}

	got := l.Admin().Get("/site/statement?from=%s", l.Clock.Now().AddDate(0, 0, 1-days).Format(time.DateOnly)).OK()

	require.Equal(t, days, got.Len(""))
	for day := range days {
		require.Equal(t, []any{booked(3 * shops), booked(3 * shops * (day + 1))}, []any{got.At(fmt.Sprint(day, ".paid")), got.At(fmt.Sprint(day, ".unused"))}, day)
	}
}

func TestSiteStatementTakesClosedDaysFromTheSummary(t *testing.T) {
	l, voucher := summedUp(t)
	l.order(voucher)
	l.Exec(t, "UPDATE tb_span SET orders = 7 WHERE shop_id = ?", l.shop.ID)
	defer l.Exec(t, "UPDATE tb_span SET orders = 2 WHERE shop_id = ?", l.shop.ID)

	days := l.Admin().Get("/site/statement").OK()

	assert.Equal(t, []any{7.0, 1.0}, days.Each("", "orders")[28:])
	assert.Equal(t, []any{true, false}, days.Each("", "closed")[28:])
	assert.EqualValues(t, 8, l.Admin().Get("/site/statement?by=shop").OK().Int("0.orders"))
}

func TestSiteStatementShowsBalancesHeldAndOpensInExcel(t *testing.T) {
	l := startLife(t)
	branch := l.shop.NewBranch("=1+1")
	l.pay(l.order(l.shop.Ordinary())) // which leaves a balance of 0
	branch.TopUp(l.buyer, 300)
	branch.TopUp(l.User(), 50)
	admin := l.Admin().With("Accept-Language", "en")

	shops := admin.Get("/site/statement?by=shop").OK()
	assert.Equal(t, []any{2, []any{booked(0), M{"count": 2.0, "amount": 350.0}}}, []any{shops.Total, shops.Each("", "held")})

	rows := l.sheet(admin.Get("/site/statement?by=shop&format=csv&size=1"))
	require.Len(t, rows, 3)
	ends := func(row []string) []string { return append(row[1:5:5], row[len(row)-2:]...) }
	assert.Equal(t, [][]string{
		{"Shop", "Orders", "Paid", "Paid (yuan)", "Balances held", "Balances held (yuan)"},
		{"Test shop", "1", "1", "80.00", "0", "0.00"},
		{"'=1+1", "0", "0", "0.00", "2", "3.50"},
	}, [][]string{ends(rows[0]), ends(rows[1]), ends(rows[2])})

	own, site := l.sheet(admin.Get("/shop/%d/statement?format=csv", l.shop.ID)), l.sheet(admin.Get("/site/statement?format=csv"))
	require.Len(t, site, len(own))
	for i := range own {
		assert.Equal(t, own[i][:len(own[i])-2], site[i], "only the chain's own has a shop's redemptions")
	}
	for query, field := range map[string]string{"by=voucher": "by", "from=2001-01-01": "to", "by=shop&format=csv&from=2001-01-01": "to"} {
		admin.Get("/site/statement?%s", query).Invalid(field)
	}
}
