package repository

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestResetConnectionIsAnOutageAndAMissingFileIsNot(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")

	assert.True(t, Unavailable(os.NewSyscallError("read", syscall.ECONNRESET)))
	assert.False(t, Unavailable(os.Remove(missing)))
	assert.False(t, Unavailable(os.Rename(missing, missing+"2")))
}
