package importer_test

import (
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/bcrypt"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/pkg/idworker"
)

func TestEveryOddityIsKeptAndReported(t *testing.T) {
	from := newSource(t).load("oddities.sql")
	hash, err := bcrypt.GenerateFromPassword([]byte("secret"), bcrypt.MinCost)
	require.NoError(t, err)
	from.exec("UPDATE tb_user SET password = '%[1]s' WHERE id = 1; UPDATE tb_user SET password = '{bcrypt}%[1]s' WHERE id = 5", hash)
	wantReport, err := os.ReadFile("testdata/report.txt")
	require.NoError(t, err)

	eachTarget(t, func(t *testing.T, target func(*config.Config)) {
		s, report := serveImport(t, from, target)
		assert.Equal(t, string(wantReport), report)
		assert.Equal(t, []string{"1|" + string(hash), "5|" + string(hash)}, rows(t, s.SQL, "SELECT id, password FROM tb_user WHERE password <> '' ORDER BY id"))
		for query, want := range importedRows {
			assert.Equal(t, want, rows(t, s.SQL, query), query)
		}
		found, err := app.Audit(t.Context(), s.Config)
		require.NoError(t, err)
		require.Empty(t, found)

		checkNewIDsPassTheGone(t, s)
		checkOrdersGoOn(t, s)
		checkMoney(t, s)
	})
}

const undated, noon = "2022-01-01T00:00:00Z", "2024-05-01T04:00:00Z"

var importedRows = map[string][]string{
	"SELECT id, phone, is_admin FROM tb_user ORDER BY id": {"1|13800000001|0", "2|13800000002|0", "3|#3|0", "4|13800000004|0",
		"5|13800000005|0", "6|#6|0", "7|#7|0", "8|#8|0", "90|#90|0", "91|#91|0", "92|#92|0"},
	"SELECT nick_name, icon, create_time FROM tb_user WHERE id IN (1, 2, 5) ORDER BY id": {
		"小鱼🐟|/imgs/icons/fish.png|" + noon, "||" + noon, strings.Repeat("长", 32) + "||" + noon},
	"SELECT user_id, city, gender, birthday, credits, level FROM tb_user_info ORDER BY user_id": {"1|杭州|1|1990-02-03|50|2", "2||0||0|0"},
	"SELECT user_id, date, is_backup FROM tb_sign ORDER BY date":                                {"1|2024-05-01|0", "1|2024-05-02|1"},
	"SELECT id, user_id, follow_user_id FROM tb_follow ORDER BY id":                             {"1|1|2", "2|2|1", "5|1|91"},
	"SELECT id, name, icon, sort FROM tb_shop_type ORDER BY id":                                 {"1|面馆|/types/noodles.png|2", "40|||0"},
	"SELECT * FROM tb_shop WHERE id < 3 ORDER BY id": {
		"1|河边面馆|1|/imgs/a.jpg,/imgs/b.jpg|河东|一号路 1 号|120.149192|30.316078|35|89|10|47|10:00-22:00|2023-01-01T19:04:05Z|2023-02-02T20:05:06Z|0|NULL",
		"2|Bare|77|||Nowhere|120|90|0|0|0|50||" + undated + "|" + undated + "|0|NULL"},
	"SELECT id, type_id FROM tb_shop WHERE id > 2 ORDER BY id": {"60|0", "61|0", "62|0"},
	"SELECT COUNT(*) FROM tb_shop_staff":                       {"0"},
	"SELECT id, shop_id, user_id, title, content, liked FROM tb_blog ORDER BY id": {
		"1|1|1|好吃＜img src=x onerror=alert(1)>|one<br/>two&lt;script>alert(1)&lt;/script>|19",
		"2|0|92|No shop, no author|plain|0", "3|61|1|Its shop is gone|plain|0"},
	"SELECT id, blog_id, content, liked FROM tb_blog_comments ORDER BY id": {"1|1|&lt;b>yes&lt;/b>|3", "2|50|on a lost blog|0"},
	"SELECT id, shop_id FROM tb_voucher_shop ORDER BY id": {
		"1|1", "2|1", "3|1", "4|62", "5|60", "6|2", "7|2", "8|2", "70|62", "71|62", "72|62"},
	"SELECT id, shop_id, pay_value, actual_value, type, status FROM tb_voucher ORDER BY id": {
		"1|1|4750|5000|0|1", "2|1|8000|10000|1|1", "3|1|100|200|1|1", "4|62|100|200|0|2", "5|60|100|200|0|2", "6|2|100|200|1|1",
		"7|2|100|0|1|1", "8|2|100|200|0|2", "70|62|0|0|0|2", "71|62|0|0|1|2", "72|62|0|0|0|2"},
	"SELECT voucher_id, stock, total, begin_time, end_time FROM tb_seckill_voucher ORDER BY voucher_id": {
		"2|50|53|2024-05-01T02:00:00Z|2036-12-31T16:00:00Z", "3|0|1|2024-05-01T02:00:00Z|2036-12-31T16:00:00Z",
		"6|0|0|" + noon + "|" + noon, "7|5|5|" + noon + "|" + noon, "71|9|10|2024-05-01T02:00:00Z|2036-12-31T16:00:00Z"},
	"SELECT id, user_id, voucher_id, status, pay_type, live FROM tb_voucher_order ORDER BY id": {
		"101|1|2|1|0|1", "102|1|2|1|0|2", "103|1|2|2|1|3", "104|1|2|4|0|NULL", "105|1|1|2|2|NULL", "106|1|1|3|3|NULL",
		"107|1|1|6|1|NULL", "108|2|1|6|1|NULL", "109|2|1|5|2|NULL", "110|2|1|6|3|NULL", "111|2|3|3|6|1", "112|4|3|4|0|NULL",
		"113|4|1|1|0|NULL", "114|4|70|2|1|NULL", "115|4|71|1|0|1", "116|90|4|1|0|NULL", "117|0|72|1|0|NULL"},
	"SELECT title, pay_value, create_time, pay_time, use_time, refund_time FROM tb_voucher_order WHERE id IN (102, 106, 107) ORDER BY id": {
		"Running sale|8000|" + undated + "|NULL|NULL|NULL",
		"Ordinary|4750|" + noon + "|2024-05-01T04:01:00Z|2024-05-02T10:00:00Z|NULL",
		"Ordinary|4750|" + noon + "|2024-05-01T04:01:00Z|NULL|2024-05-03T01:00:00Z"},
	"SELECT id FROM tb_voucher_order WHERE due_time IS NOT NULL OR pay_by IS NOT NULL": nil,
	"SELECT shop_id, user_id, amount FROM tb_balance WHERE amount <> 0":                {"1|2|4750"},
}

