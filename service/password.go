package service

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/sync/semaphore"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

const (
	hashCost = bcrypt.DefaultCost
	// coresPerHasher leaves the other cores to purchases, however many logins arrive.
	coresPerHasher = 4
	// queuePerHasher is about a second of work; the client waits for two.
	queuePerHasher = 16
)

// decoyHash is checked where there is no password, so that the answer takes as long.
var decoyHash = fmt.Sprintf("$2a$%02d$%s", hashCost, strings.Repeat(".", 53))

var (
	wrongPasswords  = repository.Limit{Name: "password", Max: 5, Window: 15 * time.Minute}
	passwordChanges = repository.Limit{Name: "password-change", Max: 10, Window: time.Hour}
)

var (
	errWrongPassword = &model.Error{
		Code: model.CodeInvalidPassword, Field: "password",
		Message: model.Text{Zh: "手机号或密码错误", En: "The phone or the password is wrong"},
	}
	errWrongOldPassword = &model.Error{
		Code: model.CodeInvalidPassword, Field: "oldPassword",
		Message: model.Text{Zh: "原密码错误", En: "The old password is wrong"},
	}
	errNoProof = model.Invalid("oldPassword", "不能为空；忘记密码时请改填验证码 code", "is required, or a login code in its place")
	errGuesses = model.Refuse(model.CodeRateLimited, "密码错误次数过多，请 15 分钟后再试，或使用验证码",
		"Too many wrong passwords; wait 15 minutes, or use a login code")
	errPasswordChanges = model.Refuse(model.CodeRateLimited, "修改密码过于频繁，请稍后再试", "Too many password changes; try again later")
)

// Passwords logs people in by phone and password.
type Passwords struct {
	*core
	queue, hashers *semaphore.Weighted
}

func newPasswords(c *core) *Passwords {
	hashers := int64(max(1, runtime.GOMAXPROCS(0)/coresPerHasher))
	return &Passwords{c, semaphore.NewWeighted(hashers * queuePerHasher), semaphore.NewWeighted(hashers)}
}

// inTurn runs hash once a hasher is free. It returns model.ErrBusy at once if the queue is full.
func (s *Passwords) inTurn(ctx context.Context, hash func() error) error {
	if !s.queue.TryAcquire(1) {
		return model.ErrBusy
	}
	defer s.queue.Release(1)
	if err := s.hashers.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.hashers.Release(1)
	return hash()
}

// Login exchanges a password for a token. A phone with no account, or with no
// password, is treated like a wrong password in every way.
func (s *Passwords) Login(ctx context.Context, typedPhone, password string) (string, error) {
	phone, err := model.ParsePhone(typedPhone)
	if err != nil {
		return "", err
	}
	user, err := s.db.UserByPhone(ctx, phone)
	if errors.Is(err, model.ErrNotFound) {
		user, err = &model.User{Phone: phone}, nil
	}
	if err != nil {
		return "", err
	}
	if err := s.verify(ctx, user, password, errWrongPassword); err != nil {
		return "", err
	}
	tokens, err := openSessions(ctx, s.db, s.Now(), user.ID)
	if err != nil {
		return "", err
	}
	return tokens[0], nil
}

// verify returns wrong unless the password is the user's. The guess is counted
// first, so that guesses sent together cannot pass the limit.
func (s *Passwords) verify(ctx context.Context, user *model.User, password string, wrong *model.Error) error {
	if err := s.take(ctx, wrongPasswords, string(user.Phone), errGuesses); err != nil {
		return err
	}
	hash := user.Password
	if !model.UsableHash(hash) {
		hash = decoyHash
	}
	err := s.inTurn(ctx, func() error {
		if bcrypt.CompareHashAndPassword([]byte(hash), []byte(password)) != nil || hash == decoyHash || password == "" {
			return wrong
		}
		return nil
	})
	if !errors.Is(err, wrong) {
		s.tellRedis(ctx, func(ctx context.Context) error { return s.redis.GiveBack(ctx, wrongPasswords, string(user.Phone)) })
	}
	return err
}

// Set gives the user a password, or replaces the one that they have. Replacing it
// ends every login but token's, since someone else may have known the old one.
func (s *Passwords) Set(ctx context.Context, userID int64, token string, in model.PasswordInput) error {
	if err := in.Check(); err != nil {
		return err
	}
	user, err := s.db.User(ctx, userID)
	if err != nil {
		return err
	}
	if err := s.take(ctx, passwordChanges, string(user.Phone), errPasswordChanges); err != nil {
		return err
	}
	if err := s.mayReplace(ctx, user, in); err != nil {
		return err
	}
	var hash []byte
	err = s.inTurn(ctx, func() (err error) {
		hash, err = bcrypt.GenerateFromPassword([]byte(in.Password.Value), hashCost)
		return err
	})
	if err != nil {
		return err
	}
	if err := s.db.SetPassword(ctx, userID, string(hash), s.Now()); err != nil || user.Password == "" {
		return err
	}
	return s.endOtherSessions(ctx, userID, token)
}

// mayReplace keeps whoever finds a phone logged in from changing its password.
func (s *Passwords) mayReplace(ctx context.Context, user *model.User, in model.PasswordInput) error {
	switch {
	case user.Password == "":
		return nil
	case in.Code.Given:
		right, err := s.redis.UseCode(ctx, user.Phone, model.Ungroup(in.Code.Value))
		if err == nil && !right {
			return model.ErrInvalidCode
		}
		return err
	case in.OldPassword.Given:
		return s.verify(ctx, user, in.OldPassword.Value, errWrongOldPassword)
	}
	return errNoProof
}
