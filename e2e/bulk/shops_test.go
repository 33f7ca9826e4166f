package bulk_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/model"
)

// Each shop has had an order on each earlier day, which is only in its summary, and has one today.
func TestStatementOfManyShopsTakesFewStatements(t *testing.T) {
	NeedStack(t)
	const shops, days = 1000, 10
	var tape Tape
	s := Start(t, tape.Attach)
	s.SkipAudit = true
	s.Clock.Set(time.Now())
	today, now := model.DayOf(s.Clock.Now(), s.Config.Zone).Start, SQLTime(s.Clock.Now())
	s.Exec(t, "INSERT INTO tb_shop (name, type_id, address, create_time, update_time) VALUES "+
		strings.Repeat(fmt.Sprintf(",('Planted', 1, '', %s, %[1]s)", now), shops)[1:])
	var spans []string
	var orders []model.Order
	for _, id := range Column[int64](t, s.SQL, "SELECT id FROM tb_shop") {
		for day := 1; day < days; day++ {
			spans = append(spans, fmt.Sprintf("(%d, %s, %s, %d, '[]')", id, SQLTime(today.AddDate(0, 0, day-days)), SQLTime(today.AddDate(0, 0, day-days+1)), day))
		}
		orders = append(orders, model.Order{ID: model.OrderID(id), ShopID: id, UserID: id, Status: model.Unpaid, CreateTime: today, UpdateTime: today})
	}
	for some := range slices.Chunk(spans, 2000) {
		s.Exec(t, "INSERT INTO tb_span (shop_id, start_time, end_time, orders, flows) VALUES "+strings.Join(some, ","))
	}
	s.PlantHistory(t, orders, nil)
	admin := s.Admin()

	tape.Take()
	read := rowsRead(t, s, func() {
		statement := admin.Get("/site/statement?from=%s", today.AddDate(0, 0, 1-days).Format(time.DateOnly)).OK()
		assert.Equal(t, slices.Repeat([]any{float64(shops)}, days), statement.Each("", "orders"))
	})

	ofReport := slices.DeleteFunc(tape.Take(), func(q string) bool { return !strings.Contains(q, "tb_span") && !strings.Contains(q, "AS step") })
	assert.NotEmpty(t, ofReport)
	assert.Less(t, len(ofReport), shops/10)
	assert.Less(t, read, int64(5*shops*days), "each span is read a few times at most")
}
