package community

import (
	"context"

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

// CheckIn records a user's visit on a date, once.
func (r *Profiles) CheckIn(ctx context.Context, userID int64, date string) error {
	return r.db.Write(ctx).Exec(r.db.InsertIgnore()+" INTO tb_sign (user_id, date) VALUES (?, ?)", userID, date).Error
}

// CheckIns lists a user's dates from first to last, both included, latest first.
func (r *Profiles) CheckIns(ctx context.Context, userID int64, first, last string) ([]string, error) {
	return sqldb.Column[string](r.db.Read(ctx).Table("tb_sign").
		Where("user_id = ? AND date BETWEEN ? AND ?", userID, first, last).Order("date DESC"), "date")
}
