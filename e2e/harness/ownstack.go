//go:build linux

package harness

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// OwnStack is a set of servers from .ci/stack, for tests that cannot use the shared ones.
// Their data is under VOUCHERD_TEST_OWN_STACKS, or else in the temporary folder.
type OwnStack struct {
	Dir      string
	Settings []string // as NAME=VALUE

	env     []string
	stopper *Guard
}

// Launch starts the servers. env adds to the environment of .ci/stack. Call Stop even if it fails.
func (s *OwnStack) Launch(t testing.TB, kind string, env ...string) {
	t.Helper()
	NeedStack(t)
	var err error
	s.Dir, err = os.MkdirTemp(os.Getenv("VOUCHERD_TEST_OWN_STACKS"), "voucherd-own-"+kind)
	require.NoError(t, err)
	s.env = env
	s.stopper = NewGuard(t, s.command("stop")...)
	s.Settings = strings.Fields(s.Run(t, kind))
}

// Stop ends the servers and removes their data.
func (s *OwnStack) Stop() {
	if s.stopper != nil {
		s.stopper.Fire()
	}
}

// Setting returns the value of VOUCHERD_name.
func (s *OwnStack) Setting(name string) string {
	for _, line := range s.Settings {
		if value, ok := strings.CutPrefix(line, "VOUCHERD_"+name+"="); ok {
			return value
		}
	}
	return ""
}

func (s *OwnStack) command(args ...string) []string {
	return slices.Concat([]string{"env", "VOUCHERD_TEST_STACK_DIR=" + s.Dir}, s.env, []string{filepath.Join(Root(), ".ci", "stack")}, args)
}

// Run runs .ci/stack on these servers, and returns what it prints.
func (s *OwnStack) Run(t testing.TB, args ...string) string {
	t.Helper()
	command := s.command(args...)
	cmd := exec.Command(command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return string(out)
}

// Number reads a server's "pid" or "port".
func (s *OwnStack) Number(t testing.TB, server, file string) int {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(s.Dir, server, file))
	require.NoError(t, err)
	n, err := strconv.Atoi(strings.TrimSpace(string(text)))
	require.NoError(t, err)
	return n
}

// Addr is where a server listens.
func (s *OwnStack) Addr(t testing.TB, server string) string {
	return fmt.Sprintf("127.0.0.1:%d", s.Number(t, server, "port"))
}
