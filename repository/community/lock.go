package community

import (
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// lockUser makes one user's transactions take turns, so that a limit on their rows holds, and their icon's file stays.
// A user who was deleted while their request ran is refused.
func lockUser(tx *gorm.DB, userID int64) (*model.User, error) {
	return sqldb.One[model.User](tx.Clauses(sqldb.LockRows).Where("id = ? AND delete_time IS NULL", userID), model.ErrUnauthorized)
}
