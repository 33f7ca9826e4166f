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
	err := q.Raw(`SELECT st.user_id, u.nick_name, u.phone, st.role, COALESCE(a.name, '') AS name, a.top_up_limit FROM tb_shop_staff st
		JOIN tb_user u ON u.id = st.user_id LEFT JOIN tb_shop_actor a ON a.actor_id = st.user_id AND a.shop_id = st.shop_id
		WHERE st.shop_id = ? ORDER BY st.role DESC, st.user_id`, shopID).Scan(&staff).Error
	return staff, err
}

// InGlobal runs fn in a transaction, which may run more than once.
func (r *Staff) InGlobal(ctx context.Context, fn func(sqldb.GlobalTx) error) error {
	return r.db.InGlobalTx(ctx, fn)
}

// ShopsOf returns, by rising ID, the shops on whose staff the user is.
func (r *Staff) ShopsOf(tx sqldb.GlobalTx, userID int64) ([]int64, error) {
	return sqldb.Column[int64](tx.Query().Table("tb_shop_staff").Where("user_id = ?", userID).Order("shop_id"), "shop_id")
}

// Lock locks a shop, and returns it with its present staff.
func (r *Staff) Lock(tx sqldb.GlobalTx, shopID int64) (*model.Shop, []model.Staff, error) {
	shop, err := lockShop(tx.Query(), shopID)
	if err != nil {
		return nil, nil, err
	}
	staff, err := staffOf(tx.Query(), shopID)
	return shop, staff, err
}

// Change locks a shop, and runs change on its present staff.
func (r *Staff) Change(ctx context.Context, shopID int64, change func(sqldb.GlobalTx, []model.Staff) error) error {
	return r.db.InGlobalTx(ctx, func(tx sqldb.GlobalTx) error {
		_, staff, err := r.Lock(tx, shopID)
		if err != nil {
			return err
		}
		return change(tx, staff)
	})
}

// Put stores a member of a locked shop's staff.
func (r *Staff) Put(tx sqldb.GlobalTx, shopID int64, member model.Staff) error {
	err := tx.Query().Exec("INSERT INTO tb_shop_staff (shop_id, user_id, role) VALUES (?, ?, ?)"+r.db.OrUpdate("role"), shopID, member.UserID, member.Role).Error
	if err != nil {
		return err
	}
	return r.PutBadge(tx, shopID, member.UserID, member.Badge)
}

// Remove takes a user off a locked shop's staff. Their badge stays, to name what they did.
func (r *Staff) Remove(tx sqldb.GlobalTx, shopID, userID int64) error {
	return tx.Query().Exec("DELETE FROM tb_shop_staff WHERE shop_id = ? AND user_id = ?", shopID, userID).Error
}
