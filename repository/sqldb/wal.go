package sqldb

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/pkg/periodic"
)

const (
	// walTrimBytes is twice the size at which SQLite starts its log again, if no reader is in the way.
	walTrimBytes = 8 << 20
	// walInterruptBytes is where the log matters more than the reports that keep it growing.
	walInterruptBytes = 64 << 20
	// walPatience is how long new reports are held back for the running ones to end.
	walPatience = 500 * time.Millisecond
	// walLockWait is how long writes are held back for quick reads to end, in milliseconds.
	// Another process, such as a backup, may read for much longer.
	walLockWait = "50"
	// walTruce is how long reports are not interrupted once the log has turned out to be held by another reader.
	walTruce = time.Minute
)

// Jobs lists the store's background work.
func (db *DB) Jobs() []periodic.Job {
	if db.IsMySQL() {
		return nil
	}
	var heldAt time.Time
	return []periodic.Job{{Name: "trim_wal", Every: time.Second, Run: func(ctx context.Context) error {
		held, err := db.trimWAL(ctx, time.Since(heldAt) > walTruce)
		if held {
			heldAt = time.Now()
		}
		return err
	}}}
}

// trimWAL empties SQLite's write-ahead log if it has grown. SQLite reuses the log only at a moment
// when nobody reads, which overlapping reports never leave it, and it never makes the file smaller.
// held means that a reader other than the reports kept the log from being emptied.
func (db *DB) trimWAL(ctx context.Context, mayInterrupt bool) (held bool, err error) {
	wal, err := os.Stat(db.walPath)
	if errors.Is(err, fs.ErrNotExist) || err == nil && wal.Size() <= walTrimBytes {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	err = db.reportQueue.pause(ctx, walPatience, mayInterrupt && wal.Size() > walInterruptBytes, func() error {
		// Most of the log is copied beside the writes, so that they wait only for the rest.
		if err := db.Read(ctx).Exec("PRAGMA wal_checkpoint(PASSIVE)").Error; err != nil {
			return err
		}
		return db.Write(ctx).Connection(func(writer *gorm.DB) error {
			writer = writer.WithContext(context.WithoutCancel(ctx))
			return errors.Join(
				writer.Exec("PRAGMA busy_timeout = "+walLockWait).Error,
				writer.Raw("PRAGMA wal_checkpoint(TRUNCATE)").Row().Scan(&held, new(int), new(int)),
				writer.Exec("PRAGMA busy_timeout = "+sqliteLockWait).Error)
		})
	})
	return held, err
}
