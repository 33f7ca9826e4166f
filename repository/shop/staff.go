package shop

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Staff is who works at which shop.
type Staff struct{ db *sqldb.DB }

func NewStaff(db *sqldb.DB) *Staff { return &Staff{db} }

// Membership is what SQL says of one user at one shop.
type Membership struct {
	IsAdmin bool
	Role    *model.Role // as stored; nil if the user is not on the staff
}

// Membership looks a user up at a shop.
func (r *Staff) Membership(ctx context.Context, userID, shopID int64) (Membership, error) {
	rows, err := sqldb.All[Membership](r.db.Read(ctx).Raw(`SELECT u.is_admin, st.role FROM tb_user u JOIN tb_shop s ON s.id = ?
		LEFT JOIN tb_shop_staff st ON st.shop_id = s.id AND st.user_id = u.id WHERE u.id = ?`, shopID, userID))
	switch {
	case err != nil:
		return Membership{}, err
	case len(rows) == 0:
		return Membership{}, model.ErrShopNotFound
	}
	return rows[0], nil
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
