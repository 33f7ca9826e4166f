// Package commands_test runs the real binary as its users do.
package commands_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestMain(m *testing.M) { Main(m) }

func call(t *testing.T, method, url, token string) (reply Envelope) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", token)
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	require.NoError(t, json.NewDecoder(response.Body).Decode(&reply))
	return reply
}

// buyAsPrinted runs the command in the start-up message.
func buyAsPrinted(t *testing.T, p *Process) Envelope {
	t.Helper()
	command := regexp.MustCompile(`curl -X POST -H "Authorization: (\S+)" (\S+)`).FindStringSubmatch(p.Stdout.String())
	require.NotNil(t, command, p.Stdout.String())
	return call(t, http.MethodPost, command[2], command[1])
}

func TestDemoSellsAndKeepsItsDataAcrossRestarts(t *testing.T) {
	env := []string{"VOUCHERD_DATA_DIR=" + filepath.Join(t.TempDir(), "数据 #1 100%"), "TZ=America/New_York"}
	first := Spawn(t, env...)
	bought := buyAsPrinted(t, first)
	require.True(t, bought.Success, bought)

	var logins []string
	for _, link := range regexp.MustCompile(`/(\w+)/#token=(\S+)`).FindAllStringSubmatch(first.Stdout.String(), -1) {
		me := call(t, http.MethodGet, first.URL+"/user/me", link[2]).Data.(M)
		logins = append(logins, fmt.Sprintf("%s staff=%t admin=%t", link[1], len(me["roles"].([]any)) > 0, me["admin"] == true))
	}
	assert.Equal(t, []string{"app staff=false admin=false", "admin staff=true admin=false", "admin staff=false admin=true"}, logins)

	second := Run(t, append(env, "VOUCHERD_HTTP_ADDR=127.0.0.1:0"))
	assert.Equal(t, 1, second.Exit)
	assert.Contains(t, second.Stderr, "another voucherd is using it")

	tokens := strings.Fields(Run(t, env, "token", "+86 138 0000 0009", "--count", "3", "--admin").Stdout)
	require.Len(t, tokens, 3)
	me := call(t, http.MethodGet, first.URL+"/user/me", tokens[2]).Data.(M)
	assert.Equal(t, []any{"13800000011", true}, []any{me["phone"], me["admin"]})
	assert.Equal(t, Result{Stdout: "Stock, orders and money add up.\n"}, Run(t, env, "audit"))
	first.Stop(t)

	again := buyAsPrinted(t, Spawn(t, env...))
	assert.Equal(t, []any{"already_ordered", bought.Data}, []any{again.Code, again.Data})

	printed := strings.TrimSpace(Run(t, env, "id", `"`+bought.Data.(string)+`"`).Stdout)
	issued, err := time.Parse(time.RFC3339, printed)
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), issued, 5*time.Minute)
	assert.True(t, strings.HasSuffix(printed, "+08:00"), printed)
}

func TestTokenChangesTheAdminRoleOnlyWhenToldTo(t *testing.T) {
	env, db := emptySQLite(t)
	adminsAfter := func(args ...string) []string {
		result := Run(t, env, append([]string{"token"}, args...)...)
		require.Zero(t, result.Exit, result.Stderr)
		return Column[string](t, db, "SELECT phone FROM tb_user WHERE is_admin = 1 ORDER BY phone")
	}
	both := []string{"13800000001", "13800000002"}
	assert.Equal(t, both, adminsAfter("13800000001", "--count=2", "--admin"))
	assert.Equal(t, both, adminsAfter("13800000001"))
	assert.Equal(t, both[1:], adminsAfter("13800000001", "--admin=false"))
}

func TestTokensForARangeWarnOfTheAccountsInIt(t *testing.T) {
	env, _ := emptySQLite(t)
	assert.Empty(t, Run(t, env, "token", "13800000499", "--count=3").Stderr)
	assert.Empty(t, Run(t, env, "token", "13800000499").Stderr)

	result := Run(t, env, "token", "13800000001", "--count=600")

	assert.Equal(t, "voucherd: warning: 3 of the 600 phones already have accounts; the tokens log in as those users\n", result.Stderr)
	assert.Len(t, strings.Fields(result.Stdout), 600)
	assert.Zero(t, result.Exit)
}

func TestDemoLeavesARealDatabaseAlone(t *testing.T) {
	t.Setenv("VOUCHERD_TEST_STACK", "") // the demo is on by default only with the embedded database
	s := Start(t)
	s.NewShop()
	require.NoError(t, s.App.Stop())

	p := Spawn(t, "VOUCHERD_DATA_DIR="+s.Config.DataDir)

	assert.NotContains(t, p.Stdout.String(), "token")
	assert.Equal(t, []int64{1, 3}, []int64{s.Int(t, "SELECT COUNT(*) FROM tb_shop"), s.Int(t, "SELECT COUNT(*) FROM tb_user")})
}

