package access

import (
	"github.com/voucherd/voucherd/model"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
)

// ranks orders the roles: each may do all that the lower ones may.
var ranks = map[model.Role]int{model.RoleUser: 1, model.RoleCashier: 2, model.RoleOwner: 3, model.RoleAdmin: 4}

// covers reports whether someone with the role held may do what takes the role needed.
// An unknown role may do nothing at its shop, and nobody may do what needs one.
func covers(held, needed model.Role) bool {
	has, knownHeld := ranks[held]
	needs, knownNeeded := ranks[needed]
	return knownHeld && knownNeeded && has >= needs
}

// roleOf returns a user's role at a shop, or "" if the staff table holds one that staff cannot have.
// The owner of a head shop is an owner of its branches.
func roleOf(m shoprepo.Membership, shopID, headID int64) model.Role {
	switch stored, onStaff := m.Roles[shopID]; {
	case m.IsAdmin:
		return model.RoleAdmin
	case m.Roles[headID] == model.RoleOwner:
		return model.RoleOwner
	case !onStaff:
		return model.RoleUser
	case stored.IsStaff():
		return stored
	}
	return ""
}

// Right is a part of a route's work that takes a higher role than the route itself.
type Right struct {
	needs   model.Role
	refusal *model.Error
}

// The rights, each with what an actor who lacks it is told.
var (
	CorrectTopUp = Right{model.RoleOwner,
		model.Refuse(model.CodeForbidden, "只有店主可以冲正", "Only an owner may send a negative amount")}
	ChangeRatings = Right{model.RoleAdmin,
		model.Refuse(model.CodeForbidden, "score、sold 和 comments 只能由管理员修改", "Only an admin may change score, sold and comments")}
	ChangeAccounts = Right{model.RoleAdmin,
		model.Refuse(model.CodeForbidden, "收款账户只能由管理员修改", "Only an admin may change the shop's accounts at the gateways")}
	ChangeHead = Right{model.RoleAdmin,
		model.Refuse(model.CodeForbidden, "headId 只能由管理员修改", "Only an admin may change headId")}
	OverrideTerms = Right{model.RoleOwner,
		model.Refuse(model.CodeForbidden, "只有店主可以破例核销", "Only an owner may set an order's terms aside")}
	UndoElsewhere = Right{model.RoleOwner, model.ErrForbidden}
	UndoLate      = Right{model.RoleOwner, model.ErrForbidden}
	UndoAndRefund = Right{model.RoleOwner,
		model.Refuse(model.CodeForbidden, "只有店主可以撤销核销并退款", "Only an owner may undo a redemption and refund the order")}
	RemoveLastOwner = Right{model.RoleAdmin,
		model.Invalid("role", "无法修改：店铺至少要有一位店主", "cannot be changed: a shop keeps at least one owner")}
)

// Check refuses an actor who lacks the right.
func (r Right) Check(actor model.Actor) error {
	if !covers(actor.Role, r.needs) {
		return r.refusal
	}
	return nil
}
