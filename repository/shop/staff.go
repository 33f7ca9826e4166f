package shop

import (
	"context"
	"database/sql"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Staff is who works at which shop.
type Staff struct{ db *sqldb.DB }

func NewStaff(db *sqldb.DB) *Staff { return &Staff{db} }

// Membership is what SQL says of one user at some shops.
type Membership struct {
	IsAdmin bool
	Roles   map[int64]model.Role // as stored, by the shops on whose staff the user is
}

// Memberships looks those of the users who exist up at the shops, of which there may be a batch's worth.
func (r *Staff) Memberships(ctx context.Context, userIDs, shopIDs []int64) (map[int64]Membership, error) {
	type place struct {
		isAdmin bool
		shopID  sql.NullInt64
		role    sql.NullString
	}
	var userID int64
	var p place
	places, err := sqldb.FirstOfEach(userIDs, len(shopIDs), func(users, limit string) *gorm.DB {
		return r.db.Read(ctx).Raw(`SELECT u.id, u.is_admin, st.shop_id, st.role FROM tb_user u
			LEFT JOIN tb_shop_staff st ON st.user_id = u.id AND st.shop_id IN ` + sqldb.IDList(shopIDs) + " WHERE u.id IN " + users + " ORDER BY u.id" + limit)
	}, []any{&userID, &p.isAdmin, &p.shopID, &p.role}, func() (int64, place) { return userID, p })
	byUser := make(map[int64]Membership, len(places))
	for userID, places := range places {
		m := Membership{places[0].isAdmin, map[int64]model.Role{}}
		for _, p := range places {
			if p.shopID.Valid {
				m.Roles[p.shopID.Int64] = model.Role(p.role.String)
			}
		}
		byUser[userID] = m
	}
	return byUser, err
}

// List lists a shop's staff, owners first.
func (r *Staff) List(ctx context.Context, shopID int64) ([]model.Staff, error) {
	return staffOf(r.db.Read(ctx), shopID)
}

func staffOf(q *gorm.DB, shopID int64) ([]model.Staff, error) {
	var staff []model.Staff
	err := q.Raw(`SELECT st.user_id, u.nick_name, u.phone, st.role FROM tb_shop_staff st
		JOIN tb_user u ON u.id = st.user_id WHERE st.shop_id = ? ORDER BY st.role DESC, st.user_id`, shopID).Scan(&staff).Error
	return staff, err
}

// SetRole puts a user on a shop's staff, or takes them off it for
// model.RoleUser. It first locks the shop and calls allow with the present staff, which may refuse.
func (r *Staff) SetRole(ctx context.Context, shopID, userID int64, role model.Role, allow func([]model.Staff) error) error {
	return r.db.InGlobal(ctx, func(tx *gorm.DB) error {
		if _, err := lockShop(tx, shopID); err != nil {
			return err
		}
		staff, err := staffOf(tx, shopID)
		if err != nil {
			return err
		}
		if err := allow(staff); err != nil {
			return err
		}
		err = tx.Exec("DELETE FROM tb_shop_staff WHERE shop_id = ? AND user_id = ?", shopID, userID).Error
		if err != nil || role == model.RoleUser {
			return err
		}
		return tx.Exec("INSERT INTO tb_shop_staff (shop_id, user_id, role) VALUES (?, ?, ?)", shopID, userID, role).Error
	})
}
