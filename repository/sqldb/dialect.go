package sqldb

import (
	"fmt"
	"strings"

	"github.com/voucherd/voucherd/pkg/seq"
)

// IsMySQL reports whether the store speaks MySQL's dialect, as MariaDB and Vitess do too.
func (db *DB) IsMySQL() bool { return db.schema.MySQL }

// IsSharded reports whether shops' rows may lie on different servers, as on Vitess.
func (db *DB) IsSharded() bool { return db.schema.Qualifier != "" }

// ShardKey is the same for the shops whose rows one write may span.
func (db *DB) ShardKey(shopID int64) int64 {
	if db.IsSharded() {
		return shopID
	}
	return 0
}

// HasJSONTable reports whether an INSERT may read its rows from JSON_TABLE.
// Vitess must see each row to route it.
func (db *DB) HasJSONTable() bool { return db.IsMySQL() && !db.IsSharded() }

// WithIndex names a table and the index to read it by. Statistics lag behind a
// flash sale, so a planner left to itself may scan all of a voucher's orders.
func (db *DB) WithIndex(table, index string) string {
	if db.IsMySQL() {
		return table + " FORCE INDEX (" + index + ")"
	}
	return table + " INDEXED BY " + index
}

// JoinInOrder joins two tables so that first is read first, whatever the planner thinks. An ON follows it.
func (db *DB) JoinInOrder(first, second string) string {
	if db.IsMySQL() {
		return first + " STRAIGHT_JOIN " + second
	}
	return first + " CROSS JOIN " + second
}

// InsertIgnore is the one spelling of "unless the key exists" that Vitess takes.
func (db *DB) InsertIgnore() string {
	if db.IsMySQL() {
		return "INSERT IGNORE"
	}
	return "INSERT OR IGNORE"
}

// OrUpdate ends an INSERT, so that a row whose key exists takes the new values of the columns.
func (db *DB) OrUpdate(columns ...string) string {
	clause, assignment := " ON CONFLICT DO UPDATE SET ", "%[1]s = excluded.%[1]s"
	if db.IsMySQL() {
		clause, assignment = " ON DUPLICATE KEY UPDATE ", "%[1]s = VALUES(%[1]s)"
	}
	return clause + strings.Join(seq.Map(columns, func(column string) string { return fmt.Sprintf(assignment, column) }), ", ")
}

// ForUpdate is empty on SQLite, where a transaction locks the whole file.
func (db *DB) ForUpdate() string {
	if db.IsMySQL() {
		return " FOR UPDATE"
	}
	return ""
}

// WithPrimaryKey names a table that must be read by its primary key. Through
// another index, MySQL may scan and lock all of a shop's rows.
func (db *DB) WithPrimaryKey(table string) string {
	if db.IsMySQL() {
		return db.WithIndex(table, "`PRIMARY`")
	}
	return table + " NOT INDEXED" // the row ID is still used
}
