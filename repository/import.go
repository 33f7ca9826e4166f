package repository

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/voucherd/voucherd/migrations"
)

// The settings that mark an import. Each holds the source's fingerprint.
const importBegun, importFinished = "import_begun", "import_finished"

// ErrHalfImported refuses a database that holds only a part of its source.
var ErrHalfImported = errors.New("an import into this database has not finished: run the same `voucherd import DSN` again")

// importTables are the tables that an import fills, but for the shop types, which it replaces.
var importTables = []string{
	"tb_user", "tb_shop", "tb_voucher_shop", "tb_voucher", "tb_seckill_voucher", "tb_voucher_order", "tb_order_event",
	"tb_balance", "tb_balance_entry", "tb_payment", "tb_user_info", "tb_sign", "tb_follow", "tb_blog", "tb_blog_comments",
}

// ImportState is how far an import into a database has come.
type ImportState struct {
	Fingerprint string // "" if none has begun
	Finished    bool
}

// CheckImport returns ErrHalfImported if an import has begun and not finished.
func (db *DB) CheckImport(ctx context.Context) error {
	state, err := db.ImportState(ctx)
	if err == nil && state.Fingerprint != "" && !state.Finished {
		return ErrHalfImported
	}
	return err
}

// ImportState reads the marks that BeginImport and FinishImport leave.
func (db *DB) ImportState(ctx context.Context) (ImportState, error) {
	begun, err := db.Setting(ctx, importBegun)
	if err != nil {
		return ImportState{}, err
	}
	finished, err := db.Setting(ctx, importFinished)
	return ImportState{Fingerprint: begun, Finished: finished != ""}, err
}

// Blank reports whether the database has no schema yet. A schema that is not the current one is an error.
func (db *DB) Blank(ctx context.Context) (bool, error) {
	err := db.CheckSchema(ctx)
	if err == nil || errors.Is(err, migrations.ErrForeign) {
		return false, err
	}
	if _, missing := db.Setting(ctx, importBegun); missing != nil && !Unavailable(missing) {
		return true, nil
	}
	return false, err
}

// OccupiedTable names a table that an import would fill and that has rows, or is "".
func (db *DB) OccupiedTable(ctx context.Context) (string, error) {
	for _, table := range importTables {
		var found []int
		if err := db.report(ctx).Raw("SELECT 1 FROM " + table + " LIMIT 1").Scan(&found).Error; err != nil || len(found) > 0 {
			return table, err
		}
	}
	return "", nil
}

// BeginImport marks the database as half imported, and returns the fingerprint that stands.
func (db *DB) BeginImport(ctx context.Context, fingerprint string) (string, error) {
	return db.SettleSetting(ctx, importBegun, fingerprint)
}

// FinishImport marks the import as complete, if each table has just the rows that it should.
func (db *DB) FinishImport(ctx context.Context, fingerprint string, rows map[string]int64) error {
	for _, table := range slices.Sorted(maps.Keys(rows)) {
		var count int64
		if err := db.report(ctx).Table(table).Count(&count).Error; err != nil {
			return err
		}
		if count != rows[table] {
			return fmt.Errorf("%s has %d rows, not %d, so something else has written to the target: stop it, and import into an empty database",
				table, count, rows[table])
		}
		if db.schema.MySQL {
			// Until MySQL notices the new rows by itself, it plans as for an empty table. So a failure here only costs time.
			_ = db.report(ctx).Exec("ANALYZE TABLE " + table).Error
		}
	}
	_, err := db.SettleSetting(ctx, importFinished, fingerprint)
	return err
}

// ClearShopTypes makes room for the source's.
func (db *DB) ClearShopTypes(ctx context.Context) error {
	return db.report(ctx).Exec("DELETE FROM tb_shop_type").Error
}
