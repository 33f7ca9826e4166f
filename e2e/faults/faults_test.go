//go:build linux

package faults_test

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// What traps look for in a request to a store.
const (
	lockSale   = `JOIN tb_seckill_voucher [^;]*FOR UPDATE`
	commitSale = `(?s)INSERT INTO tb_voucher_order .*;COMMIT$`
	commitMove = `(?s)INSERT INTO .?tb_order_event.*;COMMIT$`
	commit     = "COMMIT$"
	drawIDs    = "icr:order:"
	unmarkOne  = `\r\n\$1\r\n1\r\n\$\d+\r\n%d\r\n$` // a correction of the gate ends with a count of buyers, and those buyers
)

// commitOf matches a COMMIT that changes the voucher's stock, and so comes from the holder of its row.
func commitOf(voucher int64) string {
	return fmt.Sprintf(`(?s)UPDATE tb_seckill_voucher [^;]* WHEN %d THEN .*;COMMIT$`, voucher)
}

func gateScript(t *testing.T) string {
	source, err := os.ReadFile(filepath.Join(harness.Root(), "repository", "sale", "gate.lua"))
	require.NoError(t, err)
	sum := sha1.Sum(source)
	return hex.EncodeToString(sum[:])
}

// outage outlasts a request's deadline, the gate's count and the read timeout of SQL.
const outage = 3200 * time.Millisecond

// fault is something that goes wrong for a while.
type fault struct {
	name  string
	lasts time.Duration
	begin func(*rig) struck
}

// struck is a fault under way.
type struck struct {
	end   func()      // returns when all that it broke is back
	shown func() bool // whether there is evidence yet that it hit the sale
}

func (r *rig) saw(codes ...string) func() bool {
	return func() bool { return r.count(gave(codes...)) > 0 }
}

var serverFaults = []fault{
	{"server killed under the stock lock", 0, func(r *rig) struck {
		in := r.instances[0]
		r.awaitClosed("a batch's lock", in.sql.onNext(lockSale, func(*wire) { r.signal(in, syscall.SIGKILL) }))
		return struck{func() { r.start(in) }, r.saw(history.NoAnswer)}
	}},
	{"server killed in COMMIT", 0, func(r *rig) struck {
		in := r.instances[1]
		r.awaitClosed("a batch's COMMIT", in.sql.onNext(commitSale, func(*wire) { r.signal(in, syscall.SIGKILL) }))
		return struck{func() { r.start(in) }, r.saw(history.NoAnswer)}
	}},
	{"server frozen and thawed", history.Patience, func(r *rig) struck {
		in := r.instances[0]
		r.awaitClosed("a batch's lock", in.sql.onNext(lockSale, func(*wire) { r.signal(in, syscall.SIGSTOP) }))
		return struck{func() { r.thaw(in) }, r.saw(history.NoAnswer)}
	}},
}

var redisFaults = []fault{
	{"Redis emptied again and again", 2 * time.Second, emptyRedis},
	{"Redis scripts flushed", time.Second, func(r *rig) struck {
		require.NoError(r.t, r.redis.ConfigResetStat(r.t.Context()).Err())
		stop := r.every(100*time.Millisecond, func() { assert.NoError(r.t, r.redis.ScriptFlush(r.t.Context()).Err()) })
		return struck{stop, func() bool { return info(r.redis, "errorstat_NOSCRIPT") != "" }}
	}},
	{"Redis killed", time.Second, func(r *rig) struck { return struck{r.kill(r.t, "redis"), r.soldWithoutRedis} }},
	{"Redis frozen", time.Second, func(r *rig) struck { return struck{r.freeze(r.t, "redis"), r.soldWithoutRedis} }},
	{"Redis restored from an older snapshot", time.Second, restoreRedis},
	{"the gate's replies lost", 2 * time.Second, func(r *rig) struck { return r.loseReplies(r.redisLinks(), gateScript(r.t)) }},
	{"the counter's replies lost", 2 * time.Second, func(r *rig) struck { return r.loseReplies(r.redisLinks(), drawIDs) }},
	{"slow links to Redis", 2 * time.Second, func(r *rig) struck { return struck{r.slowDown(r.redisLinks()), r.soldWithoutRedis} }},
}

