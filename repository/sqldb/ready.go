package sqldb

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// roomProbeBytes is more than a sale's batch writes, so that room for the probe is room to sell.
	roomProbeBytes = 1 << 20
	// diskDoubt is how long MySQL counts as full after it last said so. Each table has its own file, so no probe can tell.
	diskDoubt = 3 * time.Second

	mysqlStatementLog = 1665
)

// Ready fails unless the store answers and takes writes.
func (db *DB) Ready(ctx context.Context) error {
	if refused := db.disk.refused.Load(); refused != nil {
		if err := db.checkRoom(ctx, refused); err != nil {
			return err
		}
		db.disk.refused.CompareAndSwap(refused, nil)
	}
	if !db.IsMySQL() {
		return db.Read(ctx).Exec("SELECT 1").Error
	}
	// No row matches, so nothing is written or logged. But a server that refuses writes refuses this one too.
	err := db.Write(ctx).Exec("UPDATE tb_setting SET value = '' WHERE name = ''").Error
	return explain(err)
}

// explain adds the remedy to an error that every write gets.
func explain(err error) error {
	if isMySQLError(err, mysqlStatementLog) {
		return fmt.Errorf("set the server's binlog_format to ROW or MIXED: %w", err)
	}
	return err
}

func (db *DB) checkRoom(ctx context.Context, refused *refusedWrite) error {
	if db.IsMySQL() {
		if time.Since(refused.time) < diskDoubt {
			return refused.err
		}
		return nil
	}
	// An instance that is not ready gets no requests, so it must try a write of its own.
	return errors.Join(
		db.Write(ctx).Exec("REPLACE INTO tb_setting (name, value) VALUES ('room_probe', zeroblob(?))", roomProbeBytes).Error,
		db.Write(ctx).Exec("DELETE FROM tb_setting WHERE name = 'room_probe'").Error)
}
