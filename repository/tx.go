package repository

import (
	"context"
	"errors"
	"fmt"

	"gorm.io/gorm"
)

// maxAttempts bounds how often a transaction is run after deadlocks and lost races.
const maxAttempts = 4

// ShopTx is a transaction on the tables of one shop.
// Take locks in one order: voucher, order, balance.
type ShopTx struct {
	db     *DB
	tx     *gorm.DB
	shopID int64
}

// InShop runs fn in a transaction on one shop's tables, and commits unless fn
// fails. fn may run more than once. A failed COMMIT wraps ErrUnknownOutcome.
func (db *DB) InShop(ctx context.Context, shopID int64, fn func(*ShopTx) error) error {
	run := func() error {
		return db.transact(ctx, func(tx *gorm.DB) error { return fn(&ShopTx{db, tx, shopID}) })
	}
	if pool, shared := db.writer.ConnPool.(*sharedPool); shared {
		return pool.within(ctx, shopID, run)
	}
	return run()
}

// rows starts a statement on the shop's own rows.
func (s *ShopTx) rows() *gorm.DB { return s.tx.Where("shop_id = ?", s.shopID) }

func (db *DB) transact(ctx context.Context, fn func(*gorm.DB) error) error {
	return transactOn(ctx, db.writer, fn)
}

func transactOn(ctx context.Context, pool *gorm.DB, fn func(*gorm.DB) error) error {
	for attempt := 1; ; attempt++ {
		err := transactOnce(ctx, pool, fn)
		if !tryAgain(err, attempt) {
			return err
		}
	}
}

func tryAgain(err error, attempt int) bool {
	return attempt < maxAttempts && (isMySQL(err, mysqlDeadlock) || errors.Is(err, errRace))
}

func transactOnce(ctx context.Context, pool *gorm.DB, fn func(*gorm.DB) error) error {
	tx := pool.WithContext(ctx).Begin()
	if tx.Error != nil {
		return tx.Error
	}
	committing := false
	defer func() { // after a panic too
		if !committing {
			_ = finish(ctx, tx.Rollback) // a lost connection rolls back too
		}
	}()
	if err := fn(tx); err != nil {
		return err
	}
	committing = true
	err := finish(ctx, tx.Commit)
	// These two come from a pipeline's writes, so its COMMIT never ran.
	if err == nil || Duplicate(err) || isMySQL(err, mysqlDeadlock) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnknownOutcome, err)
}

// finish waits for COMMIT or ROLLBACK no longer than ctx lasts; the driver would.
func finish(ctx context.Context, end func() *gorm.DB) error {
	done := make(chan error, 1)
	go func() { done <- end().Error }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
