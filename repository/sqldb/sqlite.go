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

// sqliteParams make commits durable, and store times as UTC text that sorts.
const sqliteParams = "_pragma=busy_timeout(5000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
	"&_txlock=immediate&_time_format=sqlite&_timezone=UTC"

// OpenSQLite opens the database file at path, creating it if need be.
func OpenSQLite(ctx context.Context, path string) (*DB, error) {
	dsn := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?" + sqliteParams
	db := &DB{disk: &disk{name: path}}
	var errs [4]error
	// One writing connection makes writers queue in order rather than poll for the file's lock.
	db.writer, errs[0] = db.sqlitePool(ctx, dsn, 1)
	db.reader, errs[1] = db.sqlitePool(ctx, dsn, sqliteReaders)
	db.reports, errs[2] = db.sqlitePool(ctx, dsn, reportConns)
	db.spare, errs[3] = db.sqlitePool(ctx, dsn, 1)
	for _, err := range errs {
		if err != nil {
			return nil, errors.Join(err, db.Close())
		}
	}
	db.batches, db.waiters = db.writer, db.writer
	db.schema = migrations.Target{DB: db.pools[0]}
	return db, nil
}

func (db *DB) sqlitePool(ctx context.Context, dsn string, size int) (*gorm.DB, error) {
	pool, err := sql.Open(sqlite.DriverName, dsn)
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(size)
	pool.SetMaxIdleConns(size)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return db.addPool(pool, sqlite.New(sqlite.Config{Conn: pool}))
}
