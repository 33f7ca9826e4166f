package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func editMe(c *Client, body M) *Reply { return c.Do(http.MethodPut, body, "/user/me") }

func changePhone(c *Client, phone, code string) *Reply {
	return c.Do(http.MethodPut, M{"phone": phone, "code": code}, "/user/phone")
}

// loginByCode needs withCodesInLog.
func loginByCode(t *testing.T, s *Server, phone string) *Client {
	t.Helper()
	user := s.WithToken(s.Anonymous().Post(M{"phone": phone, "code": codeFromLog(t, s, phone)}, "/user/login").OK().Text(""))
	user.Phone = phone
	return user
}

func TestANicknameIsOneVisibleLine(t *testing.T) {
	s := Start(t)
	user := s.User()
	longest := strings.Repeat("😋", 32)
	assert.Equal(t, longest, editMe(user, M{"nickName": longest}).OK().Text("nickName"))
	assert.Equal(t, "<b>小鱼'", editMe(user, M{"nickName": " <b>小鱼' "}).OK().Text("nickName"))

	for _, name := range []any{"", nil, "\u200b\u3164", "two\nlines", longest + "x", "已注销\u200b用户"} {
		editMe(user, M{"nickName": name}).Invalid("nickName")
	}
	editMe(user, M{}).OK()
	assert.Equal(t, "<b>小鱼'", s.User().Get("/user/%d", accountID(user)).OK().Text("nickName"))
}

func TestAnIconIsAnOwnUploadWhichThenCannotBeDeleted(t *testing.T) {
	s := Start(t)
	user := s.User()
	own, foreign := user.Upload(uploadPNG).OK().Text(""), s.User().Upload(uploadPNG).OK().Text("")
	for _, icon := range []string{foreign, "https://example.com/a.png", "/imgs/../voucherd.db"} {
		editMe(user, M{"icon": icon}).Invalid("icon")
	}
	for _, spelling := range []string{own, "/imgs" + own} {
		assert.Equal(t, "/imgs"+own, editMe(user, M{"icon": spelling}).OK().Text("icon"))
	}
	assert.Equal(t, "/imgs"+own, editMe(user, M{"nickName": "Ann"}).OK().Text("icon"))
	user.Get("/upload/blog/delete?name=%s", own).Refused("wrong_state")

	assert.Empty(t, editMe(user, M{"icon": ""}).OK().Text("icon"))
	user.Get("/upload/blog/delete?name=%s", own).OK()

	s.Exec(t, "UPDATE tb_user SET icon = '/imgs/icons/imported.jpg' WHERE phone = ?", user.Phone)
	editMe(user, M{"nickName": "Bo", "icon": "/imgs/icons/imported.jpg"}).OK()
}

func TestANewPhoneIsProvedAndEndsTheOtherLogins(t *testing.T) {
	s := startWithSMS(t)
	const fresh = "13700000001"
	user := userWithPassword(t, s.Server, "a long password")
	id, other := accountID(user), s.WithToken(passwordLogin(s.Server, user.Phone, "a long password").OK().Text(""))
	other.Get("/user/me").OK()
	s.askForCode(fresh).OK()
	changePhone(user, "12345", s.code(fresh)).Refused("invalid_phone")
	changePhone(user, fresh, "wrong").Refused("invalid_code")

	taps := Together(3, func(int) *Reply { return changePhone(user, "+86 137 0000 0001", s.code(fresh)) })
	for _, reply := range append(taps, changePhone(user, fresh, s.code(fresh))) {
		assert.Equal(t, fresh, reply.OK().Text("phone"))
	}

	other.Get("/user/me").Refused("unauthorized")
	s.tryCode(fresh, s.code(fresh)).Refused("invalid_code")
	passwordLogin(s.Server, user.Phone, "a long password").Refused("invalid_password")
	assert.Equal(t, id, accountID(s.WithToken(passwordLogin(s.Server, fresh, "a long password").OK().Text(""))))
	s.askForCode(user.Phone).OK()
	assert.NotEqual(t, id, accountID(s.WithToken(s.tryCode(user.Phone, s.code(user.Phone)).OK().Text(""))))
}

func TestThatAPhoneIsTakenIsToldOnlyToWhoProvesIt(t *testing.T) {
	s := startWithSMS(t)
	user, holder := s.User(), s.User()
	s.askForCode(holder.Phone).OK()

	changePhone(user, holder.Phone, "wrong").Refused("invalid_code")
	changePhone(user, holder.Phone, s.code(holder.Phone)).Invalid("phone")

	assert.Equal(t, user.Phone, user.Get("/user/me").OK().Text("phone"))
	s.tryCode(holder.Phone, s.code(holder.Phone)).OK()
}
