package repository

import (
	"context"
	"strings"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
)

// User returns one user.
func (db *DB) User(ctx context.Context, id int64) (*model.User, error) {
	return one[model.User](db.read(ctx).Where("id = ?", id), model.ErrUserNotFound)
}

// UserByPhone returns the user who has the phone.
func (db *DB) UserByPhone(ctx context.Context, phone model.Phone) (*model.User, error) {
	return one[model.User](db.read(ctx).Where("phone = ?", phone), model.ErrUserNotFound)
}

// Users returns those of the users that exist, by ID.
func (db *DB) Users(ctx context.Context, ids []int64) (map[int64]model.User, error) {
	byID := make(map[int64]model.User, len(ids))
	if len(ids) == 0 {
		return byID, nil
	}
	users, err := all[model.User](db.read(ctx).Where("id IN ?", ids))
	for _, user := range users {
		byID[user.ID] = user
	}
	return byID, err
}

// EnsureUsers creates those of the users whose phones are new, and returns everyone's ID by phone.
func (db *DB) EnsureUsers(ctx context.Context, users []model.User) (map[model.Phone]int64, error) {
	ids, err := db.userIDs(ctx, users)
	if err != nil {
		return nil, err
	}
	// Known phones are left out, since even an ignored row uses up an ID.
	var rows []string
	var args []any
	for _, u := range users {
		if ids[u.Phone] == 0 {
			rows, args = append(rows, "(?,?,?,?)"), append(args, u.Phone, u.NickName, u.CreateTime, u.UpdateTime)
		}
	}
	if len(rows) == 0 {
		return ids, nil
	}
	insert := db.insertIgnore() + " INTO tb_user (phone, nick_name, create_time, update_time) VALUES " + strings.Join(rows, ",")
	if err := db.write(ctx).Exec(insert, args...).Error; err != nil {
		return nil, err
	}
	return db.userIDs(ctx, users)
}

func (db *DB) userIDs(ctx context.Context, users []model.User) (map[model.Phone]int64, error) {
	phones := make([]model.Phone, len(users))
	for i, u := range users {
		phones[i] = u.Phone
	}
	known, err := all[model.User](db.read(ctx).Select("id", "phone").Where("phone IN ?", phones))
	ids := make(map[model.Phone]int64, len(known))
	for _, u := range known {
		ids[u.Phone] = u.ID
	}
	return ids, err
}

// MakeAdmins gives the users the platform's admin role.
func (db *DB) MakeAdmins(ctx context.Context, ids []int64) error {
	return db.write(ctx).Model(&model.User{}).Where("id IN ?", ids).Update("is_admin", true).Error
}

// lockUser makes one user's transactions take turns, so that a limit on their rows holds.
func (db *DB) lockUser(tx *gorm.DB, userID int64) error {
	var ids []int64
	return tx.Raw("SELECT id FROM tb_user WHERE id = ?"+db.forUpdate(), userID).Scan(&ids).Error
}
