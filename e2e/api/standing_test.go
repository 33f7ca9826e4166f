package api_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/app"
	. "github.com/voucherd/voucherd/e2e/harness"
	"github.com/voucherd/voucherd/model"
)

func newAdminID(s *Server, user *Client) int64 {
	id := accountID(user)
	s.Admin().Do(http.MethodPut, nil, "/site/admins/%d", id).OK()
	return id
}

func ban(s *Server, userID int64, body any) *Reply {
	return s.Admin().Do(http.MethodPut, body, "/site/bans/%d", userID)
}

// loggedChanges lists a subject's changes, newest first, as "action subjectId by actorId fields".
func loggedChanges(reader *Client, subject string) (lines []string) {
	for _, entry := range reader.Get("/site/changes?subject=%s", subject).OK().Data.([]any) {
		c := entry.(map[string]any)
		lines = append(lines, fmt.Sprint(c["action"], " ", c["subjectId"], " by ", c["actorId"], " ", c["fields"]))
	}
	return lines
}

func TestAdminsComeAndGoButTheLastStays(t *testing.T) {
	s := Start(t)
	first, second := s.Admin(), s.User()
	firstID, secondID := accountID(first), newAdminID(s, second)
	newAdminID(s, second)
	assert.Equal(t, []any{first.Phone, second.Phone}, second.Get("/site/admins").OK().Each("", "phone"))

	for range 2 {
		second.Do(http.MethodDelete, nil, "/site/admins/%d", firstID).OK()
	}
	first.Get("/site/admins").Refused("forbidden")
	second.Do(http.MethodDelete, nil, "/site/admins/%d", secondID).Invalid("userId")
	second.Do(http.MethodPut, nil, "/site/admins/999999").Refused("not_found")
	require.NoError(t, app.DemoteAdmins(t.Context(), s.Config, first.Phone, 1))

	assert.Equal(t, []string{
		fmt.Sprintf("remove %d by %d []", firstID, secondID),
		fmt.Sprintf("add %d by %d []", secondID, firstID),
		fmt.Sprintf("add %d by <nil> []", firstID),
	}, loggedChanges(second, "admin"), "a repeat is not logged, and a command is")
}

func TestTwoAdminsWhoRemoveEachOtherLeaveOne(t *testing.T) {
	s := Start(t)
	admins := []*Client{s.Admin(), s.User()}
	ids := []int64{accountID(admins[0]), accountID(admins[1])}
	for range 10 {
		s.Exec(t, "UPDATE tb_user SET is_admin = 1")
		replies := Together(2, func(i int) *Reply { return admins[i].Do(http.MethodDelete, nil, "/site/admins/%d", ids[1-i]) })
		require.NotEqual(t, replies[0].Success, replies[1].Success, "%v", replies)
		require.EqualValues(t, 1, s.Int(t, "SELECT COUNT(*) FROM tb_user WHERE is_admin = 1"))
	}
}

func TestABanEndsLoginsAndRefusesNewOnesUntilItIsLifted(t *testing.T) {
	s := startWithSMS(t)
	cheat := userWithPassword(t, s.Server, "a long password")
	id, adminID := accountID(cheat), accountID(s.Admin())
	s.askForCode(cheat.Phone).OK()

	ban(s.Server, id, M{"reason": strings.Repeat("刷", 201)}).Invalid("reason")
	ban(s.Server, adminID, nil).Invalid("userId")
	ban(s.Server, 999999, nil).Refused("not_found")
	ban(s.Server, id, M{"reason": "bots"}).OK()
	ban(s.Server, id, nil).OK()

	cheat.Get("/user/me").Refused("unauthorized")
	s.tryCode(cheat.Phone, s.code(cheat.Phone)).Refused("banned")
	passwordLogin(s.Server, cheat.Phone, "a long password").Refused("banned")
	passwordLogin(s.Server, cheat.Phone, "a stranger's guess").Refused("invalid_password")
	require.ErrorIs(t, app.PrintTokens(t.Context(), s.Config, io.Discard, cheat.Phone, 1, true), model.ErrBanned)
	s.Admin().Do(http.MethodPut, nil, "/site/admins/%d", id).Invalid("userId")
	listed := s.Admin().Get("/site/bans").OK()
	assert.Equal(t, []any{cheat.Phone}, listed.Each("", "phone"))
	assert.Equal(t, "bots", listed.Text("0.ban.reason"))

	ban(s.Server, id, M{"reason": "scalping"}).OK()
	assert.Equal(t, listed.Time("0.ban.time"), s.Admin().Get("/site/bans").Time("0.ban.time"))
	for range 2 {
		s.Admin().Do(http.MethodDelete, nil, "/site/bans/%d", id).OK()
	}
	assert.Zero(t, s.Admin().Get("/site/bans").OK().Len(""))
	cheat.Get("/user/me").Refused("unauthorized")
	assert.Equal(t, id, accountID(s.WithToken(s.tryCode(cheat.Phone, s.code(cheat.Phone)).OK().Text(""))))
	by := fmt.Sprintf(" %d by %d ", id, adminID)
	assert.Equal(t, []string{
		"remove" + by + "[map[field:reason from:scalping]]",
		"edit" + by + "[map[field:reason from:bots to:scalping]]",
		"add" + by + "[map[field:reason to:bots]]",
	}, loggedChanges(s.Admin(), "ban"))
}

