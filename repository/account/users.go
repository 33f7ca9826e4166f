// Package account stores users, their login tokens and their login codes.
package account

import (
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Users is the accounts in SQL.
type Users struct{ db *sqldb.DB }

func NewUsers(db *sqldb.DB) *Users { return &Users{db} }

// Get returns one user.
func (r *Users) Get(ctx context.Context, id int64) (*model.User, error) {
	return sqldb.One[model.User](r.db.Read(ctx).Where("id = ?", id), model.ErrUserNotFound)
}

// ByPhone returns the user who has the phone.
func (r *Users) ByPhone(ctx context.Context, phone model.Phone) (*model.User, error) {
	return sqldb.One[model.User](r.db.Read(ctx).Where("phone = ?", phone), model.ErrUserNotFound)
}

// NickNames returns the names of those of the users that exist.
func (r *Users) NickNames(ctx context.Context, ids []int64) (map[int64]string, error) {
	return sqldb.TextByID(r.db.Read(ctx), "tb_user", "nick_name", ids)
}

// BadgeNames returns the names that shops have given the actors, by the actor with only its UserID and ShopID.
func (r *Users) BadgeNames(ctx context.Context, actorIDs []int64) (map[model.Actor]string, error) {
	type badge struct {
		actor model.Actor
		name  string
	}
	badges, err := readIn(ctx, r.db, "SELECT actor_id, shop_id, name FROM tb_shop_actor WHERE name <> '' AND actor_id", actorIDs,
		func(b *badge) []any { return []any{&b.actor.UserID, &b.actor.ShopID, &b.name} })
	names := make(map[model.Actor]string, len(badges))
	for _, b := range badges {
		names[b.actor] = b.name
	}
	return names, err
}

// ByID returns those of the users that exist, by ID. It reads only what other people may be shown: name, icon and phone.
// A deleted user has no phone.
func (r *Users) ByID(ctx context.Context, ids []int64) (map[int64]model.User, error) {
	ids = seq.Distinct(ids)
	users, err := readIn(ctx, r.db, "SELECT id, CASE WHEN delete_time IS NULL THEN phone ELSE '' END, nick_name, icon FROM tb_user WHERE id", ids,
		func(u *model.User) []any { return []any{&u.ID, (*string)(&u.Phone), &u.NickName, &u.Icon} })
	byID := make(map[int64]model.User, len(users))
	for _, user := range users {
		byID[user.ID] = user
	}
	return byID, err
}

// Whole returns all the columns of those of the users that exist.
func (r *Users) Whole(ctx context.Context, ids []int64) ([]model.User, error) {
	return sqldb.All[model.User](r.db.Read(ctx).Where("id IN ?", ids))
}

// MakeAdmins gives the users the platform's admin role.
func (r *Users) MakeAdmins(ctx context.Context, ids []int64) error {
	return r.db.Write(ctx).Model(&model.User{}).Where("id IN ?", ids).Update("is_admin", true).Error
}

// Count returns how many of the phones have an account.
func (r *Users) Count(ctx context.Context, phones []model.Phone) (n int64, err error) {
	err = r.db.Read(ctx).Model(&model.User{}).Where("phone IN ?", phones).Count(&n).Error
	return n, err
}

// maxRoles bounds the shops that one user's account lists.
const maxRoles = 1000

// Roles lists the shops on whose staff the user is, and the branches of those that they own.
func (r *Users) Roles(ctx context.Context, userID int64) ([]model.ShopRole, error) {
	var roles []model.ShopRole
	err := r.db.Read(ctx).Raw(`SELECT s.id AS shop_id, s.name AS shop_name, s.head_id, s.close_time, st.role, 0 AS own FROM tb_shop_staff st
		JOIN tb_shop s ON s.head_id = st.shop_id WHERE st.user_id = ? AND st.role = ?
		UNION ALL SELECT s.id, s.name, s.head_id, s.close_time, st.role, 1 FROM tb_shop_staff st JOIN tb_shop s ON s.id = st.shop_id WHERE st.user_id = ?
		ORDER BY shop_id, own LIMIT ?`, userID, model.RoleOwner, userID, maxRoles).Scan(&roles).Error
	return slices.CompactFunc(roles, func(a, b model.ShopRole) bool { return a.ShopID == b.ShopID }), err
}
