package account

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/digits"
	"github.com/voucherd/voucherd/pkg/turns"
	"github.com/voucherd/voucherd/provider/sms"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/ratelimit"
)

const (
	codeDigits  = 6
	codeLife    = 2 * time.Minute
	codeGuesses = 5
)

var (
	errNoSMS      = model.Refuse(model.CodeSMSUnavailable, "短信服务未配置", "SMS is not set up on this server")
	errSMSFailed  = model.Refuse(model.CodeSMSUnavailable, "短信发送失败，请重试", "The SMS could not be sent; try again")
	errSMSTimeout = model.Refuse(model.CodeSMSUnavailable, "短信服务超时；若一分钟内仍未收到验证码，请重试",
		"The SMS service did not answer in time; if no code comes within a minute, ask again")
)

// CodeLogin logs people in with a code that it sends to their phone.
type CodeLogin struct {
	users    *accountrepo.Users
	codes    *accountrepo.LoginCodes
	proofs   *CodeProofs
	sessions *Sessions
	limiter  *ratelimit.Limiter
	limits   CodeLimits
	senders  []sms.Sender
	log      *slog.Logger
}

func NewCodeLogin(users *accountrepo.Users, codes *accountrepo.LoginCodes, proofs *CodeProofs, sessions *Sessions,
	limiter *ratelimit.Limiter, limits CodeLimits, senders []sms.Sender, log *slog.Logger,
) *CodeLogin {
	return &CodeLogin{users, codes, proofs, sessions, limiter, limits, senders, log}
}

// SendCode sends a new login code to the phone. It waits for a slow provider beyond ctx's deadline.
func (s *CodeLogin) SendCode(ctx context.Context, typed string, origin model.Origin) error {
	phone, err := form.ParsePhone(typed)
	if err != nil {
		return err
	}
	if len(s.senders) == 0 {
		return errNoSMS
	}
	user, err := s.users.ByPhone(ctx, phone)
	if model.IgnoreNotFound(err) != nil {
		return err
	}
	turns.End(ctx) // the rest needs no SQL, and the provider may be slow
	receipt, err := s.limiter.Reserve(ctx, s.limits.quotas(phone, user != nil, origin)...)
	if err != nil {
		return err
	}
	code := digits.Random(codeDigits)
	if err = s.codes.Save(ctx, phone, code, codeGuesses, codeLife); err == nil {
		ctx = context.WithoutCancel(ctx)
		err = s.deliver(ctx, phone, code)
	}
	// A code that may still arrive stays valid, and counts like any other.
	if err != nil && !errors.Is(err, sms.ErrUnanswered) {
		s.codes.Drop(ctx, phone, code)
		s.limiter.GiveBack(ctx, receipt)
	}
	return err
}

func (s *CodeLogin) deliver(ctx context.Context, phone model.Phone, code string) error {
	for _, sender := range s.senders {
		if err := sender.Send(ctx, string(phone), code); err != nil {
			s.log.Warn("SMS failed", "phone", phone.Masked(), "err", err)
			if errors.Is(err, sms.ErrUnanswered) {
				return errors.Join(errSMSTimeout, err)
			}
			return errSMSFailed
		}
	}
	return nil
}

// Login exchanges a code for a token, creating the user at their first login.
// The code is used up last, so a login that fails or dies in SQL leaves it valid.
func (s *CodeLogin) Login(ctx context.Context, typedPhone, typedCode string) (string, error) {
	phone, err := form.ParsePhone(typedPhone)
	if err != nil {
		return "", err
	}
	attempt, err := s.proofs.check(ctx, phone, typedCode)
	if err != nil {
		return "", err
	}
	token, err := s.sessions.start(ctx, phone)
	if err != nil {
		return "", err
	}
	switch err := s.proofs.use(ctx, attempt); {
	case errors.Is(err, model.ErrInvalidCode):
		s.sessions.discard(ctx, token) // another login used the code first
		return "", err
	case err != nil:
		return "", err
	}
	return token, nil
}
