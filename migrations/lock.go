package migrations

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3/lock"
)

const (
	// lease is how long the lock of a process that was killed keeps the next one waiting.
	lease = 15 * time.Second
	// lockTries, a second apart, allow for another instance's long migration.
	lockTries = 600
)

// lock keeps other instances from migrating. On SQLite the caller holds a lock file.
func (t Target) lock(ctx context.Context) (unlock func(), err error) {
	if !t.MySQL {
		return func() {}, nil
	}
	locker, err := lock.NewMySQLTableLocker(
		lock.WithTableName(t.Qualifier+"goose_lock"), lock.WithTableLogger(slog.New(slog.DiscardHandler)),
		lock.WithTableLeaseDuration(lease), lock.WithTableHeartbeatInterval(lease/5),
		lock.WithTableLockTimeout(time.Second, lockTries), lock.WithTableRetryPolicy(isContention))
	if err != nil {
		return nil, err
	}
	if err := locker.Lock(ctx, t.DB); err != nil {
		return nil, err
	}
	// The lock is a lease, so one that cannot be given back lapses by itself.
	return func() { _ = locker.Unlock(ctx, t.DB) }, nil
}

// isContention reports whether another instance is in the way. Waiting mends nothing else.
func isContention(err error) bool {
	const lockWait, deadlock = 1205, 1213
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number == lockWait || e.Number == deadlock
	}
	return strings.Contains(err.Error(), "already held by another instance") // goose has no type for it
}
