package repository

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
)

// Follow makes the user follow the author, unless they do or follow too many.
func (db *DB) Follow(ctx context.Context, userID, authorID int64, now time.Time) error {
	return db.transact(ctx, func(tx *gorm.DB) error {
		if err := db.lockUser(tx, userID); err != nil {
			return err
		}
		if known, err := exists(follow(tx, userID, authorID)); known || err != nil {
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

// Unfollow undoes Follow.
func (db *DB) Unfollow(ctx context.Context, userID, authorID int64) error {
	return db.write(ctx).Exec("DELETE FROM tb_follow WHERE user_id = ? AND follow_user_id = ?", userID, authorID).Error
}

// Follows reports whether the user follows the author.
func (db *DB) Follows(ctx context.Context, userID, authorID int64) (bool, error) {
	return exists(follow(db.read(ctx), userID, authorID))
}

func follow(q *gorm.DB, userID, authorID int64) *gorm.DB {
	return q.Table("tb_follow").Where("user_id = ? AND follow_user_id = ?", userID, authorID)
}

// CommonFollows returns a page of the authors whom both users follow.
func (db *DB) CommonFollows(ctx context.Context, userID, otherID int64, page model.Page) ([]int64, error) {
	return column[int64](db.read(ctx).Table("tb_follow a").
		Joins("JOIN tb_follow b ON b.user_id = ? AND b.follow_user_id = a.follow_user_id", otherID).
		Where("a.user_id = ?", userID).Order("a.follow_user_id").Offset(page.Offset()).Limit(page.Size), "a.follow_user_id")
}