func login(t *testing.T, s *Server, phone string) *Client {
	var token strings.Builder
	require.NoError(t, app.PrintTokens(t.Context(), s.Config, &token, phone, 1, false))
	return s.WithToken(strings.TrimSpace(token.String()))
}

// checkNewIDsPassTheGone shows that nothing new inherits a deleted row's orders or posts.
func checkNewIDsPassTheGone(t *testing.T, s *Server) {
	assert.Greater(t, s.User().Get("/user/me").OK().Int("id"), int64(92))
	shop := s.NewShop()
	assert.Greater(t, shop.ID, int64(62))
	assert.Greater(t, shop.Ordinary(), int64(72))
}

func checkOrdersGoOn(t *testing.T, s *Server) {
	buyer, owner := login(t, s, "13800000001"), s.User()
	owner.Get("/shop/1/orders").Refused("forbidden")
	s.Admin().Do(http.MethodPut, M{"phone": owner.Phone, "role": "owner"}, "/shop/1/staff").OK()
	assert.Equal(t, 7, buyer.Get("/voucher-order/of/me").OK().Total)
	assert.Equal(t, []any{"place", "pay", "redeem"}, buyer.Get("/voucher-order/106").OK().Each("events", "move"))
	buyer.Get("/voucher/list/2").OK()
	s.Admin().Get("/shop/62/orders").OK()

	for _, paid := range []string{"103", "105"} {
		code := buyer.Get("/voucher-order/%s", paid).OK().Text("redeemCode")
		assert.EqualValues(t, 3, owner.Post(M{"code": code}, "/shop/1/redeem").OK().Int("status"))
	}
	buyer.Buy(2).Refused("already_ordered") // from here on the gate knows the sale's buyers
	buyer.Post(nil, "/voucher-order/101/cancel").OK()
	assert.EqualValues(t, 51, s.Stock(2))
	buyer.Buy(2).Refused("already_ordered")
	owner.Post(M{"orderId": "102", "collected": true}, "/shop/1/redeem").OK()

	other := login(t, s, "13800000004")
	other.Buy(2).OK()
	other.Buy(3).Refused("sold_out")
	other.Buy(7).Refused("ended")
	other.Post(M{"voucherId": 4}, "/voucher-order").Refused("not_on_sale")
}

