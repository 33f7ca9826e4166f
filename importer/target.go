package importer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/voucherd/voucherd/migrations"
	"github.com/voucherd/voucherd/repository"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// target is voucherd's database, as an import writes to it.
type target struct{ *sqldb.DB }

// The stored values that mark an import. Each holds the source's fingerprint.
const importBegun, importFinished = "import_begun", "import_finished"

// ErrHalfImported refuses a database that holds only a part of its source.
var ErrHalfImported = errors.New("an import into this database has not finished: run the same `voucherd import DSN` again")

// importTables are the tables that an import fills, but for the shop types, which it replaces.
var importTables = []string{
	"tb_user", "tb_shop", "tb_voucher_shop", "tb_voucher", "tb_seckill_voucher", "tb_voucher_order", "tb_order_event",
	"tb_balance", "tb_balance_entry", "tb_payment", "tb_user_info", "tb_sign", "tb_follow", "tb_blog", "tb_blog_comments",
}

// state is how far an import into a database has come.
type state struct {
	Fingerprint string // "" if none has begun
	Finished    bool
}

// CheckFinished returns ErrHalfImported if an import has begun and not finished.
func CheckFinished(ctx context.Context, db *sqldb.DB) error {
	state, err := target{db}.state(ctx)
	if err == nil && state.Fingerprint != "" && !state.Finished {
		return ErrHalfImported
	}
	return err
}

// HasBegun reports whether the database holds imported rows.
func HasBegun(ctx context.Context, db *sqldb.DB) (bool, error) {
	state, err := target{db}.state(ctx)
	return state.Fingerprint != "", err
}

// state reads the marks that recordBegun and recordFinished leave.
func (db target) state(ctx context.Context) (state, error) {
	begun, err := db.StoredValue(ctx, importBegun)
	if err != nil {
		return state{}, err
	}
	finished, err := db.StoredValue(ctx, importFinished)
	return state{Fingerprint: begun, Finished: finished != ""}, err
}

// isBlank reports whether the database has no schema yet. A schema that is not the current one is an error.
func (db target) isBlank(ctx context.Context) (bool, error) {
	err := db.CheckSchema(ctx)
	if err == nil || errors.Is(err, migrations.ErrForeign) {
		return false, err
	}
	if _, missing := db.StoredValue(ctx, importBegun); missing != nil && !repository.Unavailable(missing) {
		return true, nil
	}
	return false, err
}

// occupiedTable names a table that an import would fill and that has rows, or is "".
func (db target) occupiedTable(ctx context.Context) (string, error) {
	for _, table := range importTables {
		var found []int
		if err := db.Report(ctx).Raw("SELECT 1 FROM " + table + " LIMIT 1").Scan(&found).Error; err != nil || len(found) > 0 {
			return table, err
		}
	}
	return "", nil
}

// recordBegun marks the database as half imported, and returns the stored fingerprint, which may be another import's.
func (db target) recordBegun(ctx context.Context, fingerprint string) (string, error) {
	return db.StoreValueOnce(ctx, importBegun, fingerprint)
}

// recordFinished marks the import as complete, if each table has just the rows that it should.
func (db target) recordFinished(ctx context.Context, fingerprint string, rows map[string]int64) error {
	for _, table := range slices.Sorted(maps.Keys(rows)) {
		var count int64
		if err := db.Report(ctx).Table(table).Count(&count).Error; err != nil {
			return err
		}
		if count != rows[table] {
			return fmt.Errorf("%s has %d rows, not %d, so something else has written to the target: stop it, and import into an empty database",
				table, count, rows[table])
		}
		if db.IsMySQL() {
			// This tells the planner of the new rows. MySQL finds out by itself later, so a failure only costs time.
			_ = db.Report(ctx).Exec("ANALYZE TABLE " + table).Error
		}
	}
	_, err := db.StoreValueOnce(ctx, importFinished, fingerprint)
	return err
}

// clearShopTypes deletes voucherd's own shop types, to make room for the source's.
func (db target) clearShopTypes(ctx context.Context) error {
	return db.Report(ctx).Exec("DELETE FROM tb_shop_type").Error
}
