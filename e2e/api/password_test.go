package api_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/bcrypt"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

func withCodesInLog(cfg *config.Config) { cfg.SMS.LogCodes = true }

// codeFromLog asks for a login code, and reads it from the log. The phone may have had codes before.
func codeFromLog(t *testing.T, s *Server, phone string) string {
	s.Anonymous().Post(nil, "/user/code?phone="+phone).OK()
	codes := regexp.MustCompile(`phone=`+phone+` code=(\d{6})`).FindAllStringSubmatch(s.Log.String(), -1)
	require.NotEmpty(t, codes)
	return codes[len(codes)-1][1]
}

func passwordLogin(s *Server, phone, password string) *Reply {
	return s.Anonymous().Post(M{"phone": phone, "password": password}, "/user/login")
}

// userWithPassword stores a hash as an import would, at a cost that keeps tests quick.
func userWithPassword(t *testing.T, s *Server, password string) *Client {
	user := s.User()
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.MinCost)
	require.NoError(t, err)
	s.Exec(t, "UPDATE tb_user SET password = ? WHERE phone = ?", string(hash), user.Phone)
	return user
}

func TestPasswordThatWasSetLogsIn(t *testing.T) {
	s := Start(t)
	user := s.User()
	for _, bad := range []string{"", "七个字不够长的", strings.Repeat("密", 25)} {
		user.Do(http.MethodPut, M{"password": bad}, "/user/password").Invalid("password")
	}
	const password = " 芝麻 open 开门 "
	user.Do(http.MethodPut, M{"password": password}, "/user/password").OK()

	passwordLogin(s, user.Phone, strings.TrimSpace(password)).Refused("invalid_password")
	token := passwordLogin(s, "+86 "+user.Phone, password).OK().Text("")

	assert.Equal(t, accountID(user), accountID(s.WithToken(token)))
	cost, err := bcrypt.Cost([]byte(Column[string](t, s.SQL, "SELECT password FROM tb_user WHERE phone = ?", user.Phone)[0]))
	require.NoError(t, err)
	assert.Equal(t, bcrypt.DefaultCost, cost)
	assert.NotContains(t, s.Log.String(), "芝麻")
}

func TestReplacingAPasswordTakesTheOldOneOrACode(t *testing.T) {
	s := Start(t, withCodesInLog)
	user := userWithPassword(t, s, "first password")
	set := func(body M) *Reply { return user.Do(http.MethodPut, body, "/user/password") }

	set(M{"password": "second password"}).Invalid("oldPassword")
	set(M{"password": "second password", "oldPassword": "a guess"}).Refused("invalid_password")
	set(M{"password": "second password", "code": "123456"}).Refused("invalid_code")
	set(M{"password": "second password", "oldPassword": "first password"}).OK()
	passwordLogin(s, user.Phone, "first password").Refused("invalid_password")

	set(M{"password": "third password", "code": codeFromLog(t, s, user.Phone)}).OK()
	passwordLogin(s, user.Phone, "third password").OK()
}

func TestReplacingAPasswordEndsTheOtherLogins(t *testing.T) {
	s := Start(t)
	user, bystander := s.User(), s.User()
	login := func(password string) *Client {
		c := s.Anonymous().With("Authorization", passwordLogin(s, user.Phone, password).OK().Text(""))
		c.Get("/user/me").OK() // caches the token
		return c
	}
	user.Do(http.MethodPut, M{"password": "first password"}, "/user/password").OK()
	stolen := login("first password")

	user.Do(http.MethodPut, M{"password": "second password", "oldPassword": "a guess"}, "/user/password").Refused("invalid_password")
	stolen.Get("/user/me").OK()
	user.Do(http.MethodPut, M{"password": "second password", "oldPassword": "first password"}, "/user/password").OK()

	for range 2 {
		stolen.Get("/user/me").Refused("unauthorized")
		user.Get("/user/me").OK()
		bystander.Get("/user/me").OK()
		s.EmptyRedis(t)
	}
}

