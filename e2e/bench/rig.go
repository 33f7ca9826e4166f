package main

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// bench is one run: its servers, and the builds under test.
type bench struct {
	options
	ctx         context.Context
	began       time.Time
	dir         string
	stack       map[string]string // the settings that .ci/stack printed
	mysql       *sql.DB
	redisNumber int // the last database that a site took
	processes   []*exec.Cmd
	addrs       []string // that freeAddr has given out
	builds      []*build // this checkout's, and the one that -against names
	running     string   // the case
	groupsRun   int
	failures    []error
}

func (b *bench) caseTime() time.Duration { return time.Duration(b.seconds) * time.Second }

func projectRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

func (b *bench) setUp() {
	b.began, b.dir = time.Now(), must(os.MkdirTemp("", "voucherd-bench"))
	check(os.Chmod(b.dir, 0o755)) // MySQL may run as another user
	log.Print("building voucherd, and starting MySQL and Redis")
	binary := filepath.Join(b.dir, "voucherd")
	awaitBuild := inBackground(func() { b.output(nil, "go", "build", "-o", binary, ".") })
	defer awaitBuild()
	b.stack = map[string]string{}
	for _, line := range strings.Fields(b.output(nil, ".ci/stack", "mysql")) {
		name, value, _ := strings.Cut(line, "=")
		b.stack[name] = value
	}
	b.mysql = must(sql.Open("mysql", b.stack["VOUCHERD_DATABASE_DSN"]))
	b.addBuild(binary, "")
	if b.against != "" {
		b.addBuild(b.against, "against-")
	}
}

func (b *bench) addBuild(program, prefix string) {
	b.builds = append(b.builds, &build{b, program, prefix, map[siteKind]*site{}, figures{}})
}

func kill(p *exec.Cmd) {
	_ = p.Process.Kill()
	_ = p.Wait()
}

func (b *bench) tearDown() {
	for _, p := range b.processes {
		kill(p)
	}
	if b.dir != "" {
		b.ctx = context.WithoutCancel(b.ctx)
		_ = b.command(nil, ".ci/stack", "stop").Run()
		_ = os.RemoveAll(b.dir)
	}
}

// command has none of the caller's VOUCHERD_ settings, so the server runs as shipped.
func (b *bench) command(env []string, name string, args ...string) *exec.Cmd {
	if strings.HasPrefix(name, ".ci/") {
		name = filepath.Join(projectRoot(), name)
	}
	cmd := exec.CommandContext(b.ctx, name, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "VOUCHERD_") && !strings.HasPrefix(v, "VOUCHERD_TEST_TOOLS=")
	})
	cmd.Env = slices.Concat(inherited, env, []string{"VOUCHERD_TEST_STACK_DIR=" + filepath.Join(b.dir, "stack")})
	cmd.Dir, cmd.Stderr = projectRoot(), os.Stderr
	return cmd
}

func (b *bench) output(env []string, name string, args ...string) string {
	out, err := b.command(env, name, args...).Output()
	if err != nil {
		check(fmt.Errorf("%s %s: %w\n%s", filepath.Base(name), strings.Join(args, " "), err, out))
	}
	return string(out)
}

// spawn starts a server and waits until it answers at addr.
func (b *bench) spawn(addr string, env []string, name string, args ...string) *exec.Cmd {
	cmd := b.command(env, name, args...)
	check(cmd.Start())
	b.processes = append(b.processes, cmd)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		response, err := http.Get("http://" + addr + "/healthz")
		if err == nil {
			_ = response.Body.Close()
			return cmd
		}
		if time.Now().After(deadline) {
			check(fmt.Errorf("%s did not start: %w", name, err))
		}
	}
}

// freeAddr never repeats itself, since an address may be bound only after the next is chosen.
func (b *bench) freeAddr() string {
	for {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		addr := listener.Addr().String()
		check(listener.Close())
		if !slices.Contains(b.addrs, addr) {
			b.addrs = append(b.addrs, addr)
			return addr
		}
	}
}
