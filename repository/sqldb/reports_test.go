package sqldb

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
)

func TestShopGetsOneConnectionAndABoundedQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue, release, ended := newReportQueue(), make(chan struct{}), make(chan error)
		quick := func(context.Context) error { return nil }
		for range maxShopReports {
			go func() { ended <- queue.run(t.Context(), 1, func(context.Context) error { <-release; return nil }) }()
		}
		synctest.Wait()

		require.ErrorIs(t, queue.run(t.Context(), 1, quick), model.ErrBusy)
		require.NoError(t, queue.run(t.Context(), 2, quick))
		for range maxShopReports - 1 {
			require.ErrorIs(t, <-ended, context.DeadlineExceeded)
		}
		close(release)
		require.NoError(t, <-ended)
		assert.Empty(t, queue.shops)
	})
}

func TestLogShrinksOnceReportsEndAndEndsThemAtItsLimit(t *testing.T) {
	db, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	require.NoError(t, err)
	defer func() { _ = db.Close() }()
	require.NoError(t, db.Write(t.Context()).Exec("CREATE TABLE filler AS SELECT 1 AS bytes").Error)
	sizeAfterWriting := func(bytes int) int64 {
		require.NoError(t, db.Write(t.Context()).Exec("INSERT INTO filler VALUES (zeroblob(?))", bytes).Error)
		_, err := db.trimWAL(t.Context(), true)
		require.NoError(t, err)
		wal, err := os.Stat(db.walPath)
		require.NoError(t, err)
		return wal.Size()
	}
	assert.Zero(t, sizeAfterWriting(walTrimBytes))

	reading, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		_, err := InReport(t.Context(), db, 1, func(q *gorm.DB) ([]int, error) {
			close(reading)
			return All[int](q.Raw("WITH RECURSIVE up (n) AS (SELECT COUNT(*) FROM filler UNION ALL SELECT n + 1 FROM up) SELECT n FROM up WHERE n < 9"))
		})
		ended <- err
	}()
	<-reading
	assert.Greater(t, sizeAfterWriting(walTrimBytes), int64(walTrimBytes))
	assert.Empty(t, ended)

	assert.Zero(t, sizeAfterWriting(walInterruptBytes))
	require.ErrorIs(t, <-ended, context.Canceled)
}

func TestLogThatAnotherReaderHoldsIsReportedAsHeld(t *testing.T) {
	db, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "test.db"))
	require.NoError(t, err)
	defer func() { _ = db.Close() }()
	require.NoError(t, db.Write(t.Context()).Exec("CREATE TABLE filler AS SELECT 1 AS bytes UNION SELECT 2").Error)
	backup, err := db.Read(t.Context()).Raw("SELECT bytes FROM filler").Rows()
	require.NoError(t, err)
	defer func() { _ = backup.Close() }()
	require.True(t, backup.Next(), backup.Err())
	require.NoError(t, db.Write(t.Context()).Exec("INSERT INTO filler VALUES (zeroblob(?))", walTrimBytes).Error)

	for _, want := range []bool{true, false} {
		held, err := db.trimWAL(t.Context(), true)
		require.NoError(t, err)
		assert.Equal(t, want, held)
		require.NoError(t, backup.Close())
	}
}