var sqlFaults = []fault{
	{"MySQL killed", time.Second, func(r *rig) struck { return struck{r.kill(r.t, "mysql"), r.saw("busy")} }},
	{"MySQL frozen", outage, func(r *rig) struck { return struck{r.freeze(r.t, "mysql"), r.saw("busy")} }},
	{"MySQL's connections cut", 2 * time.Second, func(r *rig) struck {
		for _, l := range r.sqlLinks() {
			l.onEach("tb_", func(n int64, _ *wire) {
				if n%25 == 0 {
					l.hangUp()
				}
			})
		}
		return struck{mend(r.sqlLinks()), func() bool { return r.metric(`voucherd_batch_failures_total{stage="commit"}`) >= 3 }}
	}},
	{"replies to COMMIT lost", 2 * time.Second, func(r *rig) struck {
		lost := r.loseReplies(r.sqlLinks(), commit)
		return struck{lost.end, func() bool { return lost.shown() && r.metric(`voucherd_unknown_commits_total{found="committed"}`) > 0 }}
	}},
	{"COMMIT lost on its way", time.Second, func(r *rig) struck {
		for _, l := range r.sqlLinks() {
			l.onEach(commit, func(n int64, w *wire) {
				if n%4 == 0 {
					w.hangUp()
				}
			})
		}
		return struck{mend(r.sqlLinks()), func() bool { return r.metric(`voucherd_unknown_commits_total{found="absent"}`) > 0 }}
	}},
	{"slow links to MySQL", outage, func(r *rig) struck { return struck{r.slowDown(r.sqlLinks()), r.saw("busy", "order_pending")} }},
}

func TestSaleSurvives(t *testing.T) {
	for i, f := range slices.Concat(serverFaults, redisFaults, sqlFaults) {
		t.Run(f.name, func(t *testing.T) {
			c := newCrowd(newRig(t, "mysql"), briskPace, uint64(i))
			s := f.begin(c.rig)
			time.Sleep(f.lasts)
			c.await("evidence of the fault", s.shown)
			s.end()
			c.recover(c.instances[:]...)
			c.finish()
		})
	}
}

func (r *rig) sqlLinks() []*link   { return []*link{r.instances[0].sql, r.instances[1].sql} }
func (r *rig) redisLinks() []*link { return []*link{r.instances[0].redis, r.instances[1].redis} }

func mend(links []*link) func() {
	return func() {
		for _, l := range links {
			l.mend()
		}
	}
}

// every calls f now and then at each interval, until stop returns.
func (r *rig) every(interval time.Duration, f func()) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ; !isClosed(stopping); time.Sleep(interval) {
			f()
		}
	}()
	return undo(r.t, func() {
		close(stopping)
		<-stopped
	})
}

// loseReplies loses two in every eight: one by hanging up, and one by silence.
func (r *rig) loseReplies(links []*link, pattern string) struck {
	var traps []*trap
	for _, l := range links {
		traps = append(traps, l.onEach(pattern, func(n int64, w *wire) {
			switch n % 8 {
			case 1:
				w.loseReply()
			case 5:
				w.swallowReply()
			}
		}))
	}
	return struck{mend(links), func() bool {
		return !slices.ContainsFunc(traps, func(set *trap) bool { return set.seen.Load() <= 5 })
	}}
}

// slowDown makes one instance's link slow enough to miss deadlines, and the other's just short of that.
func (r *rig) slowDown(links []*link) (end func()) {
	links[0].delay.Store(int64(250 * time.Millisecond))
	links[1].delay.Store(int64(40 * time.Millisecond))
	return mend(links)
}

// emptyRedis does so five times a second. Each time that a sale went on, the ID counter has a new run.
func emptyRedis(r *rig) struck {
	ctx, restarts := r.t.Context(), make(chan struct{}, 3)
	stop := r.every(200*time.Millisecond, func() {
		if len(r.redis.Keys(ctx, drawIDs+"*").Val()) > 0 && len(restarts) < cap(restarts) {
			restarts <- struct{}{}
		}
		assert.NoError(r.t, r.redis.FlushAll(ctx).Err())
	})
	return struck{stop, func() bool { return len(restarts) == cap(restarts) }}
}

// restoreRedis saves a snapshot, and ends by putting it back: counters, counts and marks of an earlier moment.
func restoreRedis(r *rig) struck {
	ctx := r.t.Context()
	discard := undo(r.t, func() { _ = os.Remove(filepath.Join(r.Dir, "redis", "dump.rdb")) })
	require.NoError(r.t, r.redis.Set(ctx, "age", "old", 0).Err())
	require.NoError(r.t, r.redis.Save(ctx).Err())
	require.NoError(r.t, r.redis.Set(ctx, "age", "new", 0).Err())
	saved := r.count(bought)
	return struck{func() {
		r.kill(r.t, "redis")()
		discard()
		require.Equal(r.t, "old", r.redis.Get(ctx, "age").Val())
	}, func() bool { return r.count(bought) > saved+10 }}
}
