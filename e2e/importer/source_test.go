// Package importer_test tests `voucherd import` with the real binary, from a real MySQL.
package importer_test

import (
	"cmp"
	"crypto/rand"
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestMain(m *testing.M) { Main(m) }

// source is a scratch hm-dianping database.
type source struct {
	*sql.DB
	t        *testing.T
	dsn      string // of a user who may only read
	adminDSN string
	password string
}

// newSource makes the tables, on the server of VOUCHERD_TEST_SOURCE_DSN or else the stack's.
func newSource(t *testing.T) *source {
	t.Helper()
	NeedStack(t)
	server := os.Getenv("VOUCHERD_TEST_SOURCE_DSN")
	if server == "" && Stack() == "vitess" {
		Skip(t, "a plain MySQL in VOUCHERD_TEST_SOURCE_DSN")
	}
	cfg, err := mysql.ParseDSN(cmp.Or(server, os.Getenv("VOUCHERD_DATABASE_DSN")))
	require.NoError(t, err)
	name := "hmdp_" + strings.ToLower(rand.Text()[:10])
	s := &source{t: t, password: rand.Text()}
	reader := cfg.Clone()
	// A zone that is neither the writer's nor UTC, to show that it does not matter.
	reader.User, reader.Passwd, reader.DBName, reader.Params = name, s.password, name, map[string]string{"time_zone": "'-03:00'"}
	s.dsn = reader.FormatDSN()

	cfg.DBName, cfg.MultiStatements = "", true
	admin := connect(t, cfg)
	_, err = admin.Exec(fmt.Sprintf(`CREATE DATABASE %[1]s CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
		CREATE USER %[1]s@'%%' IDENTIFIED BY '%[2]s'; GRANT SELECT ON %[1]s.* TO %[1]s@'%%'`, name, s.password))
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := admin.Exec(fmt.Sprintf("DROP DATABASE %[1]s; DROP USER %[1]s@'%%'", name))
		require.NoError(t, err)
	})
	cfg.DBName = name
	s.adminDSN = cfg.FormatDSN()
	cfg.Params = map[string]string{"time_zone": "'+08:00'", "sql_mode": "''", "timestamp": "1714536000"}
	s.DB = connect(t, cfg)
	return s.load("schema.sql")
}

func connect(t *testing.T, cfg *mysql.Config) *sql.DB {
	db, err := sql.Open("mysql", cfg.FormatDSN())
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func (s *source) load(file string) *source {
	s.t.Helper()
	script, err := os.ReadFile("testdata/" + file)
	require.NoError(s.t, err)
	s.exec("%s", script)
	return s
}

func (s *source) exec(format string, args ...any) {
	s.t.Helper()
	_, err := s.Exec(fmt.Sprintf(format, args...))
	require.NoError(s.t, err)
}

// numbers is a table of n from 0 to 99,999.
func numbers() string {
	const digit = "(SELECT 0 AS d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 " +
		"UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)"
	return fmt.Sprintf("(SELECT a.d + 10*b.d + 100*c.d + 1000*e.d + 10000*f.d AS n FROM %[1]s a, %[1]s b, %[1]s c, %[1]s e, %[1]s f) numbers", digit)
}

// crowdShops is enough to reach every shard.
const crowdShops = 24

// crowd adds shops from the ID 1000, each with a sale, and orders in every status and pay type.
// Their IDs are 8 hours ahead, and each buyer has several.
func (s *source) crowd(orders int) *source {
	s.t.Helper()
	s.exec(`INSERT INTO tb_user (id, phone) SELECT 1000 + n, 13700000000 + n FROM %[1]s WHERE n < 49;
		INSERT INTO tb_shop (id, name, type_id, images, area, address, x, y, avg_price, sold, comments, score, open_hours)
			SELECT 1000 + n, 'Branch', 1, '', '', 'Road', 120, 30, 1, 0, 0, 0, '' FROM %[1]s WHERE n < %[2]d;
		INSERT INTO tb_voucher (id, shop_id, title, sub_title, rules, pay_value, actual_value, type)
			SELECT id, id, 'Sale', '', '', id, 2000, 1 FROM tb_shop WHERE id >= 1000;
		INSERT INTO tb_seckill_voucher (voucher_id, stock, begin_time, end_time) SELECT id, 7, NOW(), NOW() FROM tb_shop WHERE id >= 1000;
		INSERT INTO tb_voucher_order (id, user_id, voucher_id, pay_type, status)
			SELECT (UNIX_TIMESTAMP() + 8*3600 - 1640995200) << 32 | n, 1000 + n %% 49, 1000 + n %% %[2]d, 1 + n DIV 11 %% 3, 1 + n DIV 37 %% 6
			FROM %[1]s WHERE n < %[3]d`, numbers(), crowdShops, orders)
	return s
}
