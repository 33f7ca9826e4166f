package importer_test

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/importer"
)

// unusedFolder is the settings of an SQLite database that does not exist yet.
func unusedFolder(t *testing.T) config.Config {
	cfg := config.Default()
	cfg.DataDir = filepath.Join(t.TempDir(), "data")
	return cfg
}

// killImport kills an import once it has printed so many lines of progress, which come every tenth of the way.
func killImport(t *testing.T, cfg config.Config, from *source, lines int) {
	cmd := Command(t, settings(cfg), "import", from.dsn)
	stderr, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	for scanner := bufio.NewScanner(stderr); lines > 0 && scanner.Scan(); {
		if strings.HasSuffix(scanner.Text(), " rows") {
			lines--
		}
	}
	_ = cmd.Process.Kill() // the exit code tells whether it struck
	_ = cmd.Wait()
	require.Equal(t, -1, cmd.ProcessState.ExitCode(), "the import ended before the kill")
}

func TestKilledImportResumesToTheSameDataAndReport(t *testing.T) {
	from := newSource(t).load("oddities.sql").crowd(12000)
	whole := unusedFolder(t)
	first := mustImport(t, whole, from)
	want := dump(t, OpenSQL(t, whole))
	require.Len(t, want["tb_voucher_order"], 12017)
	assert.LessOrEqual(t, strings.Count(first.Stderr, "\n"), 11)
	assert.NotContains(t, first.Stderr, "\r")

	eachTarget(t, func(t *testing.T, target func(*config.Config)) {
		cfg, db := newTarget(t, target)
		for _, lines := range []int{1, 3, 5} {
			killImport(t, cfg, from, lines)
			require.ErrorIs(t, checkImport(t, cfg), importer.ErrHalfImported)
		}
		require.NotEmpty(t, rows(t, db, "SELECT id FROM tb_voucher_order LIMIT 1"))

		from.exec("UPDATE tb_voucher_order SET status = 2 WHERE id = 101")
		requireRefusal(t, runImport(t, cfg, from), "a part of another import")
		from.exec("UPDATE tb_voucher_order SET status = 1 WHERE id = 101")
		requireRefusal(t, runImport(t, cfg, from, "--wall-clock"), "other options")

		resumed := mustImport(t, cfg, from)
		assert.Contains(t, resumed.Stderr, "Resuming")
		assert.Equal(t, first.Stdout, resumed.Stdout)
		require.NoError(t, checkImport(t, cfg))
		for table, got := range dump(t, db) {
			require.Equal(t, want[table], got, table)
		}
		found, err := app.Audit(t.Context(), cfg)
		require.NoError(t, err)
		assert.Empty(t, found)
	})
}

func TestImportIsNotFinishedIfAnotherWriterGotIn(t *testing.T) {
	from, cfg := newSource(t).crowd(12000), unusedFolder(t)
	killImport(t, cfg, from, 1)
	_, err := OpenSQL(t, cfg).Exec("INSERT INTO tb_voucher_shop (shop_id) VALUES (1)")
	require.NoError(t, err)
	requireRefusal(t, runImport(t, cfg, from), "tb_voucher_shop has 25 rows, not 24")
	require.ErrorIs(t, checkImport(t, cfg), importer.ErrHalfImported)
}

// onWrite is a writer that only calls back.
type onWrite func()

func (call onWrite) Write(p []byte) (int, error) {
	call()
	return len(p), nil
}

func TestSourceThatChangesIsCopiedAsItWasWithAWarning(t *testing.T) {
	from, cfg := newSource(t).crowd(10), unusedFolder(t)
	from.exec("INSERT INTO tb_user (id, phone) SELECT 2000 + n, 13600000000 + n FROM %s WHERE n < 1000", numbers())
	// The first progress comes among the users, before any order is read.
	sell := onWrite(func() {
		from.exec("INSERT IGNORE INTO tb_voucher_order (id, user_id, voucher_id) VALUES (1, 1000, 1000)")
	})
	var report strings.Builder
	require.NoError(t, app.Import(t.Context(), cfg, app.ImportOptions{DSN: from.dsn}, &report, sell))
	assert.Contains(t, report.String(), "WARNING: the source changed")
	assert.Equal(t, []string{"10"}, rows(t, OpenSQL(t, cfg), "SELECT COUNT(*) FROM tb_voucher_order"))
	requireRefusal(t, runImport(t, cfg, from), "an earlier import")
}

