//go:build linux

package stores_test

import (
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/voucherd/voucherd/e2e/harness"
)

func TestInstancesFollowTheAddressToTheNewPrimary(t *testing.T) {
	kind, o := needMySQL(t), newOperator(t)
	old, promoted := launch(t, kind), launch(t, kind)
	oldDBA, promotedDBA := newDBA(t, old.Setting("DATABASE_DSN")), newDBA(t, promoted.Setting("DATABASE_DSN"))
	dsn := oldDBA.plainUser(old.Setting("DATABASE_DSN"), "")
	user := parseDSN(t, dsn)
	promotedDBA.exec("CREATE USER ?@'127.0.0.1' IDENTIFIED BY ?", user.User, user.Passwd)
	promotedDBA.exec("GRANT ALL ON voucherd.* TO ?@'127.0.0.1'", user.User)
	address := newRelay(t, user.Addr, nil)
	env := withDSN(old, strings.Replace(dsn, user.Addr, address.addr, 1))
	s := openSite(t, Today, admins(t, env, "13800000001", "3"), env)
	s.buyers[0].Buy(s.sale).OK()
	reader := s.buyers[2].On(Attach(t, Spawn(t, env...))) // an instance that is never asked to write
	reader.Get("/voucher-order/of/me").OK()

	oldDBA.exec("SET GLOBAL read_only = 1")
	s.buyers[1].Buy(s.sale).Refused("busy")
	s.buyers[1].Post(shopNamed("Refused"), "/shop").Refused("busy")
	assert.False(t, isReady(s.Server))
	await(t, "the cause in the log", func() bool { return strings.Contains(s.Log.String(), "read-only") })
	o.logIn(old)
	o.run("back up " + productNames[kind])
	o.logIn(promoted)
	o.run("restore " + productNames[kind])

	address.moveTo(promoted.Addr(t, "mysql"))

	// The requests keep their connections from going idle, which would also end them.
	await(t, "a purchase", func() bool { reader.Get("/voucher-order/of/me"); return s.buyers[2].Buy(s.sale).Success })
	await(t, "readiness", func() bool { reader.Get("/voucher-order/of/me"); return isReady(s.Server) })
	await(t, "a fresh read", func() bool { return reader.Get("/voucher-order/of/me").Total == 1 })
	assert.Equal(t, []int{2}, Column[int](t, promotedDBA.DB, "SELECT COUNT(*) FROM tb_voucher_order"))
	assert.Equal(t, []int{1}, Column[int](t, oldDBA.DB, "SELECT COUNT(*) FROM tb_voucher_order"))
}

func TestInstanceFollowsTheAddressToTheNewRedis(t *testing.T) {
	old, promoted := startRedis(t, nil), startRedis(t, nil)
	address := newRelay(t, old, nil)
	env := []string{"VOUCHERD_DATA_DIR=" + t.TempDir(), "VOUCHERD_REDIS_ADDRS=" + address.addr}
	s := openSite(t, Today, admins(t, env, "13800000001", "3"), env)
	s.buyers[0].Buy(s.sale).OK()

	demoted := redis.NewClient(&redis.Options{Addr: old})
	t.Cleanup(func() { _ = demoted.Close() })
	require.NoError(t, demoted.Do(t.Context(), "REPLICAOF", "127.0.0.1", portOf(promoted)).Err())
	s.buyers[1].Buy(s.sale).OK()
	assert.Zero(t, ReadMetric(t, s.process.MetricsURL, RedisUp))
	address.moveTo(promoted)

	await(t, "the new Redis", func() bool { return ReadMetric(t, s.process.MetricsURL, RedisUp) == 1 })
	s.buyers[2].Buy(s.sale).OK()
	assert.EqualValues(t, 1, ReadMetric(t, s.process.MetricsURL, "voucherd_fallback_ids_total"))
}
