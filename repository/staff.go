package repository

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
)

// maxRoles bounds the shops that one user's account lists.
const maxRoles = 1000

// Role returns what the user may do at the shop.
func (db *DB) Role(ctx context.Context, userID, shopID int64) (model.Role, error) {
	var rows []struct {
		IsAdmin bool
		Role    model.Role
	}
	err := db.read(ctx).Raw(`SELECT u.is_admin, COALESCE(st.role, ?) AS role FROM tb_user u JOIN tb_shop s ON s.id = ?
		LEFT JOIN tb_shop_staff st ON st.shop_id = s.id AND st.user_id = u.id WHERE u.id = ?`,
		model.RoleUser, shopID, userID).Scan(&rows).Error
	switch {
	case err != nil:
		return "", err
	case len(rows) == 0:
		return "", model.ErrShopNotFound
	case rows[0].IsAdmin:
		return model.RoleAdmin, nil
	}
	return rows[0].Role, nil
}

// Roles lists the shops on whose staff the user is.
func (db *DB) Roles(ctx context.Context, userID int64) ([]model.ShopRole, error) {
	var roles []model.ShopRole
	err := db.read(ctx).Raw(`SELECT st.shop_id, s.name AS shop_name, st.role FROM tb_shop_staff st
		JOIN tb_shop s ON s.id = st.shop_id WHERE st.user_id = ? ORDER BY st.shop_id LIMIT ?`, userID, maxRoles).Scan(&roles).Error
	return roles, err
}

// Staff lists a shop's staff, owners first.
func (db *DB) Staff(ctx context.Context, shopID int64) ([]model.Staff, error) {
	return staffOf(db.read(ctx), shopID)
}

func staffOf(q *gorm.DB, shopID int64) ([]model.Staff, error) {
	var staff []model.Staff
	err := q.Raw(`SELECT st.user_id, u.nick_name, u.phone, st.role FROM tb_shop_staff st
		JOIN tb_user u ON u.id = st.user_id WHERE st.shop_id = ? ORDER BY st.role DESC, st.user_id`, shopID).Scan(&staff).Error
	return staff, err
}

// SetRole puts a user on a shop's staff, or takes them off it for
// model.RoleUser. allow sees the staff as it is, with the shop locked.
func (db *DB) SetRole(ctx context.Context, shopID, userID int64, role model.Role, allow func([]model.Staff) error) error {
	return db.transact(ctx, func(tx *gorm.DB) error {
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
