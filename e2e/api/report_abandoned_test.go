package api_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/app"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// endless has its first row at once, and then reads 10^12 more that do not match.
const endless = `SELECT a.id FROM tb_shop_type a, tb_shop_type b, tb_shop_type c, tb_shop_type d, tb_shop_type e, tb_shop_type f,
	tb_shop_type g, tb_shop_type h, tb_shop_type i, tb_shop_type j, tb_shop_type k, tb_shop_type l
	WHERE a.id + b.id + c.id + d.id + e.id + f.id + g.id + h.id + i.id + j.id + k.id + l.id <= 12 * (SELECT MIN(id) FROM tb_shop_type)`

func TestAbandonedReportStopsInTheStore(t *testing.T) {
	stores := NewStores(t)
	db, err := sqldb.OpenSQLite(t.Context(), filepath.Join(stores.Config.DataDir, app.SQLiteFile))
	if Stack() != "" {
		require.NoError(t, db.Close())
		db, err = sqldb.OpenMySQL(t.Context(), stores.Config.Database.DSN, 4)
	}
	require.NoError(t, err)
	defer func() { _ = db.Close() }()
	report := func(ctx context.Context, query string) ([]int, error) {
		return sqldb.InReport(ctx, db, 1, func(q *gorm.DB) ([]int, error) { return sqldb.All[int](q.Raw(query)) })
	}
	query := endless
	if Stack() == "vitess" { // which cannot stop it
		query = "SELECT SLEEP(0.5) FROM tb_shop_type LIMIT 1"
	}

	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err = report(ctx, query)

	require.ErrorIs(t, err, context.DeadlineExceeded)
	if Stack() != "" && Stack() != "vitess" {
		require.Eventually(t, func() bool {
			return stores.Int(t, "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE 'SELECT a.id %'") == 0
		}, 5*time.Second, 10*time.Millisecond)
	}
	types, err := report(t.Context(), "SELECT COUNT(*) FROM tb_shop_type")
	require.NoError(t, err)
	require.Len(t, types, 1)
}
