//go:build linux

package faults_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/e2e/harness"
)

const (
	population = 3000
	firstPhone = 13900000001
	// shopIDPrefix, with four more digits, makes a shop's ID unlike any other number in a statement.
	shopIDPrefix = "7654"
)

// stacks are started by the first test that needs one, and reused. Tests of one stack do not run in parallel.
var stacks = map[string]*stack{"mysql": {}, "sentinel": {}, "cluster": {}}

// stack is a set of servers from .ci/stack, with buyers who are logged in.
type stack struct {
	harness.OwnStack
	once   sync.Once
	config config.Config
	admin  string // a token
	buyers []buyer
}

type buyer struct {
	id           int64
	token, phone string
}

func useStack(t *testing.T, kind string) *stack {
	t.Helper()
	harness.NeedStack(t)
	s := stacks[kind]
	s.once.Do(func() { s.setUp(t, kind) })
	require.NotEmpty(t, s.buyers, "the %s stack did not start", kind)
	return s
}

// newStack is for a test that leaves its servers unfit for another.
func newStack(t *testing.T, kind string) *stack {
	s := &stack{}
	t.Cleanup(s.Stop)
	s.setUp(t, kind)
	return s
}

func (s *stack) setUp(t *testing.T, kind string) {
	s.Launch(t, kind, "VOUCHERD_TEST_FAILOVER_MS=1000")
	s.config = config.Default()
	s.config.Database.DSN = s.Setting("DATABASE_DSN")
	s.logIn(t)
	_, err := harness.OpenSQL(t, s.config).Exec("ALTER TABLE tb_shop AUTO_INCREMENT = " + shopIDPrefix + "0000")
	require.NoError(t, err)
}

func (s *stack) logIn(t *testing.T) {
	tokens := func(args ...string) []string {
		result := harness.Run(t, s.Settings, append([]string{"token"}, args...)...)
		require.Zero(t, result.Exit, result.Stderr)
		return strings.Fields(result.Stdout)
	}
	s.admin = tokens("13800000001", "--admin")[0]
	issued := tokens(strconv.Itoa(firstPhone), "--count", strconv.Itoa(population))
	ids := harness.Column[int64](t, harness.OpenSQL(t, s.config), "SELECT id FROM tb_user WHERE phone LIKE '139%' ORDER BY phone")
	require.Len(t, ids, population)
	for i, id := range ids {
		s.buyers = append(s.buyers, buyer{id, issued[i], strconv.Itoa(firstPhone + i)})
	}
}

// kill ends a server with SIGKILL. It is back when revive returns, or else when the test ends.
func (s *stack) kill(t *testing.T, server string) (revive func()) {
	require.NoError(t, syscall.Kill(s.Number(t, server, "pid"), syscall.SIGKILL))
	return undo(t, func() {
		// Until the dead process is reaped, MySQL takes the number in this file for a running server's.
		require.NoError(t, os.RemoveAll(filepath.Join(s.Dir, server, "data", "mysql.sock.lock")))
		s.Run(t, "start", server)
	})
}

// freeze stops a server with SIGSTOP, so that its connections stay open and silent.
func (s *stack) freeze(t *testing.T, server string) (thaw func()) {
	pid := s.Number(t, server, "pid")
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	return undo(t, func() { require.NoError(t, syscall.Kill(pid, syscall.SIGCONT)) })
}

// undo has f run once, at the test's end if not before.
func undo(t *testing.T, f func()) func() {
	f = sync.OnceFunc(f)
	t.Cleanup(f)
	return f
}

// node is a client of one Redis server.
func (s *stack) node(t *testing.T, server string) *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: s.Addr(t, server), Protocol: 2, DisableIdentity: true})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// info reads one field of a Redis server's INFO, or "".
func info(node *redis.Client, field string) string {
	for line := range strings.Lines(node.Info(context.Background()).Val()) {
		if value, ok := strings.CutPrefix(line, field+":"); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}
