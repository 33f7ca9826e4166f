package api_test

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// smsInbox is an SMS webhook that keeps each phone's last code.
type smsInbox struct {
	*Server
	codes  sync.Map
	answer func(http.ResponseWriter, *http.Request)
	mu     sync.Mutex
}

func startWithSMS(t *testing.T, tweaks ...func(*config.Config)) *smsInbox {
	inbox := &smsInbox{}
	webhook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Phone, Code string }
		body, _ := io.ReadAll(r.Body)
		assert.NoError(t, json.Unmarshal(body, &message))
		inbox.codes.Store(message.Phone, message.Code)
		inbox.mu.Lock()
		answer := inbox.answer
		inbox.mu.Unlock()
		if answer != nil {
			answer(w, r)
		}
	}))
	t.Cleanup(webhook.Close)
	inbox.Server = Start(t, append(tweaks, func(c *config.Config) { c.SMS.WebhookURL = webhook.URL + "/send?key=webhook-secret" })...)
	return inbox
}

func (s *smsInbox) answerWith(answer func(http.ResponseWriter, *http.Request)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

func (s *smsInbox) askForCode(phone string) *Reply {
	return s.Anonymous().Post(nil, "/user/code?phone=%s", url.QueryEscape(phone))
}

func (s *smsInbox) code(phone string) string {
	code, _ := s.codes.Load(phone)
	return code.(string)
}

func (s *smsInbox) tryCode(phone, code string) *Reply {
	return s.Anonymous().Post(M{"phone": phone, "code": code}, "/user/login")
}

func TestEverySpellingOfAPhoneIsOneAccount(t *testing.T) {
	s := startWithSMS(t)
	ids := map[int64]bool{}
	for _, typed := range []string{"13800000001", "+86 138 0000 0001", "138-0000-0001", "１３８００００００01", " 0086 13800000001 ", "138\ufe0d-0000-0001"} {
		s.DeleteKeys(t, "limit:code-minute:*")
		sent := s.askForCode(typed).OK()
		assert.JSONEq(t, `{"success":true}`, string(sent.Body))
		me := s.WithToken(s.tryCode(typed, s.code("13800000001")).OK().Text("")).Get("/user/me").OK()
		assert.Equal(t, "13800000001", me.Text("phone"))
		ids[me.Int("id")] = true
	}
	assert.Len(t, ids, 1)

	for _, phone := range []string{"19200000001", "16700000001"} {
		s.askForCode(phone).OK()
		s.tryCode(phone, s.code(phone)).OK()
	}
	for _, phone := range []string{"", "1380000000", "138000000012", "12800000001", "10000000001", "+1 380 000 0001x"} {
		assert.Equal(t, "手机号格式错误", s.askForCode(phone).Refused("invalid_phone").ErrorMsg, phone)
		s.tryCode(phone, "123456").Refused("invalid_phone")
	}
}

func TestCodeAllowsOneUseAndFiveGuesses(t *testing.T) {
	s := startWithSMS(t)
	const phone, other = "13800000001", "13800000002"
	s.askForCode(phone).OK()
	require.Regexp(t, `^\d{6}$`, s.code(phone))
	assert.InDelta(t, 120, s.Redis.TTL(t.Context(), "login:code:"+phone).Val().Seconds(), 20)
	s.tryCode(other, s.code(phone)).Refused("invalid_code")
	for range 4 {
		assert.Equal(t, "验证码错误", s.tryCode(phone, "wrong").Refused("invalid_code").ErrorMsg)
	}
	replies := Together(10, func(int) *Reply { return s.tryCode(phone, s.code(phone)) })
	assert.Equal(t, map[string]int{"ok": 1, "invalid_code": 9}, Tally(replies))

	s.askForCode(other).OK()
	for range 5 {
		s.tryCode(other, "wrong").Refused("invalid_code")
	}
	s.tryCode(other, s.code(other)).Refused("invalid_code")
	assert.EqualValues(t, 1, s.Int(t, "SELECT COUNT(*) FROM tb_user"))
}

func TestCodesAreLimitedByPhoneAndForTheSite(t *testing.T) {
	s := startWithSMS(t, func(c *config.Config) { c.SMS.HourlyCap = 12 })
	require.NoError(t, app.PrintTokens(t.Context(), s.Config, io.Discard, "13800000001", 4, false)) // accounts may use the whole cap
	for range 10 {
		s.DeleteKeys(t, "limit:code-minute:*")
		s.askForCode("13800000001").OK()
		s.askForCode("+86 13800000001").Refused("rate_limited")
	}
	s.DeleteKeys(t, "limit:code-minute:*")
	assert.Contains(t, s.askForCode("13800000001").Refused("rate_limited").ErrorMsg, "今天")
	s.askForCode("13800000002").OK()
	s.askForCode("13800000003").OK()
	s.askForCode("13800000004").Refused("rate_limited")

	s.DeleteKeys(t, "limit:code-minute:*")
	s.askForCode("13800000003").Refused("rate_limited")
	s.tryCode("13800000003", s.code("13800000003")).OK() // the refusal left the code that was sent
}

func TestFailedSMSIsExplainedAndCanBeAskedForAgain(t *testing.T) {
	s := startWithSMS(t, func(c *config.Config) { c.SMS.HourlyCap = 2 }) // an SMS that surely failed does not count
	const phone = "13800000001"
	s.answerWith(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	assert.Contains(t, s.askForCode(phone).Refused("sms_unavailable").ErrorMsg, "发送失败")
	s.tryCode(phone, s.code(phone)).Refused("invalid_code")

	s.answerWith(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	assert.Contains(t, s.askForCode(phone).Refused("sms_unavailable").ErrorMsg, "超时")
	s.tryCode(phone, s.code(phone)).OK() // it arrived after all

	s.answerWith(nil)
	s.askForCode(phone).Refused("rate_limited")
	s.DeleteKeys(t, "limit:code-minute:*")
	s.askForCode(phone).OK()
	assert.Contains(t, s.Log.String(), "502")
	assert.NotContains(t, s.Log.String(), "webhook-secret")
}

func TestCodeNeedsSomeWayToBeSent(t *testing.T) {
	t.Run("none", func(t *testing.T) {
		reply := Start(t).Anonymous().With("Accept-Language", "en").Post(nil, "/user/code?phone=13800000001")
		assert.Contains(t, reply.Refused("sms_unavailable").ErrorMsg, "SMS is not set up")
	})
	t.Run("the log", func(t *testing.T) {
		s := Start(t, func(c *config.Config) { c.SMS.LogCodes = true })
		s.Anonymous().Post(nil, "/user/code?phone=13800000001").OK()
		_, code, _ := strings.Cut(s.Log.String(), "code=")
		s.Anonymous().Post(M{"phone": 13800000001, "code": code[:6]}, "/user/login").OK()
	})
}

func TestNoTokenOrCodeIsStoredOrLogged(t *testing.T) {
	s := startWithSMS(t, func(c *config.Config) { c.Log.Level = slog.LevelDebug })
	s.askForCode("13800000001").OK()
	token := s.tryCode("13800000001", s.code("13800000001")).OK().Text("")
	s.WithToken("Bearer " + token).Get("/user/me").OK()

	assert.Contains(t, s.Log.String(), `route="GET /user/me"`)
	kept := s.Log.String() + strings.Join(append(s.RedisKeys(t, "*"), Column[string](t, s.SQL, "SELECT hash FROM tb_user_token")...), " ")
	assert.NotContains(t, kept, token)
	assert.NotContains(t, s.Log.String(), "="+s.code("13800000001")+" ")
	assert.NotContains(t, s.Log.String(), "13800000001")
}

func TestLoginOutlivesRedisButNotLogout(t *testing.T) {
	s := Start(t)
	user := s.User()
	user.Get("/user/me").OK()
	key := s.RedisKeys(t, "login:token:*")[0]
	assert.LessOrEqual(t, s.Redis.TTL(t.Context(), key).Val(), 30*time.Second)
	s.EmptyRedis(t)
	user.Get("/user/me").OK()

	// A refill that read SQL just before the logout finds this row, and must lose to the tombstone.
	hash, userID := strings.TrimPrefix(key, "login:token:"), user.Get("/user/me").Int("id")
	user.Post(nil, "/user/logout").OK()
	s.Exec(t, "INSERT INTO tb_user_token (hash, user_id, expire_time) VALUES (?, ?, ?)", hash, userID, time.Now().Add(time.Hour))
	assert.Equal(t, http.StatusUnauthorized, user.Get("/user/me").Status)

	other := s.User()
	other.Post(nil, "/user/logout").OK()
	s.EmptyRedis(t)
	other.Get("/user/me").Refused("unauthorized")
	other.Get("/shop-type/list").OK()
}

func TestTokenExpiresAfterSevenIdleDays(t *testing.T) {
	s := Start(t)
	active, idle := s.User(), s.User()
	later := func(d time.Duration) {
		s.Clock.Advance(d)
		s.EmptyRedis(t)
	}
	later(6 * 24 * time.Hour)
	active.Get("/user/me").OK()
	later(25 * time.Hour)
	idle.Get("/user/me").Refused("unauthorized")
	active.Get("/user/me").OK()
	later(7 * 24 * time.Hour)
	active.Get("/user/me").Refused("unauthorized")
}
