//go:build linux

package faults_test

import (
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// The primary dies with three kinds of orders that the replica's tables lack: acknowledged ones, which
// are in its relay log; ones that are there too, but whose buyers were not told; and ones that it never got.
func TestSaleSurvivesAMySQLFailover(t *testing.T) {
	t.Parallel()
	r := newRigOn(t, newStack(t, "replica"))
	c := newCrowd(r, briskPace, 0)
	replica := r.openReplica()

	replica.Exec(t, "STOP REPLICA SQL_THREAD")
	acknowledgedBefore := semiSyncStatus[int](r, "yes_tx")
	r.awaitOrders(30)
	untold := c.cutOffAfterCommit(r.instances[0])
	unreplicated := c.stopReceivingBeforeCommit(r.instances[1], replica)

	assert.Equal(t, "ON", semiSyncStatus[string](r, "status"))
	assert.Greater(t, semiSyncStatus[int](r, "yes_tx"), acknowledgedBefore)
	assert.Zero(t, semiSyncStatus[int](r, "no_tx"), "the primary committed without the replica")
	assert.Positive(t, semiSyncStatus[int](r, "wait_sessions"), "no COMMIT is waiting for the replica")
	require.NoError(t, syscall.Kill(r.Number(t, "mysql", "pid"), syscall.SIGKILL))
	require.Less(t, replica.Int(t, "SELECT COUNT(*) FROM tb_voucher_order WHERE voucher_id = ?", c.steady.voucher),
		int64(c.steady.history().Count(bought)), "the replica does not lag")

	replica.promote()
	assert.Equal(t, len(untold), replica.countOrders(untold))
	assert.Zero(t, replica.countOrders(unreplicated))
	r.switchTo(replica)
	c.recover(c.instances[:]...)
	c.finish()
}

// cutOffAfterCommit parts an instance from MySQL just before it would hear that a COMMIT took effect. It returns that one's orders.
func (c *crowd) cutOffAfterCommit(in *instance) (orders []string) {
	committed := make(chan struct{})
	in.sql.onNext(commitOf(c.steady.voucher), func(w *wire) {
		orders = orderIDs.FindAllString(string(w.request), -1)
		w.onCommitted(sync.OnceFunc(func() {
			in.sql.parted.Store(true)
			close(committed)
		}))
	})
	c.awaitClosed("a COMMIT's reply", committed)
	require.NotEmpty(c.t, orders)
	return orders
}

// stopReceivingBeforeCommit keeps one COMMIT, and all after it, from the replica. It returns that one's
// orders once the instance has answered later buyers too, and so has had its chance to promise too much.
func (c *crowd) stopReceivingBeforeCommit(in *instance, to replica) (orders []string) {
	c.awaitClosed("a COMMIT", in.sql.onNext(commitOf(c.steady.voucher), func(w *wire) {
		orders = orderIDs.FindAllString(string(w.request), -1)
		_, err := to.SQL.Exec("STOP REPLICA IO_THREAD")
		assert.NoError(c.t, err)
	}))
	require.NotEmpty(c.t, orders)
	stopped := time.Now()
	c.await("answers to later buyers", func() bool {
		return c.steady.history().Count(func(try history.Try) bool { return try.Instance == in.index && try.Start.After(stopped) }) >= 10
	})
	return orders
}

// semiSyncStatus reads one of the primary's Rpl_semi_sync_source_ variables.
func semiSyncStatus[T any](r *rig, name string) T {
	values := harness.Column[T](r.t, r.SQL, "SELECT variable_value FROM performance_schema.global_status WHERE variable_name = ?", "Rpl_semi_sync_source_"+name)
	require.Len(r.t, values, 1, name)
	return values[0]
}

// replica is the second MySQL of the replica stack.
type replica struct {
	*harness.Stores
	t         *testing.T
	addr, dsn string
}

// openReplica returns once the replica has applied all that the primary had committed.
func (r *rig) openReplica() replica {
	cfg, addr := r.config, r.Addr(r.t, "mysql-2")
	cfg.Database.DSN = strings.Replace(cfg.Database.DSN, r.Addr(r.t, "mysql"), addr, 1)
	opened := replica{&harness.Stores{SQL: harness.OpenSQL(r.t, cfg)}, r.t, addr, cfg.Database.DSN}
	r.await("the account to reach the replica", func() bool { return opened.SQL.Ping() == nil })
	opened.awaitApplied(harness.Column[string](r.t, r.SQL, "SELECT @@gtid_executed")[0])
	return opened
}

func (p replica) awaitApplied(gtids string) {
	require.Zero(p.t, p.Int(p.t, "SELECT WAIT_FOR_EXECUTED_GTID_SET(?, ?)", gtids, longWait.Seconds()), "waiting for the replica to apply %s", gtids)
}

// promote applies the relay log first, since RESET REPLICA deletes it.
func (p replica) promote() {
	p.Exec(p.t, "START REPLICA SQL_THREAD")
	p.awaitApplied(harness.Column[string](p.t, p.SQL, "SELECT received_transaction_set FROM performance_schema.replication_connection_status")[0])
	p.Exec(p.t, "STOP REPLICA")
	p.Exec(p.t, "RESET REPLICA ALL")
	p.Exec(p.t, "SET GLOBAL read_only = OFF")
}

func (p replica) countOrders(ids []string) int {
	return int(p.Int(p.t, "SELECT COUNT(*) FROM tb_voucher_order WHERE id IN ("+strings.Join(ids, ",")+")"))
}

// switchTo moves the instances' SQL address, as a proxy would. The checker and the audit follow.
func (r *rig) switchTo(promoted replica) {
	for _, l := range r.sqlLinks() {
		l.mend()
		l.moveTo(r.t, promoted.addr)
	}
	r.Stores = promoted.Stores
	r.Settings = append(r.Settings, "VOUCHERD_DATABASE_DSN="+promoted.dsn)
}
