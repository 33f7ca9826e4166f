//go:build linux

package harness

import (
	"io"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Guard runs a command when its pipe closes. So it also does when the test
// process is killed or times out, and no cleanup function runs.
type Guard struct {
	cmd  *exec.Cmd
	pipe io.WriteCloser
}

// NewGuard arms a guard.
func NewGuard(t testing.TB, command ...string) *Guard {
	cmd := exec.Command("sh", append([]string{"-c", `read -r _ || "$@"`, "guard"}, command...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of the reach of Ctrl-C
	pipe, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	return &Guard{cmd, pipe}
}

// Fire runs the command, and waits for it.
func (g *Guard) Fire() {
	_ = g.pipe.Close()
	_ = g.cmd.Wait()
}

// Dismiss ends the guard without running its command.
func (g *Guard) Dismiss() {
	_, _ = io.WriteString(g.pipe, "\n")
	g.Fire()
}
