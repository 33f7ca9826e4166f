package sqldb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
)

// ShopsTx is a transaction on the rows of one or more shops. Services only pass it to repositories.
// Take locks in one order: voucher, order, balance.
type ShopsTx struct {
	*transaction
	db      *DB
	shopIDs []int64
	skips   bool
}

// InBatch is InShop for a batch, where every round trip holds up a crowd. On MySQL, ReadAll and the commit
// with its deferred writes take one round trip each.
//
// Unless wait is set, its locking reads leave out the rows that others hold, so that no shop holds up the rest.
func (db *DB) InBatch(ctx context.Context, shopIDs []int64, wait bool, fn func(*ShopsTx) error) error {
	if shopIDs = seq.Distinct(shopIDs); len(shopIDs) > 1 && db.IsSharded() {
		return errors.New("a transaction would span shards")
	}
	pool := db.batches
	if wait {
		pool = db.waiters
	}
	return db.transact(ctx, pool, func(tx *transaction) error {
		return fn(&ShopsTx{tx, db, shopIDs, !wait && db.IsMySQL()})
	})
}

// Query starts a statement, which must name the shops.
func (tx *ShopsTx) Query() *gorm.DB { return tx.gorm }

// OfShops is the condition that names the shops, on a column shop_id.
func (tx *ShopsTx) OfShops() string { return OfShops(tx.shopIDs) }

// AtShop is the same transaction, as one of its shops sees it.
func (tx *ShopsTx) AtShop(shopID int64) *ShopTx {
	return &ShopTx{&ShopsTx{tx.transaction, tx.db, []int64{shopID}, tx.skips}}
}

// SkipsLocked reports whether a row that a locking read did not return may exist, and be held by another transaction.
func (tx *ShopsTx) SkipsLocked() bool { return tx.skips }

// ForUpdate ends a locking read.
func (tx *ShopsTx) ForUpdate() string {
	if tx.skips {
		return tx.db.ForUpdate() + " SKIP LOCKED"
	}
	return tx.db.ForUpdate()
}

// ForUpdateOfAll is ForUpdate for rows that may not exist, where a skipped one would pass for absent.
// If the transaction may not wait for one of them, ReadAll fails with batch.ErrHeld.
func (tx *ShopsTx) ForUpdateOfAll() string {
	if tx.skips {
		return tx.db.ForUpdate() + " NOWAIT"
	}
	return tx.db.ForUpdate()
}

// Read is a query, and a function that goes through its rows and leaves them open.
type Read struct {
	Statement
	Scan func(*sql.Rows) error
}

// From runs the read outside any transaction.
func (r Read) From(q *gorm.DB) error { return readRequest(q, []Read{r}) }

// ByRow makes a Read's Scan of a function that scans one row.
func ByRow(scan func(*sql.Rows) error) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		for rows.Next() {
			if err := scan(rows); err != nil {
				return err
			}
		}
		return nil
	}
}

// ReadAll runs reads in order. Each sees what was committed when it began, so also all that the locks before it waited for.
func (tx *ShopsTx) ReadAll(reads ...Read) error {
	perRequest := 1
	if tx.pipeline != nil {
		perRequest = max(1, len(reads))
	}
	for request := range slices.Chunk(reads, perRequest) {
		err := readRequest(tx.gorm, request)
		if tx.skips && isMySQLError(err, mysqlNoWait, mariaDBNoWait) {
			return batch.ErrHeld
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readRequest(q *gorm.DB, reads []Read) error {
	statements := make([]Statement, len(reads))
	for i, read := range reads {
		statements[i] = read.Statement
	}
	request := asOneRequest(statements...)
	rows, err := q.Statement.ConnPool.QueryContext(q.Statement.Context, request.SQL, request.Args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for i, read := range reads {
		if i > 0 && !rows.NextResultSet() {
			return errors.Join(errors.New("a read got no result"), rows.Err())
		}
		if err := cmp.Or(read.Scan(rows), rows.Err()); err != nil {
			return err
		}
	}
	return nil
}