func TestPasswordLoginDoesNotRevealWhoHasAnAccount(t *testing.T) {
	s := Start(t)
	const nobody = "13700000000"
	wrong := passwordLogin(s, userWithPassword(t, s, "a password").Phone, "a guess").Refused("invalid_password")
	withNone, withCostly := s.User(), s.User()
	s.Exec(t, "UPDATE tb_user SET password = ? WHERE phone = ?", "$2a$31$"+strings.Repeat("a", 53), withCostly.Phone)

	for _, reply := range []*Reply{
		passwordLogin(s, nobody, "a guess"), passwordLogin(s, withNone.Phone, ""), passwordLogin(s, withCostly.Phone, "a guess"),
	} {
		assert.Equal(t, string(wrong.Body), string(reply.Body))
	}
	assert.Zero(t, s.Int(t, "SELECT COUNT(*) FROM tb_user WHERE phone = ?", nobody))
}

func TestWrongPasswordsAreLimitedByPhone(t *testing.T) {
	s := Start(t, withCodesInLog)
	user, other := userWithPassword(t, s, "a password"), userWithPassword(t, s, "a password")
	for range 6 { // right ones do not count
		passwordLogin(s, user.Phone, "a password").OK()
	}

	for _, phone := range []string{user.Phone, "13700000000"} {
		replies := Together(9, func(i int) *Reply { return passwordLogin(s, strings.Repeat(" ", i)+phone, "a guess") })
		assert.Equal(t, map[string]int{"invalid_password": 5, "rate_limited": 4}, Tally(replies))
	}

	passwordLogin(s, user.Phone, "a password").Refused("rate_limited")
	passwordLogin(s, other.Phone, "a password").OK()
	s.Anonymous().Post(M{"phone": user.Phone, "code": codeFromLog(t, s, user.Phone)}, "/user/login").OK()
}

func TestNoLoginWithTheOldPasswordOutlivesItsChange(t *testing.T) {
	s := Start(t, withCodesInLog)
	user := s.User()
	user.Do(http.MethodPut, M{"password": "first password"}, "/user/password").OK()
	change := M{"password": "second password", "code": codeFromLog(t, s, user.Phone)}

	// Logins follow each other without a pause, so some are being checked when the change commits.
	tokens := make(chan string)
	var logins sync.WaitGroup
	var changed atomic.Pointer[Reply]
	for range 3 {
		logins.Go(func() {
			for changed.Load() == nil {
				token, ok := passwordLogin(s, user.Phone, "first password").Data.(string)
				if !ok {
					return
				}
				s.WithToken(token).Get("/user/me") // caches it
				tokens <- token
			}
		})
	}
	logins.Go(func() { changed.Store(user.Do(http.MethodPut, change, "/user/password")) })
	go func() { logins.Wait(); close(tokens) }()
	var won []string
	for token := range tokens {
		won = append(won, token)
	}

	changed.Load().OK()
	for _, token := range won {
		s.WithToken(token).Get("/user/me").Refused("unauthorized")
	}
	assert.EqualValues(t, 1, s.Int(t, "SELECT COUNT(*) FROM tb_user_token"))
}

func TestOnlyOneOfRacingPasswordChangesHolds(t *testing.T) {
	s := Start(t)
	for name, user := range map[string]*Client{"replacing": userWithPassword(t, s, "old password"), "the first": s.User()} {
		password := func(i int) string { return strings.Repeat("new", 3+i) }
		replies := Together(3, func(i int) *Reply {
			return user.Do(http.MethodPut, M{"password": password(i), "oldPassword": "old password"}, "/user/password")
		})

		require.Equal(t, map[string]int{"ok": 1, "invalid_password": 2}, Tally(replies), name)
		passwordLogin(s, user.Phone, password(slices.IndexFunc(replies, func(r *Reply) bool { return r.Success }))).OK()
	}
}
