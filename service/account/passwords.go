package account

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/crypto/bcrypt"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/ratelimit"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const hashCost = bcrypt.DefaultCost

// decoyHash is checked for a user who has no password, so that the time of the answer does not give that away.
var decoyHash = fmt.Sprintf("$2a$%02d$%s", hashCost, strings.Repeat(".", 53))

var wrongPasswords = ratelimit.Limit{
	Name: "password", Max: 5, Window: 15 * time.Minute,
	Refusal: model.Refuse(model.CodeRateLimited, "密码错误次数过多，请 15 分钟后再试，或使用验证码",
		"Too many wrong passwords; wait 15 minutes, or use a login code"),
}

var passwordChanges = ratelimit.Limit{
	Name: "password-change", Max: 10, Window: time.Hour,
	Refusal: model.Refuse(model.CodeRateLimited, "修改密码过于频繁，请稍后再试", "Too many password changes; try again later"),
}

var (
	errWrongPassword = &model.Error{
		Code: model.CodeInvalidPassword, Field: "password",
		Message: model.Text{Zh: "手机号或密码错误", En: "The phone or the password is wrong"},
	}
	errWrongOldPassword = &model.Error{
		Code: model.CodeInvalidPassword, Field: "oldPassword",
		Message: model.Text{Zh: "原密码错误", En: "The old password is wrong"},
	}
	errPasswordChanged = &model.Error{
		Code: model.CodeInvalidPassword, Field: "oldPassword",
		Message: model.Text{Zh: "密码刚被另一个请求修改", En: "Another request has just changed the password"},
	}
	errNoProof = model.Invalid("oldPassword", "不能为空；忘记密码时请改填验证码 code", "is required, or a login code in its place")
)

// Passwords logs people in by phone and password, and lets them set one.
type Passwords struct {
	users   *accountrepo.Users
	tokens  *accountrepo.Tokens
	proofs  *CodeProofs
	revoker *Revoker
	limiter *ratelimit.Limiter
	clock   model.Clock
	hashers hashers
}

func NewPasswords(users *accountrepo.Users, tokens *accountrepo.Tokens, proofs *CodeProofs,
	revoker *Revoker, limiter *ratelimit.Limiter, clock model.Clock,
) *Passwords {
	return &Passwords{users, tokens, proofs, revoker, limiter, clock, newHashers()}
}

// Login exchanges a password for a token. A phone with no account, or with no
// password, is treated like a wrong password in every way.
func (s *Passwords) Login(ctx context.Context, typedPhone, password string) (string, error) {
	phone, err := form.ParsePhone(typedPhone)
	if err != nil {
		return "", err
	}
	user, err := s.users.ByPhone(ctx, phone)
	if errors.Is(err, model.ErrNotFound) {
		user, err = &model.User{Phone: phone}, nil
	}
	if err != nil {
		return "", err
	}
	if err := s.verify(ctx, user, password, errWrongPassword); err != nil {
		return "", err
	}
	secret, token := newToken(user.ID, s.clock.Now())
	err = s.users.InGlobal(ctx, func(tx sqldb.GlobalTx) error {
		locked, err := s.lockUnchanged(tx, user, errWrongPassword)
		if err != nil {
			return err
		}
		if locked.BanTime != nil {
			return model.ErrBanned
		}
		return s.tokens.Put(tx, token)
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// lockUnchanged is for the writes that rest on a password. Checking one takes a while, so it
// returns the error changed unless the user still has the password and the phone that were seen.
func (s *Passwords) lockUnchanged(tx sqldb.GlobalTx, seen *model.User, changed error) (*model.User, error) {
	locked, err := s.users.Lock(tx, seen.ID)
	if errors.Is(err, model.ErrNotFound) || err == nil && (locked.Password != seen.Password || locked.Phone != seen.Phone) {
		return nil, changed
	}
	return locked, err
}

// verify returns the error wrong unless the password is the user's. The guess is counted
// first, so that guesses sent together cannot pass the limit.
func (s *Passwords) verify(ctx context.Context, user *model.User, password string, wrong *model.Error) error {
	guess, err := s.limiter.Reserve(ctx, wrongPasswords.For(string(user.Phone)))
	if err != nil {
		return err
	}
	hash := user.Password
	if !model.UsableHash(hash) {
		hash = decoyHash
	}
	err = s.hashers.inTurn(ctx, func() error {
		if bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) != nil || hash == decoyHash || password == "" {
			return wrong
		}
		return nil
	})
	if !errors.Is(err, wrong) {
		s.limiter.GiveBack(ctx, guess)
	}
	return err
}

// Set gives the user a password, or replaces the one that they have. Replacing it
// ends every login but token's, since someone else may have known the old one.
func (s *Passwords) Set(ctx context.Context, userID int64, token string, in form.Password) error {
	if err := in.Check(); err != nil {
		return err
	}
	user, err := s.users.Get(ctx, userID)
	if err != nil {
		return err
	}
	if err := s.limiter.Use(ctx, passwordChanges.For(string(user.Phone))); err != nil {
		return err
	}
	code, err := s.checkProof(ctx, user, in)
	if err != nil {
		return err
	}
	var hash []byte
	err = s.hashers.inTurn(ctx, func() (err error) {
		hash, err = bcrypt.GenerateFromPassword([]byte(in.Password.Value), hashCost)
		return err
	})
	if err != nil {
		return err
	}
	store := func() error { return s.store(ctx, user, string(hash), token) }
	if code != nil {
		return s.proofs.useFor(ctx, *code, store)
	}
	return store()
}

func (s *Passwords) store(ctx context.Context, user *model.User, hash, keptToken string) error {
	return s.revoker.inTx(ctx, func(tx sqldb.GlobalTx, end endLogins) error {
		if _, err := s.lockUnchanged(tx, user, errPasswordChanged); err != nil {
			return err
		}
		if err := s.users.SetPassword(tx, user.ID, hash, s.clock.Now()); err != nil || user.Password == "" {
			return err
		}
		return end(user.ID, keptToken)
	})
}

// checkProof asks for the old password or a login code before a password is replaced.
// A token is not enough, since anyone may pick up a phone that is logged in. If the proof is a code, it is returned unused.
func (s *Passwords) checkProof(ctx context.Context, user *model.User, in form.Password) (*accountrepo.Attempt, error) {
	switch {
	case user.Password == "":
		return nil, nil
	case in.Code.Given:
		attempt, err := s.proofs.check(ctx, user.Phone, in.Code.Value)
		return &attempt, err
	case in.OldPassword.Given:
		return nil, s.verify(ctx, user, in.OldPassword.Value, errWrongOldPassword)
	}
	return nil, errNoProof
}