func TestDryRunAndSecondRunWriteNothing(t *testing.T) {
	from, nowhere := newSource(t).load("oddities.sql"), unusedFolder(t)
	cmd := Command(t, settings(nowhere), "import", "-", "--dry-run")
	cmd.Stdin = strings.NewReader(from.dsn + "\r\n")
	dry, err := cmd.Output()
	require.NoError(t, err)
	assert.Contains(t, string(dry), "nothing was written")
	assert.NoDirExists(t, nowhere.DataDir)
	left, err := os.ReadDir(cmd.Dir)
	require.NoError(t, err)
	assert.Empty(t, left)

	eachTarget(t, func(t *testing.T, target func(*config.Config)) {
		cfg, db := newTarget(t, target)
		before := dump(t, db)
		mustImport(t, cfg, from, "--dry-run")
		assert.Equal(t, before, dump(t, db))
		assert.Empty(t, rows(t, db, "SELECT name FROM tb_setting"))

		assert.Equal(t, findings(string(dry)), findings(mustImport(t, cfg, from).Stdout))
		_, err := db.Exec("DELETE FROM tb_follow WHERE id = 1") // as a user might
		require.NoError(t, err)
		before = dump(t, db)
		again := mustImport(t, cfg, from)
		assert.Equal(t, findings(string(dry)), findings(again.Stdout))
		assert.Contains(t, again.Stdout, "imported before")
		assert.Equal(t, before, dump(t, db))
	})

	t.Run("a MySQL target gets no tables", func(t *testing.T) {
		blank := newSource(t)
		blank.exec("DROP TABLE %s", strings.Join(rows(t, blank.DB, "SHOW TABLES"), ", "))
		nowhere.Database.DSN = blank.adminDSN
		mustImport(t, nowhere, from, "--dry-run")
		assert.Empty(t, rows(t, blank.DB, "SHOW TABLES"))
		assert.NoDirExists(t, nowhere.DataDir)

		mustImport(t, nowhere, from)
		requireRefusal(t, runImport(t, unusedFolder(t), blank), "voucherd's own")
	})
}

func TestTargetInUseIsRefused(t *testing.T) {
	from, cfg := newSource(t).load("oddities.sql"), unusedFolder(t)
	demo := Spawn(t, settings(cfg)...)
	requireRefusal(t, runImport(t, cfg, from), "another voucherd is using it")
	require.NoError(t, demo.Cmd.Process.Kill())
	<-demo.Exited
	requireRefusal(t, runImport(t, cfg, from), "not empty", "demo", "move the folder "+cfg.DataDir)
	requireRefusal(t, runImport(t, cfg, from, "--dry-run"), "not empty")
	require.NoError(t, checkImport(t, cfg), "a refused import leaves no mark")

	s := Start(t)
	s.User()
	requireRefusal(t, runImport(t, s.Config, from), "tb_user has rows", "create an empty database")
}

func TestWrongSourceIsRefusedBeforeAnyWrite(t *testing.T) {
	from, cfg := newSource(t).load("oddities.sql"), unusedFolder(t)
	tables := rows(t, from.DB, "SHOW TABLES")
	same := cfg
	same.Database.DSN = from.adminDSN
	requireRefusal(t, runImport(t, same, from), "the same database")
	same.Database.DSN = strings.Replace(from.adminDSN, "127.0.0.1:", "127.0.0.1:0", 1) // another spelling of the port
	requireRefusal(t, runImport(t, same, from), "set database.dsn to an empty")
	assert.Equal(t, tables, rows(t, from.DB, "SHOW TABLES"))

	wrongPassword := *from
	wrongPassword.dsn = strings.Replace(from.dsn, from.password, from.password+"x", 1)
	requireRefusal(t, runImport(t, cfg, &wrongPassword), "Access denied")

	for _, fault := range [][2]string{
		{"INSERT INTO tb_voucher_order (id, user_id, voucher_id) VALUES (-1, 1, 1)", "tb_voucher_order has 1 rows whose id"},
		{"ALTER TABLE tb_voucher DROP COLUMN pay_value", "tb_voucher has no column pay_value"},
		{"DROP TABLE tb_user", "no tb_user"},
	} {
		from.exec("%s", fault[0])
		requireRefusal(t, runImport(t, cfg, from), fault[1])
	}
	assert.NoDirExists(t, cfg.DataDir)
}

func TestMalformedDSNIsNotQuoted(t *testing.T) {
	cfg := unusedFolder(t)
	for _, dsn := range []string{
		"", "root:s3cret", "root:s3cret/hmdp", "root:s3cret@127.0.0.1:1/hmdp", "root:s3cret@tcp(127.0.0.1:1)/",
		"mysql://root:s3cret@127.0.0.1:1/hmdp", "jdbc:mysql://127.0.0.1:1/hmdp?password=s3cret", "root:s3cret@tcp(127.0.0.1:1)/hmdp?tls=s3cret",
	} {
		requireRefusal(t, runImport(t, cfg, &source{dsn: dsn, password: "s3cret"}), "user:password@tcp(host:3306)/hmdp")
	}
}
