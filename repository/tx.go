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
	if pool, shared := db.writer.ConnPool.(*sharedPool); shared {
		return pool.within(ctx, shopID, func() error { return db.InSale(ctx, shopID, fn) })
	}
	return db.InSale(ctx, shopID, fn)
}

// InSale is InShop outside the shop's share of the connections. It is for a flash sale's
// batches, which run one at a time and must not wait for the shop's other vouchers.
func (db *DB) InSale(ctx context.Context, shopID int64, fn func(*ShopTx) error) error {
	return db.transact(ctx, func(tx *gorm.DB) error { return fn(&ShopTx{db, tx, shopID}) })
}

// rows starts a statement on the shop's own rows.
func (s *ShopTx) rows() *gorm.DB { return s.tx.Where("shop_id = ?", s.shopID) }

func (db *DB) transact(ctx context.Context, fn func(*gorm.DB) error) error {
	for attempt := 1; ; attempt++ {
		err := db.attempt(ctx, fn)
		if !tryAgain(err, attempt) {
			return err
		}
	}
}

func tryAgain(err error, attempt int) bool {
	return attempt < maxAttempts && (isMySQL(err, mysqlDeadlock) || errors.Is(err, errRace))
}

func (db *DB) attempt(ctx context.Context, fn func(*gorm.DB) error) error {
	// Ending the context rolls back whatever a panic in fn leaves open.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	tx := db.write(ctx).Begin()
	if tx.Error != nil {
		return tx.Error
	}
	if err := fn(tx); err != nil {
		_ = finish(ctx, tx.Rollback) // a lost connection rolls back too
		return err
	}
	if err := finish(ctx, tx.Commit); err != nil {
		return fmt.Errorf("%w: %w", ErrUnknownOutcome, err)
	}
	return nil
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
