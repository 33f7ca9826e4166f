package importer_test

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// eachTarget runs a test with an empty SQLite database and with the stack's own.
func eachTarget(t *testing.T, test func(t *testing.T, target func(*config.Config))) {
	t.Run("sqlite", func(t *testing.T) { test(t, onSQLite) })
	t.Run(Stack(), func(t *testing.T) { test(t, onStack) })
}

func onSQLite(cfg *config.Config) { cfg.Database = config.Default().Database }

func onStack(*config.Config) {}

// keepShopTypes puts the migration's shop types back after the test, as other tests on the stack need them.
func keepShopTypes(t *testing.T, db *sql.DB) {
	var values []any
	kept := rows(t, db, "SELECT id, name, icon, sort FROM tb_shop_type")
	for _, row := range kept {
		for cell := range strings.SplitSeq(row, "|") {
			values = append(values, cell)
		}
	}
	t.Cleanup(func() {
		_, err := db.Exec("DELETE FROM tb_shop_type")
		require.NoError(t, err)
		_, err = db.Exec("INSERT INTO tb_shop_type (id, name, icon, sort) VALUES "+strings.Repeat(",(?,?,?,?)", len(kept))[1:], values...)
		require.NoError(t, err)
	})
}

// newTarget returns the settings of an empty database, and a connection to it.
func newTarget(t *testing.T, target func(*config.Config)) (config.Config, *sql.DB) {
	cfg := NewStores(t).Config
	target(&cfg)
	_, err := app.Migrate(t.Context(), cfg)
	require.NoError(t, err)
	db := OpenSQL(t, cfg)
	keepShopTypes(t, db)
	return cfg, db
}

// serveImport imports the source, then starts a server on the result. It returns the report too.
func serveImport(t *testing.T, from *source, target func(*config.Config), flags ...string) (server *Server, report string) {
	var db *sql.DB
	server = Start(t, func(cfg *config.Config) {
		target(cfg)
		_, err := app.Migrate(t.Context(), *cfg)
		require.NoError(t, err)
		db = OpenSQL(t, *cfg)
		keepShopTypes(t, db)
		report = mustImport(t, *cfg, from, flags...).Stdout
		cfg.Demo = true // which must not touch imported data
	})
	server.SQL = db
	require.Nil(t, server.App.Demo)
	return server, report
}

func settings(cfg config.Config) []string {
	return []string{"VOUCHERD_DATA_DIR=" + cfg.DataDir, "VOUCHERD_DATABASE_DSN=" + cfg.Database.DSN}
}

func runImport(t *testing.T, cfg config.Config, from *source, flags ...string) Result {
	t.Helper()
	result := Run(t, settings(cfg), append([]string{"import", from.dsn}, flags...)...)
	require.NotContains(t, result.Stdout+result.Stderr, from.password)
	return result
}

func mustImport(t *testing.T, cfg config.Config, from *source, flags ...string) Result {
	t.Helper()
	result := runImport(t, cfg, from, flags...)
	require.Zero(t, result.Exit, result.Stderr)
	return result
}

func requireRefusal(t *testing.T, result Result, words ...string) {
	t.Helper()
	require.Equal(t, 1, result.Exit, result.Stdout)
	for _, word := range words {
		require.Contains(t, result.Stderr, word)
	}
}

// findings is a report without its last line, which says what kind of run it was.
func findings(report string) string {
	return report[:strings.LastIndex(strings.TrimSpace(report), "\n")]
}

// checkImport opens the target as serve, token and migrate do.
func checkImport(t *testing.T, cfg config.Config) error {
	_, err := app.Migrate(t.Context(), cfg)
	return err
}

// rows returns a query's rows as cells joined by |.
func rows(t *testing.T, db *sql.DB, query string) []string {
	t.Helper()
	result, err := db.QueryContext(context.Background(), query)
	require.NoError(t, err, query)
	defer func() { _ = result.Close() }()
	columns, err := result.Columns()
	require.NoError(t, err)
	var lines []string
	for result.Next() {
		cells := make([]any, len(columns))
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		require.NoError(t, result.Scan(cells...))
		texts := make([]string, len(cells))
		for i, cell := range cells {
			if texts[i] = "NULL"; cell.(*sql.NullString).Valid {
				texts[i] = cell.(*sql.NullString).String
			}
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	require.NoError(t, result.Err())
	return lines
}

// dump returns all that an import wrote, but for the IDs that the target chose.
func dump(t *testing.T, db *sql.DB) map[string][]string {
	tables := map[string][]string{}
	for _, table := range []string{"tb_user", "tb_user_info", "tb_sign", "tb_follow", "tb_shop_type", "tb_shop", "tb_blog", "tb_blog_comments", "tb_voucher_shop"} {
		tables[table] = rows(t, db, "SELECT * FROM "+table)
	}
	for _, shop := range rows(t, db, "SELECT id FROM tb_shop") { // Vitess caps a result's rows
		for table, choosesID := range map[string]bool{"tb_voucher": false, "tb_seckill_voucher": false, "tb_voucher_order": false,
			"tb_balance": false, "tb_order_event": true, "tb_balance_entry": true, "tb_payment": true} {
			for _, row := range rows(t, db, fmt.Sprintf("SELECT * FROM %s WHERE shop_id = %s", table, shop)) {
				if choosesID {
					_, row, _ = strings.Cut(row, "|")
				}
				tables[table] = append(tables[table], row)
			}
		}
	}
	for _, lines := range tables {
		slices.Sort(lines)
	}
	return tables
}
