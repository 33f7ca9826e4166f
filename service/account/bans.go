package account

import (
	"cmp"
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/changelog"
)

var errBanAdmin = model.Invalid("userId", "是管理员：请先取消其管理员身份", "is an admin: take that role away first")

// Bans keeps who may not log in.
type Bans struct {
	users   *accountrepo.Users
	revoker *Revoker
	log     *changelog.Log
	clock   model.Clock
}

func NewBans(users *accountrepo.Users, revoker *Revoker, log *changelog.Log, clock model.Clock) *Bans {
	return &Bans{users, revoker, log, clock}
}

// List returns a page of the banned users, latest ban first.
func (s *Bans) List(ctx context.Context, page model.Page) (model.List[model.Account], error) {
	banned, err := s.users.Banned(ctx, page)
	return model.List[model.Account]{Items: seq.Map(banned.Items, model.User.Account), Total: banned.Total}, err
}

// Put bans a user and ends their logins. A ban that stands keeps its time, and its reason unless there is a new one.
func (s *Bans) Put(ctx context.Context, actorID, userID int64, reason string) error {
	return s.revoker.inTx(ctx, func(tx sqldb.GlobalTx, end endLogins) error {
		user, err := s.users.Lock(tx, userID)
		if err != nil {
			return err
		}
		if user.Admin {
			return errBanAdmin
		}
		action, before, ban := model.ActionAdd, user.Account().Ban, model.Ban{Time: s.clock.Now()}
		if before != nil {
			action, ban = model.ActionEdit, *before
		}
		ban.Reason = cmp.Or(reason, ban.Reason)
		if err := s.set(tx, actorID, user, action, &ban); err != nil {
			return err
		}
		return end(userID, "")
	})
}

// Lift lets a user log in again, if they are banned.
func (s *Bans) Lift(ctx context.Context, actorID, userID int64) error {
	return s.users.InGlobal(ctx, func(tx sqldb.GlobalTx) error {
		user, err := s.users.Lock(tx, userID)
		if err != nil || user.BanTime == nil {
			return err
		}
		return s.set(tx, actorID, user, model.ActionRemove, nil)
	})
}

func (s *Bans) set(tx sqldb.GlobalTx, actorID int64, user *model.User, action model.ChangeAction, ban *model.Ban) error {
	if err := s.users.SetBan(tx, user.ID, ban, s.clock.Now()); err != nil {
		return err
	}
	change := model.Change{ActorID: actorID, Subject: model.SubjectBan, SubjectID: user.ID, Action: action}
	return s.log.Global(tx, change, loggedBan(user.Account().Ban), loggedBan(ban))
}

// loggedBan leaves the time out, which the log has by itself.
func loggedBan(ban *model.Ban) any {
	if ban == nil {
		return nil
	}
	return map[string]string{"reason": ban.Reason}
}
