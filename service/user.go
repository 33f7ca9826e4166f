package service

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

const (
	codeDigits  = 6
	codeLife    = 2 * time.Minute
	codeGuesses = 5
)

// Limits are by phone, never by address: behind nginx all buyers share one.
var (
	codesPerMinute = repository.Limit{Name: "code-minute", Max: 1, Window: time.Minute}
	codesPerDay    = repository.Limit{Name: "code-day", Max: 10, Window: 24 * time.Hour}
)

var (
	errCodeTooSoon = model.Refuse(model.CodeRateLimited, "验证码每分钟只能发送一次", "A code can be sent only once a minute")
	errCodesToday  = model.Refuse(model.CodeRateLimited, "该手机号今天的验证码次数已用完", "This phone has had its 10 codes for the day")
	errCodesSite   = model.Refuse(model.CodeRateLimited, "验证码请求过多，请稍后再试", "The site is sending too many codes; try again later")
	errNoSMS       = model.Refuse(model.CodeSMSUnavailable, "短信服务未配置", "SMS is not set up on this server")
	errSMSFailed   = model.Refuse(model.CodeSMSUnavailable, "短信发送失败，请重试", "The SMS could not be sent; try again")
	errSMSTimeout  = model.Refuse(model.CodeSMSUnavailable, "短信服务超时，请重试", "The SMS service did not answer in time; try again")
)

// Users logs people in by phone and code.
type Users struct {
	*core
	senders      []sender
	codesPerHour repository.Limit
}

func newUsers(c *core, cfg config.SMS) *Users {
	return &Users{
		core: c, senders: newSenders(cfg, c.log),
		codesPerHour: repository.Limit{Name: "code-site", Max: cfg.HourlyCap, Window: time.Hour},
	}
}

// SendCode sends a new login code to the phone.
func (u *Users) SendCode(ctx context.Context, typed string) error {
	phone, err := model.ParsePhone(typed)
	if err != nil {
		return err
	}
	if len(u.senders) == 0 {
		return errNoSMS
	}
	quotas := []quota{
		{codesPerMinute, string(phone), errCodeTooSoon}, {codesPerDay, string(phone), errCodesToday}, {u.codesPerHour, "all", errCodesSite},
	}
	if err := u.takeAll(ctx, quotas); err != nil {
		return err
	}
	switch err = u.deliver(ctx, phone); {
	case errors.Is(err, context.DeadlineExceeded): // it may yet arrive, so it stays valid and counts, but for the minute
		u.giveBack(ctx, quotas[:1])
	case err != nil:
		u.tellRedis(ctx, func(ctx context.Context) error { return u.redis.DropCode(ctx, phone) })
		u.giveBack(ctx, quotas)
	}
	return err
}

func (u *Users) deliver(ctx context.Context, phone model.Phone) error {
	code := randomDigits(codeDigits)
	if err := u.redis.SaveCode(ctx, phone, code, codeGuesses, codeLife); err != nil {
		return err
	}
	for _, s := range u.senders {
		if err := s.send(ctx, phone, code); err != nil {
			u.log.Warn("SMS failed", "phone", phone.Masked(), "err", err)
			if errors.Is(err, context.DeadlineExceeded) {
				return errors.Join(errSMSTimeout, err)
			}
			return errSMSFailed
		}
	}
	return nil
}

// Login exchanges a code for a token, creating the user at their first login.
func (u *Users) Login(ctx context.Context, typedPhone, typedCode string) (string, error) {
	phone, err := model.ParsePhone(typedPhone)
	if err != nil {
		return "", err
	}
	right, err := u.redis.UseCode(ctx, phone, model.Ungroup(typedCode))
	if err != nil {
		return "", err
	}
	if !right {
		return "", model.ErrInvalidCode
	}
	tokens, err := IssueTokens(ctx, u.db, u.Now(), false, phone)
	if err != nil {
		return "", err
	}
	return tokens[0], nil
}

// Me returns the user's own account and roles.
func (u *Users) Me(ctx context.Context, userID int64) (model.Me, error) {
	user, err := u.db.User(ctx, userID)
	if err != nil {
		return model.Me{}, err
	}
	roles, err := u.db.Roles(ctx, userID)
	return model.Me{User: *user, Phone: user.Phone, Admin: user.Admin, Roles: roles}, err
}

// IssueTokens logs the phones in without a code, creating their users. It needs only SQL.
func IssueTokens(ctx context.Context, db *repository.DB, now time.Time, admin bool, phones ...model.Phone) ([]string, error) {
	ids, err := ensureUsers(ctx, db, now, phones...)
	if err != nil {
		return nil, err
	}
	if admin {
		if err := db.MakeAdmins(ctx, ids); err != nil {
			return nil, err
		}
	}
	return openSessions(ctx, db, now, ids...)
}

func ensureUsers(ctx context.Context, db *repository.DB, now time.Time, phones ...model.Phone) ([]int64, error) {
	byPhone, err := db.EnsureUsers(ctx, pluck(phones, func(phone model.Phone) model.User {
		return model.User{Phone: phone, NickName: "user_" + strings.ToLower(rand.Text()[:10]), CreateTime: now, UpdateTime: now}
	}))
	return pluck(phones, func(phone model.Phone) int64 { return byPhone[phone] }), err
}

// userByPhone finds an account by a number as it was typed.
func (c *core) userByPhone(ctx context.Context, typed string) (*model.User, error) {
	phone, err := model.ParseAccountPhone(typed)
	if err != nil {
		return nil, err
	}
	return c.db.UserByPhone(ctx, phone)
}

func randomDigits(n int) string {
	// rand.Reader cannot fail.
	value, _ := rand.Int(rand.Reader, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil))
	return fmt.Sprintf("%0*d", n, value)
}
