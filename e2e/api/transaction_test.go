package api_test

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/repository/sqldb"
)

type inTransaction func(fn func(*sqldb.ShopTx) error) error

// onBothKindsOfTransaction runs a test on a plain transaction and on a pipeline, which must look alike to their callers.
func onBothKindsOfTransaction(t *testing.T, test func(*testing.T, *Stores, inTransaction)) {
	for name, begin := range map[string]func(*sqldb.DB, context.Context, int64, func(*sqldb.ShopTx) error) error{
		"plain": (*sqldb.DB).InShop,
		"pipeline": func(db *sqldb.DB, ctx context.Context, shopID int64, fn func(*sqldb.ShopTx) error) error {
			return db.InBatch(ctx, []int64{shopID}, false, func(tx *sqldb.ShopsTx) error { return fn(tx.AtShop(shopID)) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			stores := NewStores(t)
			var db *sqldb.DB
			var err error
			if cfg := stores.Config; cfg.Database.Embedded() {
				db, err = sqldb.OpenSQLite(t.Context(), filepath.Join(cfg.DataDir, app.SQLiteFile))
			} else {
				db, err = sqldb.OpenMySQL(t.Context(), cfg.Database.DSN, cfg.Database.MaxConns)
			}
			require.NoError(t, err)
			t.Cleanup(func() { require.NoError(t, db.Close()) })
			test(t, stores, func(fn func(*sqldb.ShopTx) error) error { return begin(db, t.Context(), 1, fn) })
		})
	}
}

func openBalance(userID int64) sqldb.Statement {
	return sqldb.Statement{SQL: "INSERT INTO tb_balance (shop_id, user_id, amount) VALUES (1, ?, 0)", Args: []any{userID}}
}

func balanceHolders(t *testing.T, s *Stores) []int64 {
	return Column[int64](t, s.SQL, "SELECT user_id FROM tb_balance ORDER BY user_id")
}

func TestWriteGivesTheServersOwnAnswerAndIsRolledBack(t *testing.T) {
	onBothKindsOfTransaction(t, func(t *testing.T, stores *Stores, in inTransaction) {
		err := in(func(tx *sqldb.ShopTx) error {
			write := openBalance(7)
			first := tx.Query().Exec(write.SQL, write.Args...)
			require.NoError(t, first.Error)
			assert.EqualValues(t, 1, first.RowsAffected)
			again := tx.Query().Exec(write.SQL, write.Args...).Error
			assert.True(t, sqldb.IsDuplicate(again), "%v", again)
			return assert.AnError
		})
		assert.ErrorIs(t, err, assert.AnError)
		assert.Empty(t, balanceHolders(t, stores))
	})
}

func TestDeferredWritesCommitTogetherOrFailTheTransaction(t *testing.T) {
	onBothKindsOfTransaction(t, func(t *testing.T, stores *Stores, in inTransaction) {
		open := func(users ...int64) error {
			return in(func(tx *sqldb.ShopTx) error {
				for _, user := range users {
					tx.DeferToCommit(openBalance(user))
				}
				return nil
			})
		}
		require.NoError(t, open(1, 2))
		err := open(3, 1, 4)
		assert.True(t, sqldb.IsDuplicate(err), "%v", err)
		assert.NotErrorIs(t, err, sqldb.ErrUnknownOutcome)
		require.NoError(t, open(5)) // the failed transaction must not have stayed open on a connection
		assert.Equal(t, []int64{1, 2, 5}, balanceHolders(t, stores))
	})
}
