package api_test

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	"github.com/voucherd/voucherd/repository/cache"
	"github.com/voucherd/voucherd/repository/ratelimit"
)

func TestSlowSMSProviderWorksAndThePauseHolds(t *testing.T) {
	s := startWithSMS(t)
	const phone = "13800000001"
	s.answerWith(func(http.ResponseWriter, *http.Request) { <-time.After(httpx.AnswerWithin + 200*time.Millisecond) })

	s.askForCode(phone).OK()

	s.askForCode(phone).Refused("rate_limited")
	s.tryCode(phone, s.code(phone)).OK()
}

func TestSMSThatMayHaveBeenSentCountsAndStaysValid(t *testing.T) {
	s := startWithSMS(t)
	for phone, answer := range map[string]http.HandlerFunc{
		"13800000001": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGatewayTimeout) },
		"13800000002": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		s.answerWith(answer)
		s.askForCode(phone).Refused("sms_unavailable")
		s.askForCode(phone).Refused("rate_limited")
		s.tryCode(phone, s.code(phone)).OK()
	}
}

// flood asks codes for ever new phones.
type flood struct {
	*smsInbox
	phones int
}

// sent asks in the name of the clients that forwardedFor gives, and returns how many codes were sent.
func (f *flood) sent(tries int, forwardedFor func(i int) string) (n int) {
	for i := range tries {
		f.phones++
		if reply := f.Anonymous().With("X-Forwarded-For", forwardedFor(i)).Post(nil, "/user/code?phone=137%08d", f.phones); reply.Success {
			n++
		} else {
			reply.Refused("rate_limited")
		}
	}
	return n
}

func withCapOf20(c *config.Config) { c.SMS.HourlyCap = 20 }

func TestOneClientCannotSpendTheSitesCodes(t *testing.T) {
	for name, address := range map[string]string{"IPv4": "198.51.100.%d, 192.0.2.1", "IPv6": "2001:db8:0:1::%d"} {
		t.Run(name, func(t *testing.T) {
			f := flood{smsInbox: startWithSMS(t, withCapOf20)}
			assert.Equal(t, 10, f.sent(25, func(i int) string { return fmt.Sprintf(address, i) }))
			assert.Equal(t, 2, f.sent(2, func(i int) string { return []string{"192.0.2.2", "2001:db8:0:2::1"}[i] }))
		})
	}
	t.Run("an untrusted peer's header is ignored", func(t *testing.T) {
		f := flood{smsInbox: startWithSMS(t, withCapOf20, func(c *config.Config) { c.HTTP.TrustedProxies = nil })}
		assert.Equal(t, 10, f.sent(25, func(i int) string { return fmt.Sprintf("192.0.2.%d", i) }))
	})
}

func TestAShareOfTheCodesIsKeptForAccounts(t *testing.T) {
	f := flood{smsInbox: startWithSMS(t, withCapOf20)}
	assert.Equal(t, 15, f.sent(25, func(int) string { return "" }), "a proxy that names no client is not limited as one")

	users := f.Users(6)
	for _, user := range users[:5] {
		f.askForCode(user.Phone).OK()
	}
	f.askForCode(users[5].Phone).Refused("rate_limited")
}

func TestACrowdBehindOneAddressGetsItsCodes(t *testing.T) {
	f := flood{smsInbox: startWithSMS(t)}
	mall := func(int) string { return "192.0.2.1" }
	require.Equal(t, 1, f.sent(1, mall))
	require.NoError(t, f.Redis.IncrBy(t.Context(), "limit:code-client:192.0.2.1/32", 1998).Err())
	assert.Equal(t, 1, f.sent(2, mall), "the 2,000th code of the hour is the last")
}

// echo has each command run twice, as go-redis does when a reply is lost. It can also have the first one arrive late.
type echo struct{ first func() }

func (*echo) DialHook(next redis.DialHook) redis.DialHook { return next }

func (*echo) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		if err := next(ctx, cmds); err != nil {
			return err
		}
		return next(ctx, cmds)
	}
}

