package service

import (
	"context"

	"github.com/voucherd/voucherd/model"
)

// maxStaff keeps a shop's staff list to one reply.
const maxStaff = 500

// Staff decides who may act for a shop. Roles always come from SQL.
type Staff struct{ *core }

// Actor returns the user as an actor at the shop, if their role there covers need.
func (s *Staff) Actor(ctx context.Context, userID, shopID int64, need model.Role) (model.Actor, error) {
	return s.actor(ctx, userID, shopID, need)
}

func (c *core) actor(ctx context.Context, userID, shopID int64, need model.Role) (model.Actor, error) {
	role, err := c.db.Role(ctx, userID, shopID)
	if err == nil && !role.Covers(need) {
		err = model.ErrForbidden
	}
	return model.Actor{UserID: userID, ShopID: shopID, Role: role}, err
}

// RequireAdmin refuses a user who is not an admin of the platform.
func (s *Staff) RequireAdmin(ctx context.Context, userID int64) error {
	user, err := s.db.User(ctx, userID)
	if err == nil && !user.Admin {
		return model.ErrForbidden
	}
	return err
}

// List returns the staff of the actor's shop.
func (s *Staff) List(ctx context.Context, actor model.Actor) ([]model.Staff, error) {
	return s.db.Staff(ctx, actor.ShopID)
}

// Put gives the phone's user a role at the shop, and returns their ID. They need not have logged in yet.
func (s *Staff) Put(ctx context.Context, actor model.Actor, typedPhone string, role model.Role) (int64, error) {
	phone, err := model.ParseAccountPhone(typedPhone)
	if err != nil {
		return 0, err
	}
	if role != model.RoleOwner && role != model.RoleCashier {
		return 0, model.Invalid("role", "必须是 owner 或 cashier", "must be owner or cashier")
	}
	ids, err := ensureUsers(ctx, s.db, s.Now(), phone)
	if err != nil {
		return 0, err
	}
	return ids[0], s.setRole(ctx, actor, ids[0], role)
}

// Remove takes a user off the shop's staff.
func (s *Staff) Remove(ctx context.Context, actor model.Actor, userID int64) error {
	return s.setRole(ctx, actor, userID, model.RoleUser)
}

func (s *Staff) setRole(ctx context.Context, actor model.Actor, userID int64, role model.Role) error {
	return s.db.SetRole(ctx, actor.ShopID, userID, role, func(staff []model.Staff) error {
		had, owners := model.RoleUser, 0
		for _, member := range staff {
			if member.UserID == userID {
				had = member.Role
			}
			if member.Role == model.RoleOwner {
				owners++
			}
		}
		switch {
		case had == model.RoleUser && role == model.RoleUser:
			return model.Refuse(model.CodeNotFound, "员工不存在", "That user is not on the staff")
		case had == model.RoleUser && len(staff) >= maxStaff:
			return model.Invalid("phone", "无法添加：一家店最多 %d 名员工", "cannot be added: a shop has at most %d staff", maxStaff)
		case had == model.RoleOwner && role != had && owners == 1 && actor.Role != model.RoleAdmin:
			return model.Invalid("role", "无法修改：店铺至少要有一位店主", "cannot be changed: a shop keeps at least one owner")
		}
		return nil
	})
}
