package api_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// tokensWithAFullLife counts those that expire in exactly seven days.
func tokensWithAFullLife(t *testing.T, s *Server) int64 {
	return s.Int(t, "SELECT COUNT(*) FROM tb_user_token WHERE expire_time = ?", s.Clock.Now().Add(7*24*time.Hour).UTC())
}

func dayLater(s *Server) { s.Clock.Set(time.Now().Add(24 * time.Hour).Truncate(time.Second)) }

func TestRequestDoesNotWaitForItsTokenToBeExtended(t *testing.T) {
	s := Start(t)
	user := s.User()
	dayLater(s)

	stalled := holdWriteOpen(t, s, "UPDATE tb_user_token SET user_id = user_id")
	user.Get("/user/me").OK()
	require.NoError(t, stalled.Rollback())

	require.Eventually(t, func() bool { return tokensWithAFullLife(t, s) == 1 }, 10*time.Second, 20*time.Millisecond)
}

func TestAStopExtendsTheTokensThatWereUsedAndRevivesNone(t *testing.T) {
	s := Start(t)
	users := s.Users(20)
	dayLater(s)
	for _, user := range users[1:] {
		user.Get("/user/me").OK()
	}
	users[1].Post(nil, "/user/logout").OK()

	s.Restart()

	assert.EqualValues(t, 18, tokensWithAFullLife(t, s))
	assert.EqualValues(t, 19, s.Int(t, "SELECT COUNT(*) FROM tb_user_token"))
}
