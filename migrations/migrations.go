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
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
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
	if err != nil || current == latest {
		return latest, err
	}
	if err := t.apply(ctx, provider); err != nil {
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

	// tb_setting is made first, so an instance that is still migrating does not look foreign.
	if (t.has(ctx, "tb_voucher_order") || t.has(ctx, "tb_user")) && !t.has(ctx, "tb_setting") {
		return nil, 0, 0, ErrForeign
	}
	if t.has(ctx, t.versionTable()) {
		err := t.DB.QueryRowContext(ctx, "SELECT COALESCE(MAX(version_id), 0) FROM "+t.versionTable()).Scan(&current)
		if err != nil {
			return nil, 0, 0, fmt.Errorf("read the schema version: %w", err)
		}
	}
	if current > latest {
		return nil, 0, 0, fmt.Errorf("the database has schema version %d, but this voucherd knows only up to %d: "+
			"run the newer voucherd, or restore a backup from before the upgrade", current, latest)
	}
	return provider, current, latest, nil
}

// apply takes the lock itself, because goose makes its version table before it would take one.
func (t Target) apply(ctx context.Context, provider *goose.Provider) error {
	if t.MySQL {
		locker, err := lock.NewMySQLTableLocker(
			lock.WithTableName(t.Qualifier+"goose_lock"), lock.WithTableLockTimeout(time.Second, 600))
		if err != nil {
			return err
		}
		if err := locker.Lock(ctx, t.DB); err != nil {
			return err
		}
		// The lock is a lease, so one that cannot be given back lapses by itself.
		defer func() { _ = locker.Unlock(context.WithoutCancel(ctx), t.DB) }()
	}
	_, err := provider.Up(ctx)
	return err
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
func (t Target) has(ctx context.Context, table string) bool {
	var one int
	err := t.DB.QueryRowContext(ctx, "SELECT 1 FROM "+table+" WHERE 1 = 0").Scan(&one)
	return errors.Is(err, sql.ErrNoRows)
}