func (e *echo) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		if err := next(ctx, cmd); err != nil {
			return err
		}
		if e.first == nil && (cmd.Name() == "eval" || cmd.Name() == "evalsha") {
			e.first = func() { _ = next(context.WithoutCancel(ctx), cmd) }
		}
		return next(ctx, cmd)
	}
}

func echoingRedis(t *testing.T) (*cache.Redis, *echo) {
	r, err := cache.Open(t.Context(), NewStores(t).Config.Redis, slog.New(slog.DiscardHandler), prometheus.NewRegistry())
	require.NoError(t, err)
	t.Cleanup(func() { _ = r.Close() })
	e := &echo{}
	r.Client().AddHook(e)
	return r, e
}

func TestRateLimitScriptsThatAreSentTwiceCountOnce(t *testing.T) {
	r, echo := echoingRedis(t)
	ctx, limiter := t.Context(), ratelimit.NewLimiter(r)
	quota := ratelimit.Limit{Name: "test", Max: 3, Window: time.Hour, Refusal: model.ErrBusy}.For("2001:db8::/64")
	receipt, err := limiter.Reserve(ctx, quota)
	require.NoError(t, err)
	require.NoError(t, limiter.Use(ctx, quota))
	require.NoError(t, limiter.Use(ctx, quota))
	require.ErrorIs(t, limiter.Use(ctx, quota), model.ErrBusy)

	limiter.GiveBack(ctx, receipt)
	echo.first()

	assert.NoError(t, limiter.Use(ctx, quota))
	assert.ErrorIs(t, limiter.Use(ctx, quota), model.ErrBusy)
}

func TestLoginCodeScriptsThatAreSentTwiceCountOnce(t *testing.T) {
	r, echo := echoingRedis(t)
	codes := accountrepo.NewLoginCodes(r)
	const phone, code = "13800000001", "123456"
	try := func(guess string) bool {
		return takeStep(t, codes, accountrepo.UseCode, accountrepo.NewAttempt(phone, guess))
	}
	require.NoError(t, codes.Save(t.Context(), phone, code, 5, time.Minute))
	codes.Drop(t.Context(), phone, "an older code")
	for range 4 {
		require.False(t, try("000000"))
	}
	assert.True(t, try(code))

	echo.first()
	assert.False(t, try(code))
}

// takeStep reports whether the attempt's code was taken.
func takeStep(t *testing.T, codes *accountrepo.LoginCodes, step accountrepo.CodeStep, attempt accountrepo.Attempt) bool {
	results := make([]error, 1)
	codes.Run(t.Context(), step, []accountrepo.Attempt{attempt}, results)
	if results[0] != nil {
		require.ErrorIs(t, results[0], model.ErrInvalidCode)
	}
	return results[0] == nil
}

func TestRestoringACodeUndoesOnlyItsOwnUse(t *testing.T) {
	r, _ := echoingRedis(t)
	codes := accountrepo.NewLoginCodes(r)
	const phone, code = "13800000001", "123456"
	require.NoError(t, codes.Save(t.Context(), phone, code, 5, time.Minute))
	failed, late, winner := accountrepo.NewAttempt(phone, code), accountrepo.NewAttempt(phone, code), accountrepo.NewAttempt(phone, code)

	require.True(t, takeStep(t, codes, accountrepo.UseCode, failed))
	takeStep(t, codes, accountrepo.RestoreCode, failed)
	takeStep(t, codes, accountrepo.RestoreCode, late)
	assert.False(t, takeStep(t, codes, accountrepo.UseCode, late), "a use that arrives after its own restore")
	assert.True(t, takeStep(t, codes, accountrepo.UseCode, winner))

	takeStep(t, codes, accountrepo.RestoreCode, accountrepo.NewAttempt(phone, code))
	assert.False(t, takeStep(t, codes, accountrepo.CheckCode, accountrepo.NewAttempt(phone, code)))
}
