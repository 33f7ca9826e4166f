//go:build linux

// Package stores_test runs voucherd on stores as other people set them up.
package stores_test

import (
	"crypto/rand"
	"database/sql"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestMain(m *testing.M) { Main(m) }

// needMySQL is for tests that change the settings of a MySQL or MariaDB, and returns which of them the stack has.
func needMySQL(t *testing.T) (kind string) {
	t.Helper()
	switch Stack() {
	case "", "vitess":
		Skip(t, "MySQL or MariaDB: export $(.ci/stack mysql)")
	case "mariadb":
		return "mariadb"
	}
	return "mysql"
}

// launch starts servers for one test. options go to MySQL.
func launch(t *testing.T, kind string, options ...string) *OwnStack {
	t.Helper()
	stack := &OwnStack{}
	t.Cleanup(stack.Stop)
	stack.Launch(t, kind, "VOUCHERD_TEST_MYSQL_OPTIONS="+strings.Join(options, " "))
	return stack
}

// withDSN returns the stack's settings with another way to its MySQL.
func withDSN(stack *OwnStack, dsn string) []string {
	return append(slices.Clone(stack.Settings), "VOUCHERD_DATABASE_DSN="+dsn)
}

// dba is one session with every privilege. Later changes of the server's defaults do not reach it.
type dba struct {
	*sql.DB
	t *testing.T
}

func newDBA(t *testing.T, dsn string) dba {
	db := OpenSQL(t, config.Config{Database: config.Database{DSN: dsn}})
	db.SetMaxOpenConns(1)
	require.NoError(t, db.Ping())
	return dba{db, t}
}

func (d dba) exec(statement string, args ...any) {
	d.t.Helper()
	_, err := d.Exec(statement, args...)
	require.NoError(d.t, err, statement)
}

// setGlobal lasts until the test ends.
func (d dba) setGlobal(name, value string) {
	d.t.Helper()
	d.exec("SET @old_" + name + " = @@global." + name)
	d.exec("SET GLOBAL " + name + " = " + value)
	d.t.Cleanup(func() { d.exec("SET GLOBAL " + name + " = @old_" + name) })
}

// plainUser returns dsn for a user who has only its database. MySQL spares an administrator init_connect and read_only.
func (d dba) plainUser(dsn, limits string) string {
	cfg := parseDSN(d.t, dsn)
	cfg.User = "plain_" + rand.Text()[:8]
	d.exec("CREATE USER ?@'127.0.0.1' IDENTIFIED BY ? "+limits, cfg.User, cfg.Passwd)
	d.exec("GRANT ALL ON "+cfg.DBName+".* TO ?@'127.0.0.1'", cfg.User)
	d.t.Cleanup(func() { d.exec("DROP USER ?@'127.0.0.1'", cfg.User) })
	return cfg.FormatDSN()
}

func parseDSN(t *testing.T, dsn string) *mysql.Config {
	cfg, err := mysql.ParseDSN(dsn)
	require.NoError(t, err)
	return cfg
}

// refusedInOneLine requires that a command ended with one line, and returns it.
func refusedInOneLine(t *testing.T, result Result) string {
	t.Helper()
	require.Equal(t, 1, result.Exit, result.Stderr)
	assert.Equal(t, 1, strings.Count(result.Stderr, "\n"), result.Stderr)
	return result.Stderr
}

func serveFails(t *testing.T, env ...string) string {
	t.Helper()
	return refusedInOneLine(t, Run(t, append([]string{"VOUCHERD_HTTP_ADDR=127.0.0.1:0", "VOUCHERD_DEMO=false"}, env...)))
}

// await polls on the test's own goroutine.
func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "waiting for %s", what)
	}
}

func isReady(s *Server) bool { return s.Anonymous().Get("/readyz").Status == http.StatusOK }

func shopNamed(name string) M { return M{"name": name, "typeId": 1, "address": "1 Test Road"} }
