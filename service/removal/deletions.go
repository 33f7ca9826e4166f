package removal

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/shop"
)

// Deletions deletes accounts at their users' wish. The row and the ID stay, so the books add up.
type Deletions struct {
	followUp
	deleter  *account.Deleter
	holdings *order.Holdings
	staff    *shop.Staff
}

func NewDeletions(parts FollowUps, deleter *account.Deleter, holdings *order.Holdings, staff *shop.Staff, steps ...Step) *Deletions {
	return &Deletions{followUp{parts, model.WorkEraseAccount, func(u *model.User) *time.Time { return u.DeleteTime }, steps}, deleter, holdings, staff}
}

// Delete deletes the user's account, unless money or a role ties them to it. userID is 0 if the token is no login.
// A token that has deleted its account succeeds again, so a repeat tells what became of a request that got no answer.
func (s *Deletions) Delete(ctx context.Context, userID int64, token string) error {
	if userID != 0 {
		err := s.around(ctx, userID, func() error { return s.deleteUnlessTied(ctx, userID, token) })
		if !errors.Is(err, model.ErrUnauthorized) {
			return err
		}
	}
	done, err := s.deleter.DeletedBy(ctx, token)
	if err == nil && !done {
		return model.ErrUnauthorized
	}
	return err
}

// deleteUnlessTied checks roles under their locks. Money lies in the shops' rows, which this transaction cannot lock, so it is read just before.
func (s *Deletions) deleteUnlessTied(ctx context.Context, userID int64, token string) error {
	ties, err := s.holdings.Ties(ctx, userID)
	if err != nil {
		return err
	}
	return s.deleter.Delete(ctx, userID, token, func(tx sqldb.GlobalTx, lastAdmin bool) (err error) {
		if ties.SoleOwnerOf, err = s.staff.Resign(tx, userID); err != nil {
			return err
		}
		ties.LastAdmin = lastAdmin
		return ties.Refusal()
	})
}
