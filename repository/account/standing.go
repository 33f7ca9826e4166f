package account

import (
	"context"
	"strconv"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// maxAdmins bounds the list of admins.
const maxAdmins = 1000

// InGlobal runs fn in a transaction, which may run more than once.
func (r *Users) InGlobal(ctx context.Context, fn func(sqldb.GlobalTx) error) error {
	return r.db.InGlobalTx(ctx, fn)
}

// Lock locks a user, so that no login of theirs is stored meanwhile. A deleted user is not found.
func (r *Users) Lock(tx sqldb.GlobalTx, id int64) (*model.User, error) {
	return sqldb.One[model.User](tx.Query().Clauses(sqldb.LockRows).Where("id = ? AND delete_time IS NULL", id), model.ErrUserNotFound)
}

// update stores some of a locked user's columns, and the time of the change.
func (r *Users) update(tx sqldb.GlobalTx, id int64, now time.Time, columns map[string]any) error {
	columns["update_time"] = now
	return tx.Query().Table("tb_user").Where("id = ?", id).Updates(columns).Error
}

// SetPassword stores the hash of a locked user's password.
func (r *Users) SetPassword(tx sqldb.GlobalTx, id int64, hash string, now time.Time) error {
	return r.update(tx, id, now, map[string]any{"password": hash})
}

// SetPhone gives a locked user a phone, or returns the error taken if another user has it.
func (r *Users) SetPhone(tx sqldb.GlobalTx, id int64, phone model.Phone, now time.Time, taken error) error {
	err := r.update(tx, id, now, map[string]any{"phone": string(phone)})
	if sqldb.IsDuplicate(err) {
		return taken
	}
	return err
}

// SetAdmin gives a locked user the admin role, or takes it.
func (r *Users) SetAdmin(tx sqldb.GlobalTx, id int64, admin bool, now time.Time) error {
	return r.update(tx, id, now, map[string]any{"is_admin": admin})
}

// SetBan bans a locked user, or with nil lifts their ban.
func (r *Users) SetBan(tx sqldb.GlobalTx, id int64, ban *model.Ban, now time.Time) error {
	if ban == nil {
		return r.update(tx, id, now, map[string]any{"ban_time": nil, "ban_reason": ""})
	}
	return r.update(tx, id, now, map[string]any{"ban_time": ban.Time, "ban_reason": ban.Reason})
}

// Blank leaves only the ID and the dates in a locked user's row. The phone's column is unique, so it gets # and the ID.
func (r *Users) Blank(tx sqldb.GlobalTx, id int64, now time.Time) error {
	return r.update(tx, id, now, map[string]any{
		"phone": "#" + strconv.FormatInt(id, 10), "password": "", "nick_name": model.DeletedNickName, "icon": "", "delete_time": now,
	})
}

func (r *Users) byStanding(q *gorm.DB, admin bool) *gorm.DB {
	return q.Table(r.db.WithIndex("tb_user", "ix_user_standing")).Where("is_admin = ?", admin)
}

// Admins lists the admins, oldest account first.
func (r *Users) Admins(ctx context.Context) ([]model.User, error) {
	return sqldb.All[model.User](r.byStanding(r.db.Read(ctx), true).Select("*").Order("id").Limit(maxAdmins))
}

// IsLastAdmin reports whether a locked user is the only admin. If not, another stays one until tx ends.
// Two admins who ask at once can deadlock, and one of their transactions then runs again.
func (r *Users) IsLastAdmin(tx sqldb.GlobalTx, user *model.User) (bool, error) {
	if !user.Admin {
		return false, nil
	}
	ids, err := sqldb.Column[int64](r.byStanding(tx.Query(), true).Clauses(sqldb.LockRows).Limit(2), "id")
	return len(ids) == 1, err
}

// Banned returns a page of the banned users, latest ban first.
func (r *Users) Banned(ctx context.Context, page model.Page) (model.List[model.User], error) {
	return sqldb.Paged[model.User](r.db.Read(ctx).Where("is_admin = ? AND ban_time IS NOT NULL", false), "ban_time DESC, id DESC", page)
}

// LockByPhone locks those of the phones' users who are admins, or those who are not.
func (r *Users) LockByPhone(tx sqldb.GlobalTx, phones []model.Phone, admin bool) ([]model.User, error) {
	return sqldb.All[model.User](tx.Query().Table(r.db.WithIndex("tb_user", "uk_user_phone")).Select("*").Clauses(sqldb.LockRows).
		Where("phone IN ? AND is_admin = ?", phones, admin))
}
