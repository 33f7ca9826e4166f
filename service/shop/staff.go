package shop

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/account"
)

// maxStaff keeps a shop's staff list to one reply.
const maxStaff = 500

// Staff hires and removes the people who act for a shop.
type Staff struct {
	staff  *shoprepo.Staff
	people *account.Directory
}

func NewStaff(staff *shoprepo.Staff, people *account.Directory) *Staff {
	return &Staff{staff, people}
}

// List returns the staff of the actor's shop.
func (s *Staff) List(ctx context.Context, actor model.Actor) ([]model.Staff, error) {
	return s.staff.List(ctx, actor.ShopID)
}

// Put gives the phone's user a role at the shop, and returns their ID. They need not have logged in yet.
func (s *Staff) Put(ctx context.Context, actor model.Actor, typedPhone string, role model.Role) (int64, error) {
	phone, err := form.ParseAccountPhone(typedPhone)
	if err != nil {
		return 0, err
	}
	if !role.IsStaff() {
		return 0, model.Invalid("role", "必须是 owner 或 cashier", "must be owner or cashier")
	}
	ids, err := s.people.Ensure(ctx, phone)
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
	return s.staff.SetRole(ctx, actor.ShopID, userID, role, func(staff []model.Staff) error {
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
		case had == model.RoleOwner && role != had && owners == 1 && actor.HeadID == 0: // a branch has its head's owners
			return access.RemoveLastOwner.Check(actor)
		}
		return nil
	})
}
