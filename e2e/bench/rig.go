package main

import (
	"context"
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

// bench is one run: its servers, and the figures so far.
type bench struct {
	options
	ctx       context.Context
	dir       string
	stack     map[string]string // the settings that .ci/stack printed
	processes []*exec.Cmd
	sites     map[string]*site
	baseline  string   // its address
	addrs     []string // that freeAddr has given out
	figures   figures
	remark    string // on the case that just ran
}

func projectRoot() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

func (b *bench) setUp() {
	b.dir, b.sites = must(os.MkdirTemp("", "voucherd-bench")), map[string]*site{}
	check(os.Chmod(b.dir, 0o755)) // MySQL may run as another user
	log.Print("building voucherd, and starting MySQL and Redis")
	b.output(nil, "go", "build", "-o", b.binary(), ".")
	b.stack = map[string]string{}
	for _, line := range strings.Fields(b.output(nil, ".ci/stack", "mysql")) {
		name, value, _ := strings.Cut(line, "=")
		b.stack[name] = value
	}
	check(os.WriteFile(filepath.Join(b.dir, "load.lua"), loadScript, 0o600))
}

func (b *bench) tearDown() {
	for _, p := range b.processes {
		_ = p.Process.Kill()
		_ = p.Wait()
	}
	if b.dir != "" {
		b.ctx = context.WithoutCancel(b.ctx)
		_ = b.command(nil, ".ci/stack", "stop").Run()
		_ = os.RemoveAll(b.dir)
	}
}

func (b *bench) binary() string { return filepath.Join(b.dir, "voucherd") }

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

// baselines starts the baseline server at its first use. Its database has voucherd's schema.
func (b *bench) baselines() string {
	if b.baseline == "" {
		b.baseline = b.freeAddr()
		b.spawn(b.baseline, b.site(siteBaseline).env, must(os.Executable()), "-serve-baseline", b.baseline)
	}
	return "http://" + b.baseline
}