func TestAnInstanceStartsWithoutRedisAndTakesItUpLater(t *testing.T) {
	redis := miniredis.RunT(t)
	addr := redis.Addr()
	redis.Close()
	p := Spawn(t, "VOUCHERD_DEMO=false", "VOUCHERD_REDIS_ADDRS="+addr, "VOUCHERD_LOG_FORMAT=json")
	assert.True(t, call(t, http.MethodGet, p.URL+"/readyz", "").Success)
	assert.True(t, call(t, http.MethodGet, p.URL+"/healthz", "").Success)
	assert.Zero(t, ReadMetric(t, p.MetricsURL, RedisUp))

	require.NoError(t, redis.Restart())

	require.Eventually(t, func() bool { return strings.Contains(p.Stderr.String(), "Redis is back") }, 10*time.Second, 20*time.Millisecond)
	assert.EqualValues(t, 1, ReadMetric(t, p.MetricsURL, RedisUp))
	p.Stop(t)
	assert.Regexp(t, "degraded: .*redis.addrs: cannot use Redis at "+addr, p.Stderr.String())
	for line := range strings.Lines(p.Stderr.String()) {
		assert.True(t, json.Valid([]byte(line)), line)
	}
}

func TestWhatStopsACommandIsNamedInOneLine(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	closed, locked := ClosedAddr(t), miniredis.RunT(t)
	locked.RequireAuth("another password")
	file := filepath.Join(t.TempDir(), "settings.yaml")
	require.NoError(t, os.WriteFile(file, []byte("\uFEFFhttp:\r\n  adr: 127.0.0.1:0\r\n"), 0o600))
	dsn := fmt.Sprintf("VOUCHERD_DATABASE_DSN=app:hunter2@tcp(%s)/voucherd", closed)
	noRedis := "VOUCHERD_REDIS_ADDRS=" + closed

	for _, c := range []struct {
		env, args []string
		names     string
	}{
		{[]string{"VOUCHERD_HTTP_ADDR=" + busy.Addr().String()}, nil, "http.addr"},
		{[]string{"VOUCHERD_METRICS_ADDR=" + busy.Addr().String()}, nil, "metrics.addr"},
		{[]string{"VOUCHERD_TIMEZOEN=UTC"}, nil, "VOUCHERD_TIMEZOEN"},
		{[]string{"VOUCHERD_TIMEZONE=Mars/Base"}, nil, "Mars/Base"},
		{[]string{"VOUCHERD_DATA_DIR=" + file}, nil, "data_dir"},
		{[]string{"VOUCHERD_REDIS_ADDRS=" + locked.Addr()}, nil, "redis.addrs: cannot use Redis at " + locked.Addr()},
		{[]string{"VOUCHERD_REDIS_ADDRS=" + locked.Addr(), "VOUCHERD_REDIS_PASSWORD=hunter2"}, nil, "WRONGPASS"},
		{[]string{dsn, noRedis}, nil, "database.dsn: cannot use MySQL at " + closed},
		{[]string{dsn}, []string{"serve"}, "redis.addrs"},
		{nil, []string{"--config", file}, "http.adr"},
		{nil, []string{"audit"}, "holds no database"},
		{nil, []string{"adit"}, "audit"},
		{nil, []string{"token"}, "PHONE"},
		{nil, []string{"token", "12345"}, `"12345"`},
		{nil, []string{"token", "19999999999", "--count", "2"}, "--count"},
		{nil, []string{"id", "abc"}, `"abc" is not an order ID`},
	} {
		result := Run(t, append([]string{"VOUCHERD_HTTP_ADDR=127.0.0.1:0"}, c.env...), c.args...)
		assert.Equal(t, 1, result.Exit, c)
		assert.Contains(t, result.Stderr, c.names)
		assert.Equal(t, 1, strings.Count(result.Stderr, "\n"), result.Stderr)
		assert.NotContains(t, result.Stderr, "hunter2")
	}
}

func TestSmallCommandsPrintTheirAnswer(t *testing.T) {
	assert.Regexp(t, `^voucherd \S+\n$`, Run(t, nil, "version").Stdout)
	assert.Regexp(t, `^The schema is at version \d+\n$`, Run(t, nil, "migrate").Stdout)
	assert.Equal(t, "2022-01-01T00:00:01Z\n", Run(t, []string{"VOUCHERD_TIMEZONE=UTC"}, "id", "4294967297").Stdout)
}
