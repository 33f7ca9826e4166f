// Package repository holds every SQL statement, Redis key and Lua script.
//
// All of it runs on MySQL, MariaDB, SQLite and Vitess alike. So no
// transaction spans two shops, or a shop's tables and the global ones; every
// write to a shop's tables names shop_id; and no result exceeds 10,000 rows.
package repository

import (
	"context"
	"database/sql"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/logger"
	"gorm.io/gorm/schema"

	"github.com/voucherd/voucherd/migrations"
	"github.com/voucherd/voucherd/model"
)

// DB is the SQL store. Its pools keep one kind of work from starving another.
type DB struct {
	writer  *gorm.DB // transactions and single writes
	sales   *gorm.DB // the batches of flash sales
	reader  *gorm.DB // quick reads
	reports *gorm.DB // statements that may take long, and migrations
	spare   *gorm.DB // the ID recount, which transactions wait for while they hold connections
	pools   []*sql.DB
	schema  migrations.Target

	jsonTable bool // an INSERT may read its rows from JSON_TABLE
}

// tableNames maps entities to the tables that are not simply tb_ and their name.
var tableNames = map[string]string{
	"Order": "tb_voucher_order", "Event": "tb_order_event", "Entry": "tb_balance_entry", "Token": "tb_user_token",
}

type naming struct{ schema.NamingStrategy }

func (n naming) TableName(entity string) string {
	if name, ok := tableNames[entity]; ok {
		return name
	}
	return n.NamingStrategy.TableName(entity)
}

// adopt wraps a pool in GORM, and has Close close it.
func (db *DB) adopt(pool *sql.DB, dialector gorm.Dialector) (*gorm.DB, error) {
	db.pools = append(db.pools, pool)
	return gorm.Open(dialector, &gorm.Config{
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
		Logger:                 logger.Discard, // GORM's own logger prints bound values
		NamingStrategy:         naming{schema.NamingStrategy{TablePrefix: "tb_", SingularTable: true}},
	})
}

// Migrate brings the schema up to date and returns its version.
func (db *DB) Migrate(ctx context.Context) (int64, error) { return migrations.Up(ctx, db.schema) }

// CheckSchema fails unless the schema is up to date.
func (db *DB) CheckSchema(ctx context.Context) error { return migrations.Check(ctx, db.schema) }

// Ping reports whether the store answers.
func (db *DB) Ping(ctx context.Context) error { return db.read(ctx).Exec("SELECT 1").Error }

// Close closes every pool.
func (db *DB) Close() error {
	var errs []error
	for _, pool := range db.pools {
		errs = append(errs, pool.Close())
	}
	return errors.Join(errs...)
}

func (db *DB) read(ctx context.Context) *gorm.DB   { return db.reader.WithContext(ctx) }
func (db *DB) write(ctx context.Context) *gorm.DB  { return db.writer.WithContext(ctx) }
func (db *DB) report(ctx context.Context) *gorm.DB { return db.reports.WithContext(ctx) }

// through names a table and the index to read it by. Statistics lag behind a
// flash sale, so a planner left to itself may scan all of a voucher's orders.
func (db *DB) through(table, index string) string {
	if db.schema.MySQL {
		return table + " FORCE INDEX (" + index + ")"
	}
	return table + " INDEXED BY " + index
}

// insertIgnore is the one spelling of "unless the key exists" that Vitess takes.
func (db *DB) insertIgnore() string {
	if db.schema.MySQL {
		return "INSERT IGNORE"
	}
	return "INSERT OR IGNORE"
}

// forUpdate is empty on SQLite, where a transaction locks the whole file.
func (db *DB) forUpdate() string {
	if db.schema.MySQL {
		return " FOR UPDATE"
	}
	return ""
}

// one returns the query's only row, or missing.
func one[T any](q *gorm.DB, missing error) (*T, error) {
	var rows []T
	if err := q.Limit(1).Find(&rows).Error; err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, missing
	}
	return &rows[0], nil
}

// all returns the query's rows.
func all[T any](q *gorm.DB) ([]T, error) {
	var rows []T
	err := q.Find(&rows).Error
	return rows, err
}

// column returns one column of the query's rows.
func column[T any](q *gorm.DB, name string) ([]T, error) {
	var values []T
	err := q.Pluck(name, &values).Error
	return values, err
}

// exists reports whether the query has a row.
func exists(q *gorm.DB) (bool, error) {
	var ones []int
	err := q.Select("1").Limit(1).Scan(&ones).Error
	return len(ones) > 0, err
}

// newestFirst is the order of every list by time.
const newestFirst = "create_time DESC, id DESC"

// paged returns one page of the query's rows, and the count of them all.
func paged[T any](q *gorm.DB, order string, page model.Page) (list model.List[T], err error) {
	q = q.Model(new(T)).Session(&gorm.Session{})
	if err := q.Count(&list.Total).Error; err != nil {
		return list, err
	}
	list.Items, err = all[T](q.Order(order).Offset(page.Offset()).Limit(page.Size))
	return list, err
}

// during keeps the rows that were made in the period.
func during(q *gorm.DB, period model.Period) *gorm.DB {
	if !period.From.IsZero() {
		q = q.Where("create_time >= ?", period.From)
	}
	if !period.To.IsZero() {
		q = q.Where("create_time < ?", period.To)
	}
	return q
}
