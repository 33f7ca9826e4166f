package harness

import (
	"crypto/rand"
	"database/sql"
	"os"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/require"
)

// ScratchDatabase makes an empty database on the stack's MySQL, and returns its DSN and a connection.
func ScratchDatabase(t testing.TB) (string, *sql.DB) {
	t.Helper()
	NeedStack(t)
	cfg, err := mysql.ParseDSN(os.Getenv("VOUCHERD_DATABASE_DSN"))
	require.NoError(t, err)
	server, err := sql.Open("mysql", cfg.FormatDSN())
	require.NoError(t, err)
	cfg.DBName = "scratch_" + strings.ToLower(rand.Text())
	_, err = server.Exec("CREATE DATABASE " + cfg.DBName)
	require.NoError(t, err)
	db, err := sql.Open("mysql", cfg.FormatDSN())
	require.NoError(t, err)
	t.Cleanup(func() {
		_, err := server.Exec("DROP DATABASE " + cfg.DBName)
		_, _ = db.Close(), server.Close()
		require.NoError(t, err)
	})
	return cfg.FormatDSN(), db
}