func checkMoney(t *testing.T, s *Server) {
	assert.Zero(t, login(t, s, "13800000001").Get("/shop/1/balance").OK().Int("amount"))
	owed := login(t, s, "13800000002")
	assert.EqualValues(t, 4750, owed.Get("/shop/1/balance").OK().Int("amount"))
	owed.Post(nil, "/voucher-order/%s/pay", owed.Post(M{"voucherId": 1}, "/voucher-order").OK().Text("")).OK()

	refunds := s.Admin().Get("/shop/1/refunds-owed").OK()
	require.Equal(t, []any{"109"}, refunds.Each("", "orderId"))
	s.Admin().Post(nil, "/shop/1/refunds-owed/%d/sent", refunds.Int("0.id")).OK()
	assert.EqualValues(t, 6, owed.Get("/voucher-order/109").OK().Int("status"))
}

func TestNewOrdersMissIDsFromTheFuture(t *testing.T) {
	from := newSource(t).crowd(0)
	// hm-dianping's first 20 counts in each of the next 100 seconds, and in the same seconds 8 hours on.
	from.exec(`UPDATE tb_seckill_voucher SET stock = 20, end_time = '2037-01-01';
		INSERT INTO tb_voucher_order (id, user_id, voucher_id)
		SELECT %d + ((n DIV 20 %% 100 + n DIV 2000 * 8*3600) << 32) + n %% 20 + 1, 1000, 1001 FROM %s WHERE n < 4000`,
		idworker.Floor(time.Now()), numbers())
	s, report := serveImport(t, from, onStack)
	assert.Contains(t, report, "4000  its ID runs ahead")
	assert.Less(t, len(report), 2500, "a report stays short")

	for _, buyer := range s.Users(20) {
		id, err := strconv.ParseInt(buyer.Buy(1000).OK().Text(""), 10, 64)
		require.NoError(t, err)
		assert.GreaterOrEqual(t, id&(1<<32-1), int64(1<<30))
		assert.WithinDuration(t, time.Now(), idworker.Time(id), time.Hour)
	}
	assert.Equal(t, rows(t, from.DB, "SELECT id FROM tb_voucher_order ORDER BY id"),
		rows(t, s.SQL, "SELECT id FROM tb_voucher_order WHERE shop_id = 1001 ORDER BY id"))
	assert.EqualValues(t, 20, s.Orders(1000))
}

func TestMissingTablesCountAsEmpty(t *testing.T) {
	from := newSource(t).load("oddities.sql")
	from.exec("DROP TABLE tb_sign, tb_follow, tb_user_info, tb_shop_type, tb_seckill_voucher, tb_blog")
	s, report := serveImport(t, from, onSQLite)
	assert.Contains(t, report, "taken as empty: tb_blog, tb_follow, tb_seckill_voucher, tb_shop_type, tb_sign, tb_user_info\n")
	assert.EqualValues(t, 17, s.Int(t, "SELECT COUNT(*) FROM tb_voucher_order"))
	assert.Equal(t, 10, s.Anonymous().Get("/shop-type/list").OK().Len(""))

	t.Run("all but the users", func(t *testing.T) {
		from.exec("DROP TABLE tb_shop, tb_voucher, tb_voucher_order, tb_blog_comments")
		cfg := config.Default()
		cfg.DataDir = t.TempDir()
		mustImport(t, cfg, from)
		Spawn(t, settings(cfg)...) // with the demo on
		assert.Equal(t, []string{"8|0"}, rows(t, OpenSQL(t, cfg), "SELECT (SELECT COUNT(*) FROM tb_user), (SELECT COUNT(*) FROM tb_shop)"))
	})
}

func TestWallClockReadsSalesInTheBusinessZone(t *testing.T) {
	s, _ := serveImport(t, newSource(t).load("oddities.sql"), onSQLite, "--wall-clock")
	sale := s.Anonymous().Get("/voucher/2").OK()
	// The reader's session, 11 hours behind China, shows 23:00.
	assert.Equal(t, "2024-04-30T23:00:00+08:00", sale.Text("beginTime"))
	assert.Equal(t, "2024-05-01T12:00:00+08:00", sale.Text("createTime"))
}
