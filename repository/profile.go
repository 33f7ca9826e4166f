package repository

import (
	"context"

	"github.com/voucherd/voucherd/model"
)

// Profile returns a user's profile, which is blank if they have no row of details.
func (db *DB) Profile(ctx context.Context, userID int64) (*model.Profile, error) {
	return one[model.Profile](db.read(ctx).Table("tb_user u").
		Select(`u.id AS user_id, i.city, i.introduce, i.gender, i.birthday, i.credits, i.level,
			(SELECT COUNT(*) FROM tb_follow WHERE follow_user_id = ?) AS fans,
			(SELECT COUNT(*) FROM tb_follow WHERE user_id = ?) AS followee`, userID, userID).
		Joins("LEFT JOIN tb_user_info i ON i.user_id = u.id").Where("u.id = ?", userID), model.ErrUserNotFound)
}

// CheckIn records a user's visit on a date, once.
func (db *DB) CheckIn(ctx context.Context, userID int64, date string) error {
	return db.write(ctx).Exec(db.insertIgnore()+" INTO tb_sign (user_id, date) VALUES (?, ?)", userID, date).Error
}

// CheckIns lists a user's dates from first to last, both included, latest first.
func (db *DB) CheckIns(ctx context.Context, userID int64, first, last string) ([]string, error) {
	return column[string](db.read(ctx).Table("tb_sign").Where("user_id = ? AND date BETWEEN ? AND ?", userID, first, last).Order("date DESC"), "date")
}
