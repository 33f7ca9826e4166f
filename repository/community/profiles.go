package community

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Profiles is users' details and check-ins.
type Profiles struct{ db *sqldb.DB }

func NewProfiles(db *sqldb.DB) *Profiles { return &Profiles{db} }

// Get returns a user's profile, which is blank if they have no row of details.
func (r *Profiles) Get(ctx context.Context, userID int64) (*model.Profile, error) {
	return sqldb.One[model.Profile](r.db.Read(ctx).Table("tb_user u").
		Select(`u.id AS user_id, i.city, i.introduce, i.gender, i.birthday, i.credits, i.level,
			(SELECT COUNT(*) FROM tb_follow WHERE follow_user_id = ?) AS fans,
			(SELECT COUNT(*) FROM tb_follow WHERE user_id = ?) AS followee`, userID, userID).
		Joins("LEFT JOIN tb_user_info i ON i.user_id = u.id").Where("u.id = ?", userID), model.ErrUserNotFound)
}

// Edit stores the nickname and the icon that edit gives a user. It returns model.ErrUploadNotFound if a new icon is not their upload.
func (r *Profiles) Edit(ctx context.Context, userID int64, now time.Time, edit func(*model.User) error) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		user, err := lockUser(tx, userID)
		if err != nil {
			return err
		}
		before := user.Icon
		if err := edit(user); err != nil {
			return err
		}
		if user.Icon != before && user.Icon != "" {
			if _, err := ownUpload(tx, userID, model.UploadName(user.Icon)); err != nil {
				return err
			}
		}
		return tx.Exec("UPDATE tb_user SET nick_name = ?, icon = ?, update_time = ? WHERE id = ?", user.NickName, user.Icon, now, userID).Error
	})
}

// CheckIn records a user's visit on a date, once.
func (r *Profiles) CheckIn(ctx context.Context, userID int64, date string) error {
	return r.db.Write(ctx).Exec(r.db.InsertIgnore()+" INTO tb_sign (user_id, date) VALUES (?, ?)", userID, date).Error
}

// CheckIns lists a user's dates from first to last, both included, latest first.
func (r *Profiles) CheckIns(ctx context.Context, userID int64, first, last string) ([]string, error) {
	return sqldb.Column[string](r.db.Read(ctx).Table("tb_sign").
		Where("user_id = ? AND date BETWEEN ? AND ?", userID, first, last).Order("date DESC"), "date")
}
