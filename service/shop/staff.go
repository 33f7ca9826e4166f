package shop

import (
	"cmp"
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/changelog"
)

// maxStaff keeps a shop's staff list to one reply.
const maxStaff = 500

// Staff hires and removes the people who act for a shop.
type Staff struct {
	staff  *shoprepo.Staff
	people *account.Directory
	log    *changelog.Log
}

func NewStaff(staff *shoprepo.Staff, people *account.Directory, log *changelog.Log) *Staff {
	return &Staff{staff, people, log}
}

// List returns the staff of the actor's shop.
func (s *Staff) List(ctx context.Context, actor model.Actor) ([]model.Staff, error) {
	return s.staff.List(ctx, actor.ShopID)
}

// Put gives the phone's user a role at the shop, and returns their ID. They need not have logged in yet.
func (s *Staff) Put(ctx context.Context, actor model.Actor, in form.Staff) (int64, error) {
	phone, err := form.ParseAccountPhone(in.Phone.Value)
	if err = cmp.Or(err, in.Apply(new(model.Staff))); err != nil { // before an account is made
		return 0, err
	}
	ids, err := s.people.Ensure(ctx, phone)
	if err != nil {
		return 0, err
	}
	return ids[0], s.staff.Change(ctx, actor.ShopID, func(tx sqldb.GlobalTx, staff []model.Staff) error {
		member, known := findMember(staff, ids[0])
		if !known && len(staff) >= maxStaff {
			return model.Invalid("phone", "无法添加：一家店最多 %d 名员工", "cannot be added: a shop has at most %d staff", maxStaff)
		}
		action, before := model.ActionAdd, any(nil)
		if known {
			action, before = model.ActionEdit, loggedMember(member)
		} else if member.Badge, err = s.staff.BadgeIn(tx, actor.ShopID, member.UserID); err != nil { // someone who returns keeps their name and limit
			return err
		}
		if err := cmp.Or(in.Apply(&member), keepAnOwner(actor, staff, member)); err != nil {
			return err
		}
		if err := s.staff.Put(tx, actor.ShopID, member); err != nil {
			return err
		}
		return s.log.Global(tx, staffChange(actor, member, action), before, loggedMember(member))
	})
}

// Remove takes a user off the shop's staff.
func (s *Staff) Remove(ctx context.Context, actor model.Actor, userID int64) error {
	return s.staff.Change(ctx, actor.ShopID, func(tx sqldb.GlobalTx, staff []model.Staff) error {
		member, known := findMember(staff, userID)
		if !known {
			return model.Refuse(model.CodeNotFound, "员工不存在", "That user is not on the staff")
		}
		if err := keepAnOwner(actor, staff, model.Staff{UserID: userID}); err != nil {
			return err
		}
		if err := s.staff.Remove(tx, actor.ShopID, userID); err != nil {
			return err
		}
		return s.log.Global(tx, staffChange(actor, member, model.ActionRemove), loggedMember(member), nil)
	})
}

func findMember(staff []model.Staff, userID int64) (member model.Staff, known bool) {
	if i := slices.IndexFunc(staff, func(m model.Staff) bool { return m.UserID == userID }); i >= 0 {
		return staff[i], true
	}
	return model.Staff{UserID: userID}, false
}

// keepAnOwner refuses a change of one member that would leave the shop with no owner. A branch has its head's owners.
func keepAnOwner(actor model.Actor, staff []model.Staff, changed model.Staff) error {
	owners := slices.DeleteFunc(slices.Clone(staff), func(m model.Staff) bool { return m.Role != model.RoleOwner })
	if len(owners) == 1 && owners[0].UserID == changed.UserID && changed.Role != model.RoleOwner && actor.HeadID == 0 {
		return access.RemoveLastOwner.Check(actor)
	}
	return nil
}

func staffChange(actor model.Actor, member model.Staff, action model.ChangeAction) model.Change {
	return model.Change{ShopID: actor.ShopID, ActorID: actor.UserID, Subject: model.SubjectStaff, SubjectID: member.UserID, Action: action}
}

// loggedMember is what the shop decides about a member, without their own phone and nickname.
func loggedMember(member model.Staff) any {
	return struct {
		Role model.Role `json:"role"`
		model.Badge
	}{member.Role, member.Badge}
}
