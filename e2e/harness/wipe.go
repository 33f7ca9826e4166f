package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// startMiniredis stands in for the embedded Redis, at an address that the test knows.
func startMiniredis(t testing.TB) *miniredis.Miniredis {
	server := miniredis.RunT(t)
	const tick = 100 * time.Millisecond
	go func() {
		for ticks := time.Tick(tick); ; {
			select {
			case <-t.Context().Done():
				return
			case <-ticks:
				server.FastForward(tick)
			}
		}
	}()
	return server
}

// Tables lists voucherd's tables.
func (s *Stores) Tables(t testing.TB) []string {
	var tables []string
	switch Stack() {
	case "":
		tables = Column[string](t, s.SQL, "SELECT name FROM sqlite_master WHERE type = 'table'")
	case "vitess":
		tables = slices.Concat(Column[string](t, s.SQL, "SHOW TABLES FROM main"), Column[string](t, s.SQL, "SHOW TABLES FROM shops"))
	default:
		tables = Column[string](t, s.SQL, "SHOW TABLES")
	}
	return slices.DeleteFunc(tables, func(name string) bool { return !strings.HasPrefix(name, "tb_") })
}

// maxVitessDelete is well below the size at which Vitess refuses a DELETE. Up to it, that is much quicker than TRUNCATE.
const maxVitessDelete = 2000

// wipeSQL deletes rows, which is far quicker than making a database for each test.
func (s *Stores) wipeSQL(t testing.TB) {
	for _, table := range s.Tables(t) {
		switch rows := s.Int(t, "SELECT COUNT(*) FROM "+table); {
		case rows == 0:
		case table == "tb_shop_type": // a migration stores the first ten
			s.Exec(t, "DELETE FROM tb_shop_type WHERE id > 10")
		// Shop IDs go on rising on Vitess, so that tests land on both shards.
		case Stack() == "vitess" && rows > maxVitessDelete && table != "tb_shop":
			s.Exec(t, "TRUNCATE TABLE "+table)
		default: // the comment lets it span shards
			s.Exec(t, "DELETE /*vt+ MULTI_SHARD_AUTOCOMMIT=1 */ FROM "+table)
		}
	}
}

// RedisKeys lists the keys that match a pattern, on every node. The ID worker's own tests keep theirs.
func (s *Stores) RedisKeys(t testing.TB, pattern string) []string {
	t.Helper()
	var mu sync.Mutex
	var keys []string
	s.onEachPrimary(t, func(ctx context.Context, node *redis.Client) error {
		found, err := node.Keys(ctx, pattern).Result()
		mu.Lock()
		defer mu.Unlock()
		keys = append(keys, found...)
		return err
	})
	return slices.DeleteFunc(keys, func(key string) bool { return strings.Contains(key, "icr:test-") })
}

// onEachPrimary also serves a test's cleanup, when its context has ended.
func (s *Stores) onEachPrimary(t testing.TB, do func(context.Context, *redis.Client) error) {
	t.Helper()
	switch client := s.Redis.(type) {
	case *redis.ClusterClient:
		require.NoError(t, client.ForEachMaster(context.Background(), do))
	case *redis.Client:
		require.NoError(t, do(context.Background(), client))
	default:
		panic(fmt.Sprintf("unknown client %T", client))
	}
}

// DeleteKeys deletes the keys that match a pattern, as if they had expired.
func (s *Stores) DeleteKeys(t testing.TB, pattern string) {
	t.Helper()
	_, err := s.Redis.Pipelined(t.Context(), func(pipe redis.Pipeliner) error {
		for _, key := range s.RedisKeys(t, pattern) {
			pipe.Del(t.Context(), key)
		}
		return nil
	})
	require.NoError(t, err)
}

// EmptyRedis deletes all of voucherd's keys.
func (s *Stores) EmptyRedis(t testing.TB) { s.DeleteKeys(t, "*") }
