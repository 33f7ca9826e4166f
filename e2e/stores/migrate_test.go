//go:build linux

package stores_test

import (
	"database/sql"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// checkMigrated runs the migration to its end, which must leave each version recorded once.
func checkMigrated(t *testing.T, env []string, db *sql.DB) {
	t.Helper()
	result := Run(t, env, "migrate")
	require.Zero(t, result.Exit, result.Stderr)
	files, err := os.ReadDir(filepath.Join(Root(), "migrations", "mysql"))
	require.NoError(t, err)
	var want []int
	for version := range len(files) + 1 {
		want = append(want, version)
	}
	assert.Equal(t, want, Column[int](t, db, "SELECT version_id FROM goose_db_version ORDER BY id"))
	assert.Equal(t, []int{10}, Column[int](t, db, "SELECT COUNT(*) FROM tb_shop_type"))
	assert.Zero(t, Run(t, env, "audit").Exit)
}

// Each run is killed as soon as the server has done a statement that no earlier run came to.
func TestMigrationResumesAfterAKillAtEveryStatement(t *testing.T) {
	needMySQL(t)
	dsn, db := ScratchDatabase(t)
	var mu sync.Mutex
	var running *exec.Cmd
	done := map[string]bool{}
	direct := parseDSN(t, dsn).Addr
	address := newRelay(t, direct, func(request []byte) func() {
		// The start tells statements apart, and leaves out the lock holder's name. A comment names the connection.
		const header, query, start = 5, 3, 85
		mu.Lock()
		defer mu.Unlock()
		statement, _, _ := strings.Cut(string(request[min(header, len(request)):]), " /* ")
		statement = statement[:min(start, len(statement))]
		if len(request) < header || request[header-2] != 0 || request[header-1] != query || done[statement] {
			return nil
		}
		done[statement] = true
		process := running.Process
		return func() { _ = process.Kill() }
	})
	env := []string{"VOUCHERD_DATABASE_DSN=" + strings.Replace(dsn, direct, address.addr, 1)}

	for kills := 0; ; kills++ {
		require.Less(t, kills, 300)
		cmd, stderr := Command(t, env, "migrate"), &LogBuffer{}
		mu.Lock()
		running, cmd.Stderr = cmd, stderr
		err := cmd.Start()
		mu.Unlock()
		require.NoError(t, err)
		if cmd.Wait() == nil {
			require.Greater(t, kills, 30)
			break
		}
		require.Empty(t, stderr.String())
		_, _ = db.Exec("UPDATE goose_lock SET lease_expires_at = '2000-01-01' WHERE locked") // as if the lease had run out
	}
	checkMigrated(t, []string{"VOUCHERD_DATABASE_DSN=" + dsn}, db)
}

func TestLockOfAKilledMigrationIsWaitedOut(t *testing.T) {
	needMySQL(t)
	dsn, db := ScratchDatabase(t)
	d, env := dba{db, t}, []string{"VOUCHERD_DATABASE_DSN=" + dsn + "?time_zone=%27%2B08%3A00%27"}
	checkMigrated(t, env, db)
	d.exec("DELETE FROM goose_db_version")
	d.exec("SET @lapses = UTC_TIMESTAMP(6) + INTERVAL 1 SECOND")
	d.exec("UPDATE goose_lock SET locked = 1, locked_by = 'killed', lease_expires_at = @lapses + INTERVAL 8 HOUR")

	checkMigrated(t, env, db)

	assert.Equal(t, []bool{true}, Column[bool](t, db, "SELECT updated_at > @lapses + INTERVAL 8 HOUR FROM goose_lock"))
}

func TestSQLiteMigrationResumes(t *testing.T) {
	cfg := config.Config{DataDir: t.TempDir()}
	env := []string{"VOUCHERD_DATA_DIR=" + cfg.DataDir}
	cmd := Command(t, env, "migrate")
	require.NoError(t, cmd.Start())
	await(t, "the file", func() bool {
		_, err := os.Stat(filepath.Join(cfg.DataDir, app.SQLiteFile))
		return err == nil
	})
	_, _ = cmd.Process.Kill(), cmd.Wait()
	checkMigrated(t, env, OpenSQL(t, cfg))

	cfg.DataDir = t.TempDir()
	env, d := []string{"VOUCHERD_DATA_DIR=" + cfg.DataDir}, dba{OpenSQL(t, cfg), t}
	d.exec("CREATE TABLE tb_payment (in_the_way INTEGER)") // of a migration that is half done by then
	assert.Contains(t, refusedInOneLine(t, Run(t, env, "migrate")), "tb_payment already exists")
	d.exec("DROP TABLE tb_payment")
	checkMigrated(t, env, d.DB)
}

func TestPermanentErrorStopsTheMigrationWithItsCause(t *testing.T) {
	stack := launch(t, needMySQL(t), "--log-bin=binlog", "--binlog-format=STATEMENT")
	d := newDBA(t, stack.Setting("DATABASE_DSN"))
	dsn := d.plainUser(stack.Setting("DATABASE_DSN"), "")
	env, user := withDSN(stack, dsn), parseDSN(t, dsn).User
	cause := func() string { return refusedInOneLine(t, Run(t, env, "migrate")) }

	assert.Contains(t, cause(), "set the server's binlog_format to ROW or MIXED")
	d.exec("SET GLOBAL binlog_format = MIXED")
	for _, privilege := range []string{"SELECT", "INSERT", "CREATE"} {
		d.exec("REVOKE "+privilege+" ON voucherd.* FROM ?@'127.0.0.1'", user)
		assert.Contains(t, cause(), privilege+" command denied")
		d.exec("GRANT "+privilege+" ON voucherd.* TO ?@'127.0.0.1'", user)
	}
	d.exec("SET GLOBAL read_only = 1")
	assert.Contains(t, cause(), "read-only")
	d.exec("SET GLOBAL read_only = 0")
	checkMigrated(t, env, d.DB)

	d.exec("SET GLOBAL binlog_format = STATEMENT")
	assert.Contains(t, serveFails(t, env...), "binlog_format", "with nothing to migrate")
}
