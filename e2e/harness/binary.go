package harness

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var binaryDir string

var build = sync.OnceValues(func() ([]byte, error) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "voucherd-binary"); err != nil {
		return nil, err
	}
	// Without -pgo=off every package would be compiled a second time, for a speed that tests do not need.
	cmd := exec.Command("go", "build", "-pgo=off", "-o", binaryDir+string(filepath.Separator), ".")
	cmd.Dir = Root()
	return cmd.CombinedOutput()
})

// Main runs a package's tests and then removes the binary, if they built it.
func Main(m *testing.M) {
	m.Run()
	if binaryDir != "" {
		_ = os.RemoveAll(binaryDir)
	}
}

// Command prepares the real binary in a folder of its own, with no settings but those in env.
func Command(t testing.TB, env []string, args ...string) *exec.Cmd {
	t.Helper()
	output, err := build()
	require.NoError(t, err, "%s", output)
	cmd := exec.Command(filepath.Join(binaryDir, "voucherd"), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "VOUCHERD_") }), env...)
	return cmd
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs a command of the real binary to its end, which must come within a minute.
func Run(t testing.TB, env []string, args ...string) Result {
	t.Helper()
	cmd := Command(t, env, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	require.NoError(t, cmd.Start())
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait() // the exit code says it
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Process is a server that runs from the real binary.
type Process struct {
	Cmd             *exec.Cmd
	URL, MetricsURL string
	Stdout, Stderr  *LogBuffer
	Exited          <-chan struct{}
}

var (
	listening = regexp.MustCompile(`listening on (\S+)\n`)
	metricsAt = regexp.MustCompile(`Metrics are at (\S+)/metrics\n`)
)

// Spawn starts a server on free ports, unless env names others, and waits until it serves.
func Spawn(t testing.TB, env ...string) *Process {
	t.Helper()
	exited := make(chan struct{})
	env = append([]string{"VOUCHERD_HTTP_ADDR=127.0.0.1:0", "VOUCHERD_METRICS_ADDR=127.0.0.1:0"}, env...)
	p := &Process{Cmd: Command(t, env), Stdout: &LogBuffer{}, Stderr: &LogBuffer{}, Exited: exited}
	p.Cmd.Stdout, p.Cmd.Stderr = p.Stdout, p.Stderr
	require.NoError(t, p.Cmd.Start())
	go func() {
		_ = p.Cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = p.Cmd.Process.Kill()
		<-exited
	})
	for deadline := time.After(time.Minute); !listening.MatchString(p.Stdout.String()); {
		select {
		case <-exited:
			require.FailNow(t, "the server did not start", p.Stderr.String())
		case <-deadline:
			require.FailNow(t, "the server is still starting", p.Stderr.String())
		case <-time.After(10 * time.Millisecond):
		}
	}
	p.URL = listening.FindStringSubmatch(p.Stdout.String())[1]
	if match := metricsAt.FindStringSubmatch(p.Stdout.String()); match != nil {
		p.MetricsURL = match[1]
	}
	return p
}
