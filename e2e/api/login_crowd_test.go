package api_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// holdWriteOpen runs a write in a transaction that it leaves open, so that the rows stay locked.
func holdWriteOpen(t *testing.T, s *Server, write string, args ...any) *sql.Tx {
	tx, err := s.SQL.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = tx.ExecContext(t.Context(), write, args...)
	require.NoError(t, err)
	return tx
}

func TestEachLoginOfACrowdGetsItsOwnAnswer(t *testing.T) {
	s := startWithSMS(t)
	const people = 40
	phones := make([]string, people)
	for i := range phones {
		phones[i] = fmt.Sprintf("137%08d", people-i)
		if i%2 == 0 {
			phones[i] = s.User().Phone
		}
		s.askForCode(phones[i]).OK()
	}

	// Everyone sends a wrong code once, and the right one twice.
	replies := Together(3*people, func(i int) *Reply {
		phone := phones[i/3]
		return s.tryCode(phone, []string{"wrong", s.code(phone), s.code(phone)}[i%3])
	})

	for i, phone := range phones {
		replies[3*i].Refused("invalid_code")
		right := replies[3*i+1 : 3*i+3]
		require.Equal(t, map[string]int{"ok": 1, "invalid_code": 1}, Tally(right))
		for _, reply := range right {
			if reply.Success {
				assert.Equal(t, phone, s.WithToken(reply.Text("")).Get("/user/me").OK().Text("phone"))
			}
		}
	}
	assert.EqualValues(t, people, s.Int(t, "SELECT COUNT(*) FROM tb_user"))
	assert.EqualValues(t, people/2+people, s.Int(t, "SELECT COUNT(*) FROM tb_user_token"), "the losers leave no token")
	assert.Zero(t, s.Metric(`voucherd_batch_size_count{stage="token_sql"}`), "a new token is cached")
}

func TestLoginThatFailsInSQLLeavesItsCode(t *testing.T) {
	s := startWithSMS(t)
	const phone = "13700000001"
	s.askForCode(phone).OK()

	stalled := holdWriteOpen(t, s.Server, "INSERT INTO tb_user (phone, create_time, update_time) VALUES (?, '2026-01-01', '2026-01-01')", phone)
	s.tryCode(phone, s.code(phone)).Refused("busy")
	require.NoError(t, stalled.Rollback())

	s.tryCode(phone, s.code(phone)).OK()
	s.tryCode(phone, s.code(phone)).Refused("invalid_code")
}

func TestPasswordChangeThatFailsLeavesItsCode(t *testing.T) {
	s := startWithSMS(t)
	user := userWithPassword(t, s.Server, "first password")
	s.askForCode(user.Phone).OK()
	change := M{"password": "second password", "code": s.code(user.Phone)}

	// Another change commits after this one has used its code.
	other := holdWriteOpen(t, s.Server, "UPDATE tb_user SET password = 'another' WHERE phone = ?", user.Phone)
	reply := make(chan *Reply)
	go func() { reply <- user.Do(http.MethodPut, change, "/user/password") }()
	require.Eventually(t, func() bool { return s.Redis.HExists(t.Context(), "login:code:"+user.Phone, "used").Val() }, 20*time.Second, 5*time.Millisecond)
	require.NoError(t, other.Commit())
	(<-reply).Refused("invalid_password")

	user.Do(http.MethodPut, change, "/user/password").OK()
	user.Do(http.MethodPut, change, "/user/password").Refused("invalid_code")
	s.tryCode(user.Phone, s.code(user.Phone)).Refused("invalid_code")
}
