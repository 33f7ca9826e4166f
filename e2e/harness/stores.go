// Package harness starts voucherd for tests and talks to it over HTTP.
//
// Tests run on the embedded stores, or on the throwaway servers whose settings
// `.ci/stack` printed into the environment. Those are wiped for each test, so
// they are used only when VOUCHERD_TEST_STACK says that they are throwaway.
package harness

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/go-sql-driver/mysql"
	"github.com/gofrs/flock"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/service/account"
)

// Stack is the kind of servers under test, or "" for the embedded stores.
func Stack() string { return os.Getenv("VOUCHERD_TEST_STACK") }

// Skip skips a test that lacks something. Under CI that is a failure.
func Skip(t testing.TB, lacks string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("under CI a test may not skip, but this one needs %s", lacks)
	}
	t.Skipf("needs %s", lacks)
}

// NeedStack skips a test that needs real servers, if there are none.
func NeedStack(t testing.TB) {
	t.Helper()
	if Stack() == "" {
		Skip(t, "real servers: export $(.ci/stack mysql)")
	}
}

// Stores are one test's SQL and Redis, both empty but for the schema.
type Stores struct {
	Config config.Config
	SQL    *sql.DB
	Redis  redis.UniversalClient

	miniredis *miniredis.Miniredis // nil on real servers
	issuer    func() *account.Issuer
}

// NewStores gives a test its stores. On real servers it waits for any other test that has them.
func NewStores(t testing.TB) *Stores {
	t.Helper()
	s := &Stores{Config: config.Default()}
	if Stack() != "" {
		loaded, err := config.Load("")
		require.NoError(t, err)
		s.Config.Database, s.Config.Redis = loaded.Database, loaded.Redis
		lock := flock.New(filepath.Join(os.TempDir(), "voucherd-test-"+strings.ReplaceAll(loaded.Redis.Addrs[0], ":", "-")+".lock"))
		require.NoError(t, lock.Lock())
		t.Cleanup(func() { _ = lock.Close() })
	} else {
		s.miniredis = startMiniredis(t)
		s.Config.Redis.Addrs = []string{s.miniredis.Addr()}
	}
	s.Config.DataDir = t.TempDir()
	s.Config.UploadDir = filepath.Join(s.Config.DataDir, "uploads")
	s.Config.HTTP.Addr, s.Config.Metrics.Addr = "127.0.0.1:0", "127.0.0.1:0"
	s.Config.Demo, s.Config.SMS.LogCodes, s.Config.Payment.Secret = false, false, PaymentSecret

	migrate(t, s.Config)
	s.issuer = s.openIssuer(t)
	s.SQL = OpenSQL(t, s.Config)
	r := s.Config.Redis
	s.Redis = redis.NewUniversalClient(&redis.UniversalOptions{Addrs: r.Addrs, MasterName: r.MasterName, IsClusterMode: r.Cluster})
	t.Cleanup(func() { _ = s.Redis.Close() })
	if Stack() != "" {
		s.wipeSQL(t)
		s.EmptyRedis(t)
	}
	return s
}

// migrated is an SQLite file as the migrations leave it. Tests get a copy, since migrating takes longer than most of them do.
var migrated struct {
	sync.Mutex
	sqlite []byte
}

func migrate(t testing.TB, cfg config.Config) {
	t.Helper()
	migrated.Lock()
	defer migrated.Unlock()
	file := filepath.Join(cfg.DataDir, app.SQLiteFile)
	if migrated.sqlite != nil {
		require.NoError(t, os.WriteFile(file, migrated.sqlite, 0o600))
		return
	}
	_, err := app.Migrate(t.Context(), cfg)
	if err == nil && cfg.Database.Embedded() {
		migrated.sqlite, err = os.ReadFile(file)
	}
	require.NoError(t, err)
}

// openIssuer connects at its first use, with the settings as a test has tweaked them. Connecting for each user would take longer than most tests do.
func (s *Stores) openIssuer(t testing.TB) func() *account.Issuer {
	closeDB := func() error { return nil }
	t.Cleanup(func() { _ = closeDB() })
	return sync.OnceValue(func() *account.Issuer {
		issuer, closer, err := app.OpenIssuer(t.Context(), s.Config)
		require.NoError(t, err)
		closeDB = closer
		return issuer
	})
}

// OpenSQL connects straight to the configured database, past the server's own code.
func OpenSQL(t testing.TB, cfg config.Config) *sql.DB {
	t.Helper()
	driver := "sqlite"
	dsn := "file:" + filepath.Join(cfg.DataDir, app.SQLiteFile) + "?_pragma=busy_timeout(10000)&_txlock=immediate&_time_format=sqlite&_timezone=UTC"
	if !cfg.Database.Embedded() {
		parsed, err := mysql.ParseDSN(cfg.Database.DSN)
		require.NoError(t, err)
		parsed.ParseTime, parsed.InterpolateParams = true, true
		driver, dsn = "mysql", parsed.FormatDSN()
	}
	db, err := sql.Open(driver, dsn)
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// Column returns the first column of a query's rows.
func Column[T any](t testing.TB, db *sql.DB, query string, args ...any) []T {
	t.Helper()
	rows, err := db.QueryContext(t.Context(), query, args...)
	require.NoError(t, err, query)
	defer func() { _ = rows.Close() }()
	var values []T
	for rows.Next() {
		var value T
		require.NoError(t, rows.Scan(&value))
		values = append(values, value)
	}
	require.NoError(t, rows.Err())
	return values
}

// Int returns a query's single number.
func (s *Stores) Int(t testing.TB, query string, args ...any) int64 {
	t.Helper()
	values := Column[int64](t, s.SQL, query, args...)
	require.Len(t, values, 1, query)
	return values[0]
}

// Exec runs a statement.
func (s *Stores) Exec(t testing.TB, statement string, args ...any) {
	t.Helper()
	_, err := s.SQL.ExecContext(t.Context(), statement, args...)
	require.NoError(t, err, statement)
}
