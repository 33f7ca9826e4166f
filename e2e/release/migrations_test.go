package release_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

// alteredMigrations lists the migrations of an earlier source tree that a later one has edited or removed.
func alteredMigrations(t *testing.T, earlier, later string) (altered []string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(earlier, "migrations", "*", "*.sql"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		name, err := filepath.Rel(earlier, file)
		require.NoError(t, err)
		if _, err := os.Stat(filepath.Join(later, name)); err != nil {
			altered = append(altered, filepath.ToSlash(name)+" is gone")
		} else if readText(t, later, name) != readText(t, file) {
			altered = append(altered, filepath.ToSlash(name)+" was edited")
		}
	}
	return altered
}

func TestReleasedMigrationsAreUnchanged(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		assertNone(t, alteredMigrations(t, r.dir, Root()), "a database that ran these will not run them again, so add a new migration")
	})
}

func TestMigrationsMayOnlyBeAdded(t *testing.T) {
	released, copied := firstRelease(t).dir, t.TempDir()
	extract(t, releases[0], copied)
	edited := filepath.Join(copied, "migrations", "mysql", "00002_shop.sql")
	writeEdited(t, edited, edited, "NOT NULL", "NULL")
	sqlite := filepath.Join(copied, "migrations", "sqlite")
	require.NoError(t, os.Rename(filepath.Join(sqlite, "00003_community.sql"), filepath.Join(sqlite, "00004_added.sql")))

	assert.Equal(t, []string{"migrations/mysql/00002_shop.sql was edited", "migrations/sqlite/00003_community.sql is gone"},
		alteredMigrations(t, released, copied))
}
