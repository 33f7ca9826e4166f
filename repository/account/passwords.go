package account

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/notice"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// tokensPerPage bounds one statement for a user with very many logins.
const tokensPerPage = 500

// Passwords makes the writes that rest on a password. Checking one takes a while, so each write locks the user,
// and returns the error changed unless the password is still the one that its caller read.
type Passwords struct {
	db      *sqldb.DB
	notices *notice.Board
}

func NewPasswords(db *sqldb.DB, notices *notice.Board) *Passwords { return &Passwords{db, notices} }

// AddLogin stores the token that the user's password has earned.
func (r *Passwords) AddLogin(ctx context.Context, user *model.User, token model.Token, changed error) error {
	return r.whileUnchanged(ctx, user, changed, func(tx *gorm.DB) error { return tx.Create(&token).Error })
}

// Set stores the hash of a new password. If it replaces one, all of the user's tokens
// but keptToken go in the same transaction, which posts their notices, and Set returns their hashes.
func (r *Passwords) Set(ctx context.Context, user *model.User, hash, keptToken string, now time.Time, changed error) (ended []string, err error) {
	err = r.whileUnchanged(ctx, user, changed, func(tx *gorm.DB) (err error) {
		err = tx.Exec("UPDATE tb_user SET password = ?, update_time = ? WHERE id = ?", hash, now, user.ID).Error
		if err == nil && user.Password != "" {
			ended, err = deleteOtherTokens(tx, user.ID, keptToken)
		}
		if err != nil {
			return err
		}
		return r.notices.PostLogouts(tx, ended)
	})
	return ended, err
}

func (r *Passwords) whileUnchanged(ctx context.Context, user *model.User, changed error, write func(*gorm.DB) error) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		locked, err := sqldb.One[model.User](tx.Clauses(sqldb.LockRows).Where("id = ?", user.ID), model.ErrUserNotFound)
		if err != nil {
			return err
		}
		if locked.Password != user.Password {
			return changed
		}
		return write(tx)
	})
}

func deleteOtherTokens(tx *gorm.DB, userID int64, kept string) (deleted []string, err error) {
	for {
		hashes, err := sqldb.Column[string](tx.Model(&model.Token{}).Where("user_id = ? AND hash <> ?", userID, kept).Limit(tokensPerPage), "hash")
		if err != nil || len(hashes) == 0 {
			return deleted, err
		}
		if err := tx.Where("hash IN ?", hashes).Delete(&model.Token{}).Error; err != nil {
			return nil, err
		}
		deleted = append(deleted, hashes...)
	}
}
