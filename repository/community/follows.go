package community

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Follows is who follows whom.
type Follows struct{ db *sqldb.DB }

func NewFollows(db *sqldb.DB) *Follows { return &Follows{db} }

// Add makes the user follow the author, unless they already do. It refuses a user who follows too many.
func (r *Follows) Add(ctx context.Context, userID, authorID int64, now time.Time) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		if _, err := lockUser(tx, userID); err != nil {
			return err
		}
		if known, err := sqldb.Exists(follow(tx, userID, authorID)); known || err != nil {
			return err
		}
		var count int64
		if err := tx.Table("tb_follow").Where("user_id = ?", userID).Count(&count).Error; err != nil {
			return err
		}
		if count >= model.MaxFollows {
			return model.ErrFollowsFull
		}
		return tx.Exec("INSERT INTO tb_follow (user_id, follow_user_id, create_time) VALUES (?, ?, ?)", userID, authorID, now).Error
	})
}

// Remove undoes Add.
func (r *Follows) Remove(ctx context.Context, userID, authorID int64) error {
	return r.db.Write(ctx).Exec("DELETE FROM tb_follow WHERE user_id = ? AND follow_user_id = ?", userID, authorID).Error
}

// Has reports whether the user follows the author.
func (r *Follows) Has(ctx context.Context, userID, authorID int64) (bool, error) {
	return sqldb.Exists(follow(r.db.Read(ctx), userID, authorID))
}

func follow(q *gorm.DB, userID, authorID int64) *gorm.DB {
	return q.Table("tb_follow").Where("user_id = ? AND follow_user_id = ?", userID, authorID)
}

// Common returns a page of the authors whom both users follow.
func (r *Follows) Common(ctx context.Context, userID, otherID int64, page model.Page) ([]int64, error) {
	return sqldb.Column[int64](r.db.Read(ctx).Table("tb_follow a").
		Joins("JOIN tb_follow b ON b.user_id = ? AND b.follow_user_id = a.follow_user_id", otherID).
		Where("a.user_id = ?", userID).Order("a.follow_user_id").Offset(page.Offset()).Limit(page.Size), "a.follow_user_id")
}
