//go:build linux

package stores_test

import (
	"testing"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
	"github.com/stretchr/testify/assert"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestOldMySQLIsRefusedWithTheVersionNeeded(t *testing.T) {
	old := launch(t, "old-mysql")
	const refusal = `^voucherd: database.dsn: .*its version is 5\.7\.\d+, and voucherd needs MySQL 8.0 or MariaDB 10.6`
	assert.Regexp(t, refusal, serveFails(t, old.Settings...))
	assert.Regexp(t, refusal, refusedInOneLine(t, Run(t, old.Settings, "migrate")))
	assert.Empty(t, Column[string](t, newDBA(t, old.Setting("DATABASE_DSN")).DB, "SHOW TABLES"))
}

// Neither Debian nor conda-forge has so old a Redis, so this one only says that it is.
func TestOldRedisIsRefusedWithTheVersionNeeded(t *testing.T) {
	old := miniredis.RunT(t)
	old.Server().SetPreHook(func(peer *server.Peer, command string, _ ...string) bool {
		if command == "INFO" {
			peer.WriteBulk("# Server\r\nredis_version:3.2.100\r\n")
		}
		return command == "INFO"
	})
	assert.Contains(t, serveFails(t, "VOUCHERD_REDIS_ADDRS="+old.Addr()), "its version is 3.2.100, and voucherd needs Redis 5 or later")
}
