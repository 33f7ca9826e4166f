package removal

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/service/account"
)

// Banisher bans users, and takes from them what could still win a unit.
type Banisher struct {
	followUp
	bans *account.Bans
}

func NewBanisher(parts FollowUps, bans *account.Bans, steps ...Step) *Banisher {
	return &Banisher{followUp{parts, model.WorkEnforceBan, func(u *model.User) *time.Time { return u.BanTime }, steps}, bans}
}

// Ban ends a user's logins and refuses new ones. Their orders and money stay.
func (s *Banisher) Ban(ctx context.Context, adminID, userID int64, in form.Reason) error {
	reason, err := in.Text()
	if err != nil {
		return err
	}
	return s.around(ctx, userID, func() error { return s.bans.Put(ctx, adminID, userID, reason) })
}
