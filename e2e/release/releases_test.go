// Package release_test holds today's voucherd to what each release promised its users.
// It builds the releases from git history, and knows both sides only as binaries and documents.
package release_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// releases has the commit of each release, oldest first.
var releases = []string{
	"78f2b92",
}

func TestMain(m *testing.M) { Main(m) }

// release is a released commit's source and binary.
type release struct {
	Binary
	dir string
}

// opened needs no lock, as no test here is parallel.
var opened = map[string]release{}

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	for _, commit := range releases {
		t.Run(commit, func(t *testing.T) { test(t, openRelease(t, commit)) })
	}
}

// firstRelease is for the tests of the checks themselves, which need a source that never changes.
func firstRelease(t *testing.T) release { return openRelease(t, releases[0]) }

func openRelease(t *testing.T, commit string) release {
	t.Helper()
	if _, ok := opened[commit]; !ok {
		dir, err := SharedDir()
		require.NoError(t, err)
		extract(t, commit, dir)
		opened[commit] = release{NewBinary(dir), dir}
	}
	return opened[commit]
}

func extract(t *testing.T, commit, dir string) {
	t.Helper()
	if exec.Command("git", "-C", Root(), "cat-file", "-e", commit+"^{commit}").Run() != nil {
		Skip(t, "git, and a clone whose history has "+commit)
	}
	archive := output(t, Root(), "git", "archive", "--format=zip", "-0", commit)
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(dir, files))
}

// needTool skips a test if the program is not on PATH.
func needTool(t *testing.T, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		Skip(t, fmt.Sprintf("%s: .ci/install %[1]s, and put $(.ci/install --bin) on PATH", name))
	}
}

// output runs a program in a folder, and requires it to succeed.
func output(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	require.NoError(t, err, "%s: %s", cmd, &stderr)
	return stdout
}

// readText reads a file with Unix line ends, whatever git checked out.
func readText(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// writeEdited copies a file with the first match of a text replaced. Both paths may be the same.
func writeEdited(t *testing.T, from, to, text, replacement string) {
	t.Helper()
	before, after, found := strings.Cut(readText(t, from), text)
	require.True(t, found, "%s has no %q", from, text)
	require.NoError(t, os.WriteFile(to, []byte(before+replacement+after), 0o600))
}

// assertNone fails with a line for each problem.
func assertNone(t *testing.T, problems []string, what string) {
	t.Helper()
	if len(problems) > 0 {
		t.Errorf("%s:\n%s", what, strings.Join(problems, "\n"))
	}
}