func TestABanThatRedisMissesHoldsWhenRedisIsBack(t *testing.T) {
	s := Start(t)
	cheat := s.User()
	id := accountID(cheat)
	s.Admin()

	mend := s.LoseRedis()
	ban(s, id, nil).OK()
	cheat.Get("/user/me").Refused("unauthorized")
	mend()

	cheat.Get("/user/me").Refused("unauthorized")
}

func TestNoLoginThatRacesABanSurvivesIt(t *testing.T) {
	s := startWithSMS(t)
	const cheats = 12
	users, ids := s.Users(cheats), make([]int64, cheats)
	for i, user := range users {
		ids[i] = accountID(user)
		s.askForCode(user.Phone).OK()
	}
	s.Admin()

	replies := Together(2*cheats, func(i int) *Reply {
		if phone := users[i/2].Phone; i%2 == 0 {
			return s.tryCode(phone, s.code(phone))
		}
		return ban(s.Server, ids[i/2], nil)
	})

	for i := range cheats {
		replies[2*i+1].OK()
		if login := replies[2*i]; login.Success {
			s.WithToken(login.Text("")).Get("/user/me").Refused("unauthorized")
		} else {
			login.Refused("banned")
		}
	}
}

func TestALoginWaitsForABanThatIsAboutToCommit(t *testing.T) {
	s := startWithSMS(t)
	cheat := s.User()
	s.askForCode(cheat.Phone).OK()

	banning := holdWriteOpen(t, s.Server, "UPDATE tb_user SET ban_time = create_time WHERE id = ?", accountID(cheat))
	s.tryCode(cheat.Phone, s.code(cheat.Phone)).Refused("busy")
	require.NoError(t, banning.Rollback())

	s.tryCode(cheat.Phone, s.code(cheat.Phone)).OK()
}

func TestALoginOfAKnownUserTakesTwoRoundTrips(t *testing.T) {
	NeedStack(t)
	var tape Tape
	s := startWithSMS(t, tape.Attach)
	user := s.User()
	s.askForCode(user.Phone).OK()
	tape.Take()

	s.tryCode(user.Phone, s.code(user.Phone)).OK()

	var sent []string
	for _, query := range tape.Take() {
		if strings.Contains(query, user.Phone) || strings.Contains(query, "INTO tb_user") {
			sent = append(sent, query)
		}
	}
	require.Len(t, sent, 2)
	assert.True(t, strings.HasSuffix(sent[1], ";COMMIT"), sent[1])
}

func TestABanTakesPlacesInLinesAndLeavesOrdersAndMoney(t *testing.T) {
	l := startLife(t)
	id, honest := accountID(l.buyer), l.User()
	order := l.pay(l.order(l.shop.Ordinary()))
	l.shop.TopUp(l.buyer, 500)
	line, draw := l.lineUp(nil, l.buyer, honest), l.shop.Draw(1)
	l.buyer.Join(draw).OK()

	ban(l.Server, id, nil).OK()

	assert.Equal(t, []string{"1"}, stands(line, honest))
	assert.Zero(t, l.Anonymous().Get("/voucher/%d/draw", draw).OK().Int("entries"))
	assert.Equal(t, isPaid, l.status(order))
	assert.EqualValues(t, 500, l.Int(t, "SELECT amount FROM tb_balance WHERE user_id = ?", id))
}

func TestABanThatWasLiftedTakesNoLaterPlace(t *testing.T) {
	l := startLife(t, withCodesInLog)
	id, line := accountID(l.buyer), l.lineUp(nil)
	ban(l.Server, id, nil).OK()
	l.Admin().Do(http.MethodDelete, nil, "/site/bans/%d", id).OK()
	back := loginByCode(t, l.Server, l.buyer.Phone)
	back.Join(line).OK()

	l.Clock.Advance(time.Minute)
	l.AwaitOutbox()

	assert.Equal(t, []string{"1"}, stands(line, back))
	assert.Zero(t, l.rows("tb_outbox"))
}

func TestTheAuditFindsABanOrADeletionThatDidNotHold(t *testing.T) {
	l := startLife(t)
	l.SkipAudit = true
	users := l.Users(3)
	banned, named, blogger := accountID(users[0]), accountID(users[1]), accountID(users[2])
	deleteAccount(users[1]).OK()
	deleteAccount(users[2]).OK()
	blog := publishBlog(l.buyer, l.shop)

	l.Exec(t, "UPDATE tb_user SET ban_time = create_time WHERE id = ?", banned)
	l.Exec(t, "UPDATE tb_user SET nick_name = 'Ann' WHERE id = ?", named)
	l.Exec(t, "UPDATE tb_user SET delete_time = '2020-01-01 00:00:00' WHERE id = ?", blogger)
	l.Exec(t, "UPDATE tb_blog SET user_id = ? WHERE id = ?", blogger, blog)

	findings, err := app.Audit(t.Context(), l.Config)
	require.NoError(t, err)
	require.Len(t, findings, 3)
	assert.Contains(t, findings[0], fmt.Sprintf("user %d is banned or deleted, and is logged in", banned))
	assert.Contains(t, findings[1], fmt.Sprintf("user %d is deleted, and still has", named))
	assert.Contains(t, findings[2], fmt.Sprintf("user %d was deleted over an hour ago", blogger))
}
