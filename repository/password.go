package repository

import (
	"context"
	"time"
)

// SetPassword stores the hash of a user's password.
func (db *DB) SetPassword(ctx context.Context, userID int64, hash string, now time.Time) error {
	return db.write(ctx).Exec("UPDATE tb_user SET password = ?, update_time = ? WHERE id = ?", hash, now, userID).Error
}
