package account

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/changelog"
)

var (
	errLastAdmin   = model.Invalid("userId", "是最后一位管理员：请先添加另一位", "is the last admin: add another first")
	errBannedAdmin = model.Invalid("userId", "已被封禁：请先解除封禁", "is banned: lift the ban first")
)

// Admins keeps who runs the site.
type Admins struct {
	users *accountrepo.Users
	log   *changelog.Log
	clock model.Clock
}

func NewAdmins(users *accountrepo.Users, log *changelog.Log, clock model.Clock) *Admins {
	return &Admins{users, log, clock}
}

// List returns the admins.
func (s *Admins) List(ctx context.Context) ([]model.Account, error) {
	admins, err := s.users.Admins(ctx)
	return seq.Map(admins, model.User.Account), err
}

// Add makes a user an admin, unless they are one.
func (s *Admins) Add(ctx context.Context, actorID, userID int64) error {
	return s.users.InGlobal(ctx, func(tx sqldb.GlobalTx) error {
		user, err := s.users.Lock(tx, userID)
		if err != nil {
			return err
		}
		return s.set(tx, actorID, user, true)
	})
}

// Remove takes the role from a user, if they have it.
func (s *Admins) Remove(ctx context.Context, actorID, userID int64) error {
	return s.users.InGlobal(ctx, func(tx sqldb.GlobalTx) error {
		user, err := s.users.Lock(tx, userID)
		if err != nil {
			return err
		}
		switch last, err := s.users.IsLastAdmin(tx, user); {
		case err != nil:
			return err
		case last:
			return errLastAdmin
		}
		return s.set(tx, actorID, user, false)
	})
}

func (s *Admins) setByCommand(ctx context.Context, phones []model.Phone, admin bool) error {
	return s.users.InGlobal(ctx, func(tx sqldb.GlobalTx) error {
		users, err := s.users.LockByPhone(tx, phones, !admin)
		for i := 0; i < len(users) && err == nil; i++ {
			err = s.set(tx, 0, &users[i], admin)
		}
		return err
	})
}

// set changes a locked user's role, and logs that.
func (s *Admins) set(tx sqldb.GlobalTx, actorID int64, user *model.User, admin bool) error {
	action := model.ActionAdd
	switch {
	case user.Admin == admin:
		return nil
	case !admin:
		action = model.ActionRemove
	case user.BanTime != nil:
		return errBannedAdmin
	}
	if err := s.users.SetAdmin(tx, user.ID, admin, s.clock.Now()); err != nil {
		return err
	}
	return s.log.Global(tx, model.Change{ActorID: actorID, Subject: model.SubjectAdmin, SubjectID: user.ID, Action: action}, nil, nil)
}
