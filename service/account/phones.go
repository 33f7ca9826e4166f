package account

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/ratelimit"
	"github.com/voucherd/voucherd/repository/sqldb"
)

var errPhoneTaken = model.Invalid("phone", "已有账号：请先用它登录并注销那个账号，或换一个号码",
	"has an account already: log in with it and delete that account, or use another number")

// Phones moves an account to another phone.
type Phones struct {
	users   *accountrepo.Users
	tokens  *accountrepo.Tokens
	codes   *accountrepo.LoginCodes
	proofs  *CodeProofs
	revoker *Revoker
	limiter *ratelimit.Limiter
	clock   model.Clock
}

func NewPhones(users *accountrepo.Users, tokens *accountrepo.Tokens, codes *accountrepo.LoginCodes, proofs *CodeProofs,
	revoker *Revoker, limiter *ratelimit.Limiter, clock model.Clock,
) *Phones {
	return &Phones{users, tokens, codes, proofs, revoker, limiter, clock}
}

// Change gives the user the phone that the code was sent to, and ends every login but token's.
// If they have that phone already it succeeds whatever the code, so that a repeat tells them what happened.
func (s *Phones) Change(ctx context.Context, userID int64, token, typedPhone, typedCode string) error {
	phone, err := form.ParsePhone(typedPhone)
	if err != nil {
		return err
	}
	attempt, unproved := s.proofs.check(ctx, phone, typedCode)
	var old model.Phone
	err = s.revoker.inTx(ctx, func(tx sqldb.GlobalTx, end endLogins) error {
		user, err := lockLoggedIn(tx, s.users, s.tokens, userID, token)
		if err != nil {
			return err
		}
		if old = user.Phone; old == phone {
			return nil
		}
		if unproved != nil {
			return unproved
		}
		if err := s.users.SetPhone(tx, userID, phone, s.clock.Now(), errPhoneTaken); err != nil {
			return err
		}
		return end(userID, token)
	})
	if err == nil && old != phone {
		_ = s.proofs.use(ctx, attempt) // a code that stays only logs the phone's holder in, until it expires
		s.forget(ctx, old)
	}
	return err
}

// forget takes a phone that has left its account out of Redis, as best it can. What it misses expires within a day.
// So does the count of the day's codes, which stays, or leaving and coming back would lift that limit.
func (s *Phones) forget(ctx context.Context, phone model.Phone) {
	number := string(phone)
	s.codes.Forget(ctx, phone)
	s.limiter.Forget(ctx, codesPerMinute.For(number), wrongPasswords.For(number), passwordChanges.For(number))
}

// lockLoggedIn locks a user, unless the login of the request has been ended since it was looked up.
func lockLoggedIn(tx sqldb.GlobalTx, users *accountrepo.Users, tokens *accountrepo.Tokens, userID int64, token string) (*model.User, error) {
	user, err := users.Lock(tx, userID)
	if model.IgnoreNotFound(err) != nil {
		return nil, err
	}
	live, err := tokens.Exists(tx, hashToken(token))
	if err == nil && (!live || user == nil) {
		return nil, model.ErrUnauthorized
	}
	return user, err
}
