// Package sqldb holds the SQL store's pools, transactions and errors, and knows no subject.
//
// Every statement must run on MySQL, MariaDB, SQLite and Vitess alike. So no transaction
// spans a shop's tables and the global ones, nor two shops if the store is sharded;
// every write to a shop's tables names shop_id; and no result exceeds 10,000 rows.
package sqldb

import (
	"context"
	"database/sql"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/schema"

	"github.com/voucherd/voucherd/migrations"
)

// DB is the SQL store. Its pools keep one kind of work from starving another.
type DB struct {
	writer  *gorm.DB // transactions and single writes
	batches *gorm.DB // batches that wait for no lock
	waiters *gorm.DB // batches that do
	reader  *gorm.DB // quick reads
	reports *gorm.DB // statements that may take long, and migrations
	spare   *gorm.DB // one connection, for a read that open transactions are waiting for
	pools   []*sql.DB
	schema  migrations.Target
	disk    *disk

	reportQueue *reportQueue
	walPath     string // SQLite's write-ahead log
}

// tableNames maps entities to the tables that are not simply tb_ and their name.
var tableNames = map[string]string{
	"Order": "tb_voucher_order", "Event": "tb_order_event", "Entry": "tb_balance_entry", "Token": "tb_user_token", "Work": "tb_outbox",
	"PastTerms": "tb_past_terms",
}

type naming struct{ schema.NamingStrategy }

func (n naming) TableName(entity string) string {
	if name, ok := tableNames[entity]; ok {
		return name
	}
	return n.NamingStrategy.TableName(entity)
}

// addPool wraps a pool in GORM, and remembers it for Close.
func (db *DB) addPool(pool *sql.DB, dialector gorm.Dialector) (*gorm.DB, error) {
	db.pools = append(db.pools, pool)
	opened, err := gorm.Open(dialector, &gorm.Config{
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
		Logger:                 logger.Discard, // GORM's own logger prints bound values
		NamingStrategy:         naming{schema.NamingStrategy{TablePrefix: "tb_", SingularTable: true}},
	})
	if err != nil {
		return nil, err
	}
	return opened, db.disk.watch(opened)
}

// Migrate brings the schema up to date and returns its version.
func (db *DB) Migrate(ctx context.Context) (int64, error) {
	version, err := migrations.Up(ctx, db.schema)
	return version, explain(db.disk.note(err))
}

// CheckSchema fails unless the schema is up to date.
func (db *DB) CheckSchema(ctx context.Context) error { return migrations.Check(ctx, db.schema) }

// Close closes every pool.
func (db *DB) Close() error {
	var errs []error
	for _, pool := range db.pools {
		errs = append(errs, pool.Close())
	}
	return errors.Join(errs...)
}

// Read starts a quick read.
func (db *DB) Read(ctx context.Context) *gorm.DB { return db.reader.WithContext(ctx) }

// Write starts a single write, outside any transaction.
func (db *DB) Write(ctx context.Context) *gorm.DB { return db.writer.WithContext(ctx) }

// Report starts a command's statement that may take long. A server's go through InReport.
func (db *DB) Report(ctx context.Context) *gorm.DB { return db.reports.WithContext(ctx) }

// Sequences is the pool on which the ID worker keeps tb_sequence.
func (db *DB) Sequences() *sql.DB {
	pool, _ := db.writer.DB() // it fails only for a transaction
	return pool
}

// Spare starts a read that must get a connection even while transactions hold all the others.
func (db *DB) Spare(ctx context.Context) *gorm.DB { return db.spare.WithContext(ctx) }
