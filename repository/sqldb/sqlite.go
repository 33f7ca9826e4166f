package sqldb

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"path/filepath"

	"github.com/libtnb/sqlite"
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/migrations"
)

// sqliteReaders bounds the page caches that reading connections keep.
const sqliteReaders = 24 + keptConns

// sqliteLockWait is how long a connection waits for another process to unlock the file, in milliseconds.
const sqliteLockWait = "5000"

// sqliteParams make commits durable, and store times as UTC text that sorts.
const sqliteParams = "_pragma=busy_timeout(" + sqliteLockWait + ")&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
	"&_txlock=immediate&_time_format=sqlite&_timezone=UTC"

// OpenSQLite opens the database file at path, creating it if need be.
func OpenSQLite(ctx context.Context, path string) (*DB, error) {
	dsn := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + sqliteParams
	db := &DB{disk: &disk{name: path}, reportQueue: newReportQueue(), walPath: path + "-wal"}
	var errs [4]error
	// One writing connection makes writers queue in order rather than poll for the file's lock.
	db.writer, errs[0] = db.sqlitePool(ctx, dsn, 1, plainPool)
	db.reader, errs[1] = db.sqlitePool(ctx, dsn, sqliteReaders, plainPool)
	db.reports, errs[2] = db.sqlitePool(ctx, dsn, reportConns, newEagerPool)
	db.spare, errs[3] = db.sqlitePool(ctx, dsn, 1, plainPool)
	for _, err := range errs {
		if err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	db.batches, db.waiters = db.writer, db.writer
	db.schema = migrations.Target{DB: db.pools[0]}
	return db, nil
}

func (db *DB) sqlitePool(ctx context.Context, dsn string, size int, wrap func(*sql.DB) gorm.ConnPool) (*gorm.DB, error) {
	pool, err := sql.Open(sqlite.DriverName, dsn)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return db.addPool(pool, sqlite.New(sqlite.Config{Conn: wrap(pool)}))
}

func plainPool(pool *sql.DB) gorm.ConnPool { return pool }

// eagerPool has SQLite find all of a query's rows before it returns the first,
// since the driver interrupts a cancelled query only until then.
type eagerPool struct{ *sql.DB }

func newEagerPool(pool *sql.DB) gorm.ConnPool { return eagerPool{pool} }

// GetDBConn is how GORM finds the pool inside.
func (p eagerPool) GetDBConn() (*sql.DB, error) { return p.DB, nil }

func (p eagerPool) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return p.DB.QueryContext(ctx, "WITH found AS MATERIALIZED ("+query+") SELECT * FROM found", args...)
}
