package account

import (
	"context"

	"github.com/voucherd/voucherd/model"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Deleter is the account's own part of a deletion.
type Deleter struct {
	users   *accountrepo.Users
	tokens  *accountrepo.Tokens
	admins  *Admins
	phones  *Phones
	revoker *Revoker
	clock   model.Clock
}

func NewDeleter(users *accountrepo.Users, tokens *accountrepo.Tokens, admins *Admins, phones *Phones, revoker *Revoker, clock model.Clock) *Deleter {
	return &Deleter{users, tokens, admins, phones, revoker, clock}
}

// Delete blanks the user's row and ends their logins, unless also refuses. That runs first, in the same transaction.
// The token leaves a receipt, for DeletedBy.
func (s *Deleter) Delete(ctx context.Context, userID int64, token string, also func(tx sqldb.GlobalTx, lastAdmin bool) error) error {
	var user *model.User
	err := s.revoker.inTx(ctx, func(tx sqldb.GlobalTx, end endLogins) (err error) {
		if user, err = lockLoggedIn(tx, s.users, s.tokens, userID, token); err != nil {
			return err
		}
		lastAdmin, err := s.users.IsLastAdmin(tx, user)
		if err != nil {
			return err
		}
		if err := also(tx, lastAdmin); err != nil {
			return err
		}
		if err := s.blank(tx, user, token); err != nil {
			return err
		}
		return end(userID, "")
	})
	if err == nil {
		s.phones.forget(ctx, user.Phone)
	}
	return err
}

func (s *Deleter) blank(tx sqldb.GlobalTx, user *model.User, token string) error {
	now := s.clock.Now()
	if err := s.admins.set(tx, user.ID, user, false); err != nil {
		return err
	}
	if err := s.users.Blank(tx, user.ID, now); err != nil {
		return err
	}
	return s.tokens.Put(tx, model.Token{Hash: receiptOf(token), ExpireTime: now.Add(tokenLife)})
}

// DeletedBy reports whether the token has lately been used to delete its account.
func (s *Deleter) DeletedBy(ctx context.Context, token string) (bool, error) {
	receipts, err := s.tokens.Unexpired(ctx, []string{receiptOf(token)}, s.clock.Now())
	return len(receipts) > 0, err
}

// receiptOf names a row among the tokens, which expires as they do. It has no user, and is no token's hash.
func receiptOf(token string) string { return "deleted:" + hashToken(token) }
