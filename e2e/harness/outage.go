package harness

import (
	"context"
	"net"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// RedisUp is the metric that is 0 while an instance does without Redis.
const RedisUp = "voucherd_redis_up"

// LoseRedis puts Redis out of service with its data kept, until mend. Both return once the server has noticed.
func (s *Server) LoseRedis() (mend func()) {
	s.t.Helper()
	restore := sync.OnceFunc(func() { s.setRedisOutage(s.t, false) })
	s.t.Cleanup(restore)
	s.setRedisOutage(s.t, true)
	s.AwaitMetric(RedisUp, 0)
	return func() {
		s.t.Helper()
		restore()
		s.AwaitMetric(RedisUp, 1)
	}
}

// setRedisOutage leaves the stack's processes alone. A real server refuses writes, as one does that has lost its replicas.
func (s *Stores) setRedisOutage(t testing.TB, on bool) {
	reply, replicas := "", "0"
	if on {
		reply, replicas = "LOADING Redis is loading the dataset in memory", "99"
	}
	if s.miniredis != nil {
		s.miniredis.SetError(reply)
		return
	}
	s.onEachPrimary(t, func(ctx context.Context, node *redis.Client) error {
		return node.ConfigSet(ctx, "min-replicas-to-write", replicas).Err()
	})
}

// TwinWithoutRedis is Twin for an instance that cannot reach Redis.
func (s *Server) TwinWithoutRedis() *Server {
	s.t.Helper()
	cutOff := *s.Stores
	cutOff.Config.Redis.Addrs = []string{ClosedAddr(s.t)}
	return s.twinOn(&cutOff)
}

// ClosedAddr is an address on loopback that refuses connections until the test ends.
func ClosedAddr(t testing.TB) string {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	// Nothing listens on this end of a connection, and nothing else can take its port.
	conn, err := net.DialTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}, listener.Addr().(*net.TCPAddr))
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn.LocalAddr().String()
}
