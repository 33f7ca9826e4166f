package sqldb

// IsMySQL reports whether the store speaks MySQL's dialect, as MariaDB and Vitess do too.
func (db *DB) IsMySQL() bool { return db.schema.MySQL }

// IsSharded reports whether shops' rows may lie on different servers, as on Vitess.
func (db *DB) IsSharded() bool { return db.schema.Qualifier != "" }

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

// InsertIgnore is the one spelling of "unless the key exists" that Vitess takes.
func (db *DB) InsertIgnore() string {
	if db.IsMySQL() {
		return "INSERT IGNORE"
	}
	return "INSERT OR IGNORE"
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
