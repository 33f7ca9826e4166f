//go:build linux

package stores_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/config"
	. "github.com/voucherd/voucherd/e2e/harness"
)

// operator types the commands of docs/site/backups.md, in a folder of their own.
type operator struct {
	t    *testing.T
	home string
	env  []string
}

func newOperator(t *testing.T) *operator {
	tools, err := exec.Command(filepath.Join(Root(), ".ci", "install"), "--bin").Output()
	require.NoError(t, err)
	home := t.TempDir()
	return &operator{t, home, []string{"HOME=" + home, "PATH=" + home + ":" + strings.TrimSpace(string(tools)) + ":" + os.Getenv("PATH")}}
}

// logIn points the clients at a stack.
func (o *operator) logIn(stack *OwnStack) {
	cfg := parseDSN(o.t, stack.Setting("DATABASE_DSN"))
	host, port, _ := strings.Cut(cfg.Addr, ":")
	options := "[client]\nhost=" + host + "\nport=" + port + "\nuser=" + cfg.User + "\npassword=" + cfg.Passwd + "\n"
	require.NoError(o.t, os.WriteFile(filepath.Join(o.home, ".my.cnf"), []byte(options), 0o600))

	// redis-cli reads its port from no file.
	cli, err := exec.LookPath("redis-cli")
	require.NoError(o.t, err)
	script := "#!/bin/sh\nexec " + cli + " -u redis://" + stack.Addr(o.t, "redis") + ` "$@"`
	require.NoError(o.t, os.WriteFile(filepath.Join(o.home, "redis-cli"), []byte(script), 0o700))
}

// try runs the line that follows a comment in the manual.
func (o *operator) try(comment string, env ...string) (string, error) {
	manual, err := os.ReadFile(filepath.Join(Root(), "docs", "site", "backups.md"))
	require.NoError(o.t, err)
	_, rest, found := strings.Cut(string(manual), "\n# "+comment)
	require.True(o.t, found, "the manual does not say how to %s", comment)
	cmd := exec.Command("sh", "-c", strings.Split(rest, "\n")[1])
	cmd.Dir, cmd.Env = o.home, slices.Concat(env, o.env)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (o *operator) run(comment string, env ...string) {
	o.t.Helper()
	output, err := o.try(comment, env...)
	require.NoError(o.t, err, output)
}

var productNames = map[string]string{"mysql": "MySQL", "mariadb": "MariaDB"}

// site is a real server with a running sale, on stores that outlast it.
type site struct {
	*Server
	process *Process
	sale    int64
	buyers  []*Client
}

func openSite(t *testing.T, binary Binary, tokens, env []string) *site {
	process := binary.Spawn(t, append(env, "VOUCHERD_DEMO=false")...)
	s := &site{Server: Attach(t, process), process: process}
	for _, token := range tokens {
		s.buyers = append(s.buyers, s.WithToken(token))
	}
	admin := s.buyers[0]
	s.sale = s.ShopOf(admin.Post(shopNamed("茶馆 🍵"), "/shop").OK().Int(""), admin, admin).Sale(100, M{"title": "茶 🍵"})
	return s
}

// admins logs in n of them.
func admins(t *testing.T, env []string, first, n string) []string {
	result := Run(t, env, "token", first, "--count", n, "--admin")
	require.Zero(t, result.Exit, result.Stderr)
	return strings.Fields(result.Stdout)
}

// checkRestore backs a running site up, sells on, restores, and finds just what the backup had.
func checkRestore(t *testing.T, env []string, backUp, restore func()) {
	s := openSite(t, Today, admins(t, env, "13800000001", "2"), env)
	kept := s.buyers[0].Buy(s.sale).OK().Text("")
	backUp()
	lost, latecomer := s.buyers[1].Buy(s.sale).OK().Text(""), s.WithToken(admins(t, env, "13800000009", "1")[0])
	latecomer.Get("/user/me").OK()
	s.process.Stop(t)

	restore()

	audit := Run(t, env, "audit")
	require.Zero(t, audit.Exit, "%s%s", audit.Stdout, audit.Stderr)
	restored := Attach(t, Spawn(t, env...))
	assert.Equal(t, "茶 🍵", s.buyers[0].On(restored).Get("/voucher-order/%s", kept).OK().Text("title"))
	s.buyers[1].On(restored).Get("/voucher-order/%s", lost).Refused("not_found")
	s.buyers[1].On(restored).Buy(s.sale).OK()
	latecomer.On(restored).Get("/user/me").Refused("unauthorized")
}

func TestManualsCommandsRestoreABackup(t *testing.T) {
	kind, o := needMySQL(t), newOperator(t)
	stack, product := launch(t, kind), productNames[kind]
	o.logIn(stack)
	neighbour := redis.NewClient(&redis.Options{Addr: stack.Addr(t, "redis")})
	t.Cleanup(func() { _ = neighbour.Close() })
	require.NoError(t, neighbour.Set(t.Context(), "theirs", "kept", 0).Err())

	checkRestore(t, append(stack.Settings, "VOUCHERD_REDIS_DB=3"), func() {
		_, err := o.try("restore " + product)
		require.Error(t, err, "with no backup")
		o.run("back up " + product)
	}, func() {
		o.run("restore " + product)
		_, err := o.try("empty Redis")
		require.Error(t, err, "with no database named")
		o.run("empty Redis", "VOUCHERD_REDIS_DB=3")
	})
	assert.Equal(t, "kept", neighbour.Get(t.Context(), "theirs").Val())
}

func TestManualsCommandsRestoreASQLiteBackup(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		Skip(t, "sqlite3")
	}
	o := newOperator(t)
	checkRestore(t, []string{"VOUCHERD_DATA_DIR=" + filepath.Join(o.home, config.Default().DataDir)},
		func() { o.run("back up SQLite") }, func() { o.run("restore SQLite") })
}
