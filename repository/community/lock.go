package community

import (
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/repository/sqldb"
)

// lockUser makes one user's transactions take turns, so that a limit on their rows holds.
func lockUser(db *sqldb.DB, tx *gorm.DB, userID int64) error {
	var ids []int64
	return tx.Raw("SELECT id FROM tb_user WHERE id = ?"+db.ForUpdate(), userID).Scan(&ids).Error
}
