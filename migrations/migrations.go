// Package migrations embeds the schema for both SQL dialects and applies it.
// A released migration is never edited: a change is a new file in each folder.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3"
)

//go:embed mysql/*.sql sqlite/*.sql
var files embed.FS

// Target is a database to migrate.
type Target struct {
	DB    *sql.DB
	MySQL bool
	// Qualifier goes before the names of goose's own tables. Vitess needs the keyspace there.
	Qualifier string
}

// ErrForeign refuses a database whose tables voucherd did not make.
var ErrForeign = errors.New("the database holds tables that voucherd did not make, probably hm-dianping's: " +
	"set database.dsn to an empty database, then copy this one with `voucherd import DSN`")

// Up brings the schema to this binary's version, which it returns. Several
// processes may call it at once on MySQL.
func Up(ctx context.Context, t Target) (int64, error) {
	provider, current, latest, err := t.inspect(ctx)
	if err != nil {
		return 0, err
	}
	if current < latest {
		err = t.apply(ctx, provider)
	}
	if err == nil && t.Qualifier != "" { // also if another process has only just migrated
		err = t.awaitVitess(ctx)
	}
	if err != nil {
		return 0, fmt.Errorf("migrate: %w", err)
	}
	return latest, nil
}

// Check changes nothing, and fails unless the schema is at this binary's version.
func Check(ctx context.Context, t Target) error {
	_, current, latest, err := t.inspect(ctx)
	if err == nil && current < latest {
		return fmt.Errorf("the database has schema version %d, not %d: check that it is the right one, then run `voucherd migrate`", current, latest)
	}
	return err
}

func (t Target) inspect(ctx context.Context) (provider *goose.Provider, current, latest int64, err error) {
	if provider, err = t.provider(); err != nil {
		return nil, 0, 0, err
	}
	sources := provider.ListSources()
	latest = sources[len(sources)-1].Version

	if current, err = t.version(ctx); err != nil {
		return nil, 0, 0, err
	}
	if current > latest {
		return nil, 0, 0, fmt.Errorf("the database has schema version %d, but this voucherd knows only up to %d: "+
			"run the newer voucherd, or restore a backup from before the upgrade", current, latest)
	}
	return provider, current, latest, nil
}

// version is 0 for an empty database.
func (t Target) version(ctx context.Context) (current int64, err error) {
	has := map[string]bool{}
	// tb_setting is made before the other two and looked for after them, so an instance that is still migrating does not look foreign.
	for _, table := range []string{"tb_voucher_order", "tb_user", "tb_setting", t.versionTable()} {
		if has[table], err = t.has(ctx, table); err != nil {
			return 0, fmt.Errorf("look for %s: %w", table, err)
		}
	}
	if (has["tb_voucher_order"] || has["tb_user"]) && !has["tb_setting"] {
		return 0, ErrForeign
	}
	if has[t.versionTable()] {
		if err := t.DB.QueryRowContext(ctx, "SELECT COALESCE(MAX(version_id), 0) FROM "+t.versionTable()).Scan(&current); err != nil {
			return 0, fmt.Errorf("read the schema version: %w", err)
		}
	}
	return current, nil
}

// apply takes the lock itself, because goose makes its version table before it would take one.
func (t Target) apply(ctx context.Context, provider *goose.Provider) error {
	unlock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := t.finishVersionTable(ctx); err != nil {
		return err
	}
	for {
		_, err := provider.Up(ctx)
		partial, ok := errors.AsType[*goose.PartialError](err)
		if !ok || !isAlteredAlready(partial.Err) {
			return err
		}
		if err := t.noteApplied(ctx, partial.Failed.Source.Version); err != nil {
			return err
		}
	}
}

// isAlteredAlready reports whether an ALTER TABLE has run before, in a process that ended before it could note that.
// MySQL has no IF NOT EXISTS for a column or key. So an ALTER is the last statement of its file, and this means that the file is done.
func isAlteredAlready(err error) bool {
	const duplicateColumn, duplicateKeyName = 1060, 1061
	e, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && (e.Number == duplicateColumn || e.Number == duplicateKeyName)
}

func (t Target) noteApplied(ctx context.Context, version int64) error {
	_, err := t.DB.ExecContext(ctx, "INSERT INTO "+t.versionTable()+" (version_id, is_applied) VALUES (?, 1)", version)
	return err
}

// finishVersionTable adds the first row, without which goose refuses the table. On MySQL, making the
// table commits by itself, so a process that ends just then leaves it empty.
func (t Target) finishVersionTable(ctx context.Context) error {
	if made, err := t.has(ctx, t.versionTable()); err != nil || !made {
		return err
	}
	var rows int
	if err := t.DB.QueryRowContext(ctx, "SELECT COUNT(*) FROM "+t.versionTable()).Scan(&rows); err != nil || rows > 0 {
		return err
	}
	return t.noteApplied(ctx, 0)
}

func (t Target) provider() (*goose.Provider, error) {
	dialect, folder := goose.DialectSQLite3, "sqlite"
	if t.MySQL {
		dialect, folder = goose.DialectMySQL, "mysql"
	}
	sources, err := fs.Sub(files, folder)
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(dialect, t.DB, sources, goose.WithTableName(t.versionTable()), goose.WithDisableGlobalRegistry(true))
}

func (t Target) versionTable() string { return t.Qualifier + "goose_db_version" }

// has asks the table itself, which works alike on every engine.
func (t Target) has(ctx context.Context, table string) (bool, error) {
	switch err := t.DB.QueryRowContext(ctx, "SELECT 1 FROM "+table+" WHERE 1 = 0").Scan(new(int)); {
	case errors.Is(err, sql.ErrNoRows):
		return true, nil
	case err == nil, isNoSuchTable(err, table):
		return false, nil
	default:
		return false, err
	}
}

func isNoSuchTable(err error, table string) bool {
	const noSuchTable = 1146
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number == noSuchTable || strings.Contains(e.Message, "table "+table+" not found") // in no vschema of Vitess
	}
	return strings.Contains(err.Error(), "no such table")
}
