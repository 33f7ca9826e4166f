package sqldb

import (
	"context"
	"errors"

	"gorm.io/gorm"
	sqlite3 "modernc.org/sqlite/lib"
)

// maxAttempts bounds how often a transaction is run after deadlocks and lost races.
const maxAttempts = 4

// ShopTx is a transaction on the rows of one shop. Services only pass it to repositories.
type ShopTx struct{ *ShopsTx }

// ShopID is the shop whose rows the transaction may touch.
func (tx *ShopTx) ShopID() int64 { return tx.shopIDs[0] }

// ShopRows starts a statement that is already limited to the shop's rows.
func (tx *ShopTx) ShopRows() *gorm.DB { return tx.gorm.Where("shop_id = ?", tx.ShopID()) }

// InShop runs fn in a transaction on one shop's rows, and commits unless fn
// fails. fn may run more than once. A failed COMMIT wraps ErrUnknownOutcome.
func (db *DB) InShop(ctx context.Context, shopID int64, fn func(*ShopTx) error) error {
	return db.transact(ctx, db.writer, func(tx *transaction) error {
		return fn(&ShopTx{&ShopsTx{transaction: tx, db: db, shopIDs: []int64{shopID}}})
	})
}

// InGlobal is InShop for the tables that belong to no shop.
func (db *DB) InGlobal(ctx context.Context, fn func(*gorm.DB) error) error {
	return db.transact(ctx, db.writer, func(tx *transaction) error { return fn(tx.gorm) })
}

// GlobalTx is a transaction on the tables that belong to no shop. Services only pass it to repositories.
type GlobalTx struct{ gorm *gorm.DB }

// Query starts a statement.
func (tx GlobalTx) Query() *gorm.DB { return tx.gorm }

// InGlobalTx is InGlobal for a transaction that a service hands to several repositories.
func (db *DB) InGlobalTx(ctx context.Context, fn func(GlobalTx) error) error {
	return db.InGlobal(ctx, func(tx *gorm.DB) error { return fn(GlobalTx{tx}) })
}

// transaction is one attempt, from BEGIN to COMMIT or ROLLBACK.
type transaction struct {
	gorm     *gorm.DB
	pipeline *pipeline // nil on a connection that takes one statement at a time
	deferred []Statement
}

// DeferToCommit queues a write to be sent just before COMMIT. Nothing is sent now, so there is no result:
// the transaction's own reads do not see the write, and its error is the transaction's.
// Each argument must be a single value, not a list for IN.
func (tx *transaction) DeferToCommit(write Statement) { tx.deferred = append(tx.deferred, write) }

// SendDeferred sends the queued writes now, for a transaction that must read them back.
func (tx *transaction) SendDeferred() error {
	writes := tx.deferred
	tx.deferred = nil
	for _, write := range writes {
		if err := tx.gorm.Exec(write.SQL, write.Args...).Error; err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) transact(ctx context.Context, pool *gorm.DB, fn func(*transaction) error) error {
	for attempt := 1; ; attempt++ {
		err := db.transactOnce(ctx, pool, fn)
		if errors.Is(err, ErrNothingToWrite) {
			return nil
		}
		if !ShouldRetry(err, attempt) {
			return err
		}
	}
}

// ShouldRetry reports whether a transaction that failed with err is worth another attempt.
func ShouldRetry(err error, attempt int) bool {
	return attempt < maxAttempts && (isMySQLError(err, mysqlDeadlock) || errors.Is(err, ErrLostRace))
}

func (db *DB) transactOnce(ctx context.Context, pool *gorm.DB, fn func(*transaction) error) error {
	tx := &transaction{gorm: pool.WithContext(ctx).Begin()}
	if tx.gorm.Error != nil {
		return tx.gorm.Error
	}
	tx.pipeline, _ = tx.gorm.Statement.ConnPool.(*pipeline)
	committing := false
	defer func() { // after a panic too
		if !committing {
			_ = tx.awaitEnd(ctx, tx.gorm.Rollback) // a lost connection rolls back too
		}
	}()
	if err := fn(tx); err != nil {
		return err
	}
	if tx.pipeline != nil {
		tx.pipeline.lastWrites = tx.deferred
	} else if err := tx.SendDeferred(); err != nil {
		return err
	}
	committing = true
	err := db.disk.note(tx.awaitEnd(ctx, tx.gorm.Commit))
	// A rejection or a deadlock comes from a write that was sent with COMMIT, so COMMIT never ran.
	// Nor has SQLite committed what it could not write.
	if err == nil || IsDuplicate(err) || isRejectedWrite(err) ||
		isMySQLError(err, mysqlDeadlock) || isSQLiteError(err, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE) {
		return err
	}
	return failedCommit{err}
}

// awaitEnd waits for COMMIT or ROLLBACK only until ctx ends. The driver alone would wait longer.
func (tx *transaction) awaitEnd(ctx context.Context, end func() *gorm.DB) error {
	if tx.pipeline != nil { // which sends them as statements, under ctx
		return end().Error
	}
	done := make(chan error, 1)
	go func() { done <- end().Error }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
