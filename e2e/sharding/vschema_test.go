// Package sharding_test checks the files in deploy/vitess, and what only a sharded cluster can show.
package sharding_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

type vschemaTable struct {
	Type           string
	ColumnVindexes []struct{ Column string } `json:"column_vindexes"`
	AutoIncrement  struct{ Sequence string } `json:"auto_increment"`
}

func deployed(t *testing.T, name string) []byte {
	content, err := os.ReadFile(filepath.Join(Root(), "deploy", "vitess", name))
	require.NoError(t, err)
	return content
}

func vschema(t *testing.T, keyspace string) map[string]vschemaTable {
	var schema struct{ Tables map[string]vschemaTable }
	require.NoError(t, json.Unmarshal(deployed(t, keyspace+"/vschema.json"), &schema))
	return schema.Tables
}

func TestEveryTableIsInExactlyOneVschema(t *testing.T) {
	t.Setenv("VOUCHERD_TEST_STACK", "") // SQLite shows what the migrations make, on any machine
	stores := NewStores(t)
	global, sharded := vschema(t, "main"), vschema(t, "shops")

	var listed []string
	for name, table := range global {
		if table.Type != "sequence" {
			listed = append(listed, name)
		}
	}
	for name, table := range sharded {
		listed = append(listed, name)
		assert.Equal(t, "shop_id", table.ColumnVindexes[0].Column, name)
		assert.Contains(t, Column[string](t, stores.SQL, "SELECT name FROM pragma_table_info(?)", name), "shop_id", name)

		// AUTO_INCREMENT would give the same IDs on each shard.
		counts := stores.Int(t, "SELECT COUNT(*) FROM sqlite_master WHERE name = ? AND sql LIKE '%AUTOINCREMENT%'", name) == 1
		assert.Equal(t, counts, table.AutoIncrement.Sequence != "", "%s needs a sequence if, and only if, it counts its own IDs", name)
		if counts {
			sequence := table.AutoIncrement.Sequence[len("main."):]
			assert.Equal(t, "sequence", global[sequence].Type, sequence)
			assert.Contains(t, string(deployed(t, "main/sequences.sql")), "INSERT IGNORE INTO "+sequence+" ")
		}
	}
	assert.ElementsMatch(t, slices.Concat(stores.Tables(t), []string{"goose_db_version", "goose_lock"}), listed)
}
