package account

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/digits"
	"github.com/voucherd/voucherd/provider/sms"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/ratelimit"
)

const (
	codeDigits  = 6
	codeLife    = 2 * time.Minute
	codeGuesses = 5
)

// Limits are by phone, never by address: behind nginx all buyers share one.
var (
	codesPerMinute = ratelimit.Limit{
		Name: "code-minute", Max: 1, Window: time.Minute,
		Refusal: model.Refuse(model.CodeRateLimited, "验证码每分钟只能发送一次", "A code can be sent only once a minute"),
	}
	codesPerDay = ratelimit.Limit{
		Name: "code-day", Max: 10, Window: 24 * time.Hour,
		Refusal: model.Refuse(model.CodeRateLimited, "该手机号今天的验证码次数已用完", "This phone has had its 10 codes for the day"),
	}
)

var (
	errCodesSite  = model.Refuse(model.CodeRateLimited, "验证码请求过多，请稍后再试", "The site is sending too many codes; try again later")
	errNoSMS      = model.Refuse(model.CodeSMSUnavailable, "短信服务未配置", "SMS is not set up on this server")
	errSMSFailed  = model.Refuse(model.CodeSMSUnavailable, "短信发送失败，请重试", "The SMS could not be sent; try again")
	errSMSTimeout = model.Refuse(model.CodeSMSUnavailable, "短信服务超时，请重试", "The SMS service did not answer in time; try again")
)

// CodeLogin logs people in with a code that it sends to their phone.
type CodeLogin struct {
	codes     *accountrepo.LoginCodes
	issuer    *Issuer
	limiter   *ratelimit.Limiter
	senders   []sms.Sender
	siteQuota ratelimit.Quota
	log       *slog.Logger
}

// NewCodeLogin sends at most hourlyCap codes an hour, to all phones together.
func NewCodeLogin(codes *accountrepo.LoginCodes, issuer *Issuer, limiter *ratelimit.Limiter,
	senders []sms.Sender, hourlyCap int, log *slog.Logger,
) *CodeLogin {
	codesPerHour := ratelimit.Limit{Name: "code-site", Max: hourlyCap, Window: time.Hour, Refusal: errCodesSite}
	return &CodeLogin{codes, issuer, limiter, senders, codesPerHour.For("all"), log}
}

// SendCode sends a new login code to the phone.
func (s *CodeLogin) SendCode(ctx context.Context, typed string) error {
	phone, err := form.ParsePhone(typed)
	if err != nil {
		return err
	}
	if len(s.senders) == 0 {
		return errNoSMS
	}
	thisMinute := codesPerMinute.For(string(phone))
	quotas := []ratelimit.Quota{thisMinute, codesPerDay.For(string(phone)), s.siteQuota}
	if err := s.limiter.Use(ctx, quotas...); err != nil {
		return err
	}
	switch err = s.deliver(ctx, phone); {
	case errors.Is(err, context.DeadlineExceeded):
		// The code may still arrive, so it stays valid and counts for the day. The user may ask again at once.
		s.limiter.GiveBack(ctx, thisMinute)
	case err != nil:
		s.codes.Drop(ctx, phone)
		s.limiter.GiveBack(ctx, quotas...)
	}
	return err
}

func (s *CodeLogin) deliver(ctx context.Context, phone model.Phone) error {
	code := digits.Random(codeDigits)
	if err := s.codes.Save(ctx, phone, code, codeGuesses, codeLife); err != nil {
		return err
	}
	for _, sender := range s.senders {
		if err := sender.Send(ctx, string(phone), code); err != nil {
			s.log.Warn("SMS failed", "phone", phone.Masked(), "err", err)
			if errors.Is(err, context.DeadlineExceeded) {
				return errors.Join(errSMSTimeout, err)
			}
			return errSMSFailed
		}
	}
	return nil
}

// Login exchanges a code for a token, creating the user at their first login.
func (s *CodeLogin) Login(ctx context.Context, typedPhone, typedCode string) (string, error) {
	phone, err := form.ParsePhone(typedPhone)
	if err != nil {
		return "", err
	}
	right, err := s.codes.Use(ctx, phone, form.Ungroup(typedCode))
	if err != nil {
		return "", err
	}
	if !right {
		return "", model.ErrInvalidCode
	}
	tokens, err := s.issuer.LogIn(ctx, false, phone)
	if err != nil {
		return "", err
	}
	return tokens[0], nil
}
