//go:build linux

package faults_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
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
)

// stacks are started by the first test that needs one, and reused. Tests of one stack do not run in parallel.
var stacks = map[string]*stack{"mysql": {}, "sentinel": {}, "cluster": {}}

// stack is a set of servers from .ci/stack, with buyers who are logged in.
type stack struct {
	once     sync.Once
	dir      string
	settings []string
	config   config.Config
	admin    string // a token
	buyers   []buyer
	stopper  *guard
}

type buyer struct {
	id           int64
	token, phone string
}

func useStack(t *testing.T, kind string) *stack {
	t.Helper()
	harness.NeedStack(t)
	s := stacks[kind]
	s.once.Do(func() {
		s.launch(t, kind)
		s.logIn(t)
	})
	require.NotEmpty(t, s.buyers, "the %s stack did not start", kind)
	return s
}

func (s *stack) launch(t *testing.T, kind string) {
	var err error
	s.dir, err = os.MkdirTemp("", "voucherd-faults-"+kind)
	require.NoError(t, err)
	s.stopper = newGuard(t, s.command("stop")...)
	s.settings, s.config = strings.Fields(s.run(t, kind)), config.Default()
	s.config.Database.DSN = s.setting("DATABASE_DSN")
}

func (s *stack) logIn(t *testing.T) {
	tokens := func(args ...string) []string {
		result := harness.Run(t, s.settings, append([]string{"token"}, args...)...)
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

func (s *stack) stop() {
	if s.stopper != nil {
		s.stopper.fire()
	}
}

func (s *stack) setting(name string) string {
	for _, line := range s.settings {
		if value, ok := strings.CutPrefix(line, "VOUCHERD_"+name+"="); ok {
			return value
		}
	}
	return ""
}

func (s *stack) command(args ...string) []string {
	return append([]string{"env", "VOUCHERD_TEST_STACK_DIR=" + s.dir, "VOUCHERD_TEST_FAILOVER_MS=1000",
		filepath.Join(harness.Root(), ".ci", "stack")}, args...)
}

func (s *stack) run(t *testing.T, args ...string) string {
	t.Helper()
	command := s.command(args...)
	cmd := exec.Command(command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return string(out)
}

func (s *stack) number(t *testing.T, server, file string) int {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(s.dir, server, file))
	require.NoError(t, err)
	n, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(t, err)
	return n
}

func (s *stack) addr(t *testing.T, server string) string {
	return fmt.Sprintf("127.0.0.1:%d", s.number(t, server, "port"))
}

// kill ends a server with SIGKILL. It is back when revive returns, or else when the test ends.
func (s *stack) kill(t *testing.T, server string) (revive func()) {
	require.NoError(t, syscall.Kill(s.number(t, server, "pid"), syscall.SIGKILL))
	return undo(t, func() { s.run(t, "start", server) })
}

// freeze stops a server with SIGSTOP, so that its connections stay open and silent.
func (s *stack) freeze(t *testing.T, server string) (thaw func()) {
	pid := s.number(t, server, "pid")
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
	client := redis.NewClient(&redis.Options{Addr: s.addr(t, server), Protocol: 2, DisableIdentity: true})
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

// guard runs a command when its pipe closes. So it also does when the test
// process is killed or times out, and no cleanup function runs.
type guard struct {
	cmd  *exec.Cmd
	pipe io.WriteCloser
}

func newGuard(t *testing.T, command ...string) *guard {
	cmd := exec.Command("sh", append([]string{"-c", `read -r _ || "$@"`, "guard"}, command...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of the reach of Ctrl-C
	pipe, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	return &guard{cmd, pipe}
}

func (g *guard) fire() {
	_ = g.pipe.Close()
	_ = g.cmd.Wait()
}

func (g *guard) dismiss() {
	_, _ = io.WriteString(g.pipe, "\n")
	g.fire()
}
