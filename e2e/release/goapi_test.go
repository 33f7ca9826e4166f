package release_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// exportGoAPI writes the API of pkg/idworker in a source tree to a file.
func exportGoAPI(t *testing.T, root string) string {
	t.Helper()
	needTool(t, "apidiff")
	file := filepath.Join(t.TempDir(), "api")
	output(t, root, "apidiff", "-w", file, "./pkg/idworker")
	return file
}

// goAPIBreaks returns apidiff's report, which is empty if nothing breaks. Its exit code does not tell.
func goAPIBreaks(t *testing.T, earlier, later string) string {
	t.Helper()
	return strings.TrimSpace(string(output(t, ".", "apidiff", "-incompatible", earlier, later)))
}

func TestIDWorkerKeepsTheGoAPIOfARelease(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		assert.Empty(t, goAPIBreaks(t, exportGoAPI(t, r.dir), exportGoAPI(t, Root())), "pkg/idworker breaks the release's importers")
	})
}

func TestGoAPIMayOnlyGrow(t *testing.T) {
	released, copied := exportGoAPI(t, firstRelease(t).dir), t.TempDir()
	extract(t, releases[0], copied)
	worker := filepath.Join(copied, "pkg", "idworker", "worker.go")
	breaksAfter := func(text, replacement string) string {
		writeEdited(t, worker, worker, text, replacement)
		return goAPIBreaks(t, released, exportGoAPI(t, copied))
	}

	assert.Empty(t, breaksAfter("type Options struct {", "func Added() {}\n\ntype Options struct {\nAdded int"))
	assert.Contains(t, breaksAfter("Skip(prefix string)", "Skip(prefix string, n int)"), "Skip: changed")
	assert.Contains(t, breaksAfter(") Skip(", ") Jump("), "Skip: removed")
}
