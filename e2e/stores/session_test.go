//go:build linux

package stores_test

import (
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// oddVariables each break or change something, unless voucherd sets its own.
func oddVariables(kind string) map[string]string {
	odd := map[string]string{
		"autocommit": "0", "completion_type": "'RELEASE'", "transaction_isolation": "'SERIALIZABLE'",
		"sql_mode": "'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PIPES_AS_CONCAT,IGNORE_SPACE,NO_AUTO_VALUE_ON_ZERO'", "time_zone": "'-07:00'",
		"sql_select_limit": "1", "sql_safe_updates": "1", "max_join_size": "1", "sql_auto_is_null": "1", "unique_checks": "0",
		"auto_increment_increment": "7", "default_storage_engine": "MyISAM", "character_set_results": "latin1", "character_set_client": "gbk",
	}
	if kind == "mariadb" {
		odd["tx_isolation"], odd["sql_mode"] = odd["transaction_isolation"], "'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,EMPTY_STRING_IS_NULL'"
		delete(odd, "transaction_isolation")
	}
	return odd
}

// oddSources are the places from which a session gets its variables. Each returns the DSN to use.
var oddSources = map[string]func(d dba, dsn string, odd map[string]string) string{
	"the server's defaults": func(d dba, dsn string, odd map[string]string) string {
		for name, value := range odd {
			d.setGlobal(name, value)
		}
		return dsn
	},
	"init_connect": func(d dba, dsn string, odd map[string]string) string {
		var statements string
		for name, value := range odd {
			statements += fmt.Sprintf("SET %s = %s;", name, value)
		}
		d.setGlobal("init_connect", fmt.Sprintf("%q", statements))
		return dsn
	},
	"the DSN": func(_ dba, dsn string, odd map[string]string) string {
		dsn += "?columnsWithAlias=true&timeTruncate=1h&loc=Asia%2FTokyo&charset=latin1"
		for name, value := range odd {
			dsn += "&" + strings.ToUpper(name) + "=" + url.QueryEscape(value)
		}
		return dsn
	},
}

func eachOddSource(t *testing.T, test func(t *testing.T, makeOdd func(dsn string) string)) {
	odd := oddVariables(needMySQL(t))
	for name, source := range oddSources {
		t.Run(name, func(t *testing.T) {
			test(t, func(dsn string) string {
				d := newDBA(t, os.Getenv("VOUCHERD_DATABASE_DSN"))
				return source(d, d.plainUser(dsn, ""), odd)
			})
		})
	}
}

func TestAcknowledgedWritesHoldWhateverTheSessionWasGiven(t *testing.T) {
	eachOddSource(t, func(t *testing.T, makeOdd func(string) string) {
		var plain dba
		s := Start(t, func(cfg *config.Config) {
			plain = newDBA(t, cfg.Database.DSN)
			cfg.Database.DSN = makeOdd(cfg.Database.DSN)
		})
		now := time.Now().Truncate(time.Second).Add(123 * time.Millisecond)
		s.Clock.Set(now)
		const text = `茶's \ "🍵" \'`
		id := s.Admin().Post(shopNamed(text), "/shop").OK().Int("")
		assert.Equal(t, []string{text}, Column[string](t, plain.DB, "SELECT name FROM tb_shop WHERE id = ?", id))
		assert.Equal(t, []time.Time{now.UTC()}, Column[time.Time](t, plain.DB, "SELECT create_time FROM tb_shop WHERE id = ?", id))
		assert.Equal(t, text, s.Anonymous().Get("/shop/%d", id).OK().Text("name"))
		assert.Equal(t, 10, s.Anonymous().Get("/shop-type/list").OK().Len(""))

		shop, buyers := s.NewShop(), s.Users(40)
		sale := shop.Sale(30, M{"title": text})
		replies := Together(len(buyers)-1, func(i int) *Reply { return buyers[i].Buy(sale) })
		require.Equal(t, map[string]int{"ok": 30, "sold_out": 9}, Tally(replies))
		assert.Equal(t, []int{30}, Column[int](t, plain.DB, "SELECT COUNT(*) FROM tb_voucher_order WHERE title = ?", text))

		payer := buyers[len(buyers)-1]
		order := payer.Buy(shop.Sale(1)).OK().Text("")
		shop.TopUp(payer, Price+1)
		payer.Post(nil, "/voucher-order/%s/pay", order).OK()
		assert.Equal(t, []int{1}, Column[int](t, plain.DB, "SELECT amount FROM tb_balance"))
		assert.Equal(t, 31, shop.Owner.Get("/shop/%d/orders", shop.ID).OK().Total)
	})
}

func TestEveryPoolSetsItsSessionUp(t *testing.T) {
	eachOddSource(t, func(t *testing.T, makeOdd func(string) string) {
		dsn, plain := ScratchDatabase(t)
		require.NoError(t, plain.Ping())
		db, err := sqldb.OpenMySQL(t.Context(), makeOdd(dsn), 4)
		require.NoError(t, err)
		t.Cleanup(func() { _ = db.Close() })
		_, err = db.Migrate(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []string{"InnoDB"}, Column[string](t, plain, "SELECT DISTINCT engine FROM information_schema.tables WHERE table_schema = DATABASE()"))

		isolation := map[string]string{"mysql": "transaction_isolation", "mariadb": "tx_isolation"}[needMySQL(t)]
		query := `SELECT CONCAT_WS(' ', @@autocommit + 0, @@completion_type, @@` + isolation + `, @@sql_select_limit, @@sql_safe_updates + 0,
			@@sql_big_selects + 0, @@sql_auto_is_null + 0, @@unique_checks + 0, @@character_set_client, @@character_set_results, @@sql_mode)`
		var got [5]string
		require.NoError(t, db.Write(t.Context()).Raw(query).Scan(&got[0]).Error)
		require.NoError(t, db.Report(t.Context()).Raw(query).Scan(&got[1]).Error)
		require.NoError(t, db.Spare(t.Context()).Raw(query).Scan(&got[2]).Error)
		for wait, session := range map[bool]*string{false: &got[3], true: &got[4]} {
			require.NoError(t, db.InBatch(t.Context(), []int64{1}, wait, func(tx *sqldb.ShopsTx) error { return tx.Query().Raw(query).Scan(session).Error }))
		}
		for i, autocommit := range []string{"1", "1", "1", "0", "0"} {
			assert.Equal(t, autocommit+" NO_CHAIN READ-COMMITTED 18446744073709551615 0 1 0 1 utf8mb4 utf8mb4 "+
				"STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION", got[i])
		}
	})
}
