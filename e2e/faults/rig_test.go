//go:build linux

package faults_test

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// rig is two instances of the real binary on a stack that holds no orders yet.
type rig struct {
	*stack
	*harness.Stores
	t         *testing.T
	redis     *redis.Client // nil but on the mysql stack
	client    *http.Client
	instances [2]*instance
	sales     []*sale

	mu      sync.Mutex
	outages []history.Outage
}

type instance struct {
	index      int
	sql, redis *link
	env        []string
	process    atomic.Pointer[harness.Process]
}

var saleTables = []string{"tb_voucher", "tb_seckill_voucher", "tb_voucher_order", "tb_order_event", "tb_redeem_code",
	"tb_balance", "tb_balance_entry", "tb_payment", "tb_checkout", "tb_outbox", "tb_idempotency", "tb_notice", "tb_line_entry", "tb_line_page", "tb_draw",
	"tb_ending"}

func newRig(t *testing.T, kind string) *rig { return newRigOn(t, useStack(t, kind)) }

// newRigOn gives the instances env beside the stack's settings.
func newRigOn(t *testing.T, s *stack, env ...string) *rig {
	r := &rig{stack: s, Stores: &harness.Stores{SQL: harness.OpenSQL(t, s.config)}, t: t}
	// The server closes a connection that has carried no request after 5 s. The client must do so first, or they would race.
	r.client = &http.Client{Timeout: history.Patience, Transport: &http.Transport{MaxIdleConnsPerHost: 256, IdleConnTimeout: 2 * time.Second}}
	t.Cleanup(r.client.CloseIdleConnections)
	for _, table := range saleTables {
		r.Exec(t, "DELETE FROM "+table)
	}
	if s.Setting("TEST_STACK") == "mysql" {
		r.redis = s.node(t, "redis")
		require.NoError(t, r.redis.FlushAll(t.Context()).Err())
	}
	for i := range r.instances {
		r.instances[i] = r.newInstance(i, env)
		r.start(r.instances[i])
	}
	r.watchForPauses()
	return r
}

func (r *rig) newInstance(index int, env []string) *instance {
	direct := r.Addr(r.t, "mysql")
	in := &instance{index: index, sql: newLink(r.t, direct)}
	in.env = append(slices.Concat(r.Settings, env), "VOUCHERD_PAYMENT_SECRET="+harness.PaymentSecret,
		"VOUCHERD_DATABASE_DSN="+strings.Replace(r.config.Database.DSN, direct, in.sql.addr, 1))
	if r.redis != nil {
		in.redis = newLink(r.t, r.Addr(r.t, "redis"))
		in.env = append(in.env, "VOUCHERD_REDIS_ADDRS="+in.redis.addr)
	}
	return in
}

// spawn starts a server that cannot outlive the test process, and shows its log if the test fails.
func spawn(t *testing.T, env ...string) *harness.Process {
	p := harness.Spawn(t, env...)
	killer := harness.NewGuard(t, "kill", "-KILL", strconv.Itoa(p.Cmd.Process.Pid))
	go func() {
		<-p.Exited
		killer.Dismiss()
	}()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the log of %s:\n%.8000s", p.URL, p.Stderr.String())
		}
	})
	return p
}

func (r *rig) start(in *instance) {
	in.process.Store(spawn(r.t, in.env...))
	r.endOutage(in)
}

// signal takes an instance out of service. It may be called from any goroutine.
func (r *rig) signal(in *instance, signal syscall.Signal) {
	r.mu.Lock()
	r.outages = append(r.outages, history.Outage{Instance: in.index, From: time.Now()})
	r.mu.Unlock()
	assert.NoError(r.t, in.process.Load().Cmd.Process.Signal(signal))
}

func (r *rig) killInstance(in *instance) {
	process := in.process.Load()
	r.signal(in, syscall.SIGKILL)
	<-process.Exited
}

func (r *rig) thaw(in *instance) {
	require.NoError(r.t, in.process.Load().Cmd.Process.Signal(syscall.SIGCONT))
	r.endOutage(in)
}

func (r *rig) endOutage(in *instance) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i, o := range r.outages {
		if o.Instance == in.index && o.To.IsZero() {
			r.outages[i].To = time.Now()
		}
	}
}

// metric sums a series over the instances.
func (r *rig) metric(series string) (sum float64) {
	for _, in := range r.instances {
		sum += harness.ReadMetric(r.t, in.process.Load().MetricsURL, series)
	}
	return sum
}

// count says how many tries of all sales match.
func (r *rig) count(match func(history.Try) bool) (n int) {
	for _, s := range r.sales {
		n += s.history().Count(match)
	}
	return n
}

func gave(codes ...string) func(history.Try) bool {
	return func(try history.Try) bool { return slices.Contains(codes, try.Code) }
}

func bought(try history.Try) bool { return try.Action == history.Buy && try.Code == history.OK }

// longWait ends a wait for something that takes a moment when all is well.
const longWait = 30 * time.Second

// await polls on the test's own goroutine.
func (r *rig) await(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(longWait); !holds(); time.Sleep(20 * time.Millisecond) {
		require.True(r.t, time.Now().Before(deadline), "waiting for %s", what)
	}
}

func (r *rig) awaitClosed(what string, c <-chan struct{}) {
	r.t.Helper()
	r.await(what, func() bool { return isClosed(c) })
}

func (r *rig) awaitOrders(n int) {
	r.t.Helper()
	before := r.count(bought)
	r.await("more orders", func() bool { return r.count(bought) >= before+n })
}

// judge has the checker read every sale's history, and then asks the server's own audit too.
func (r *rig) judge() {
	r.t.Helper()
	for _, s := range r.sales {
		ended := time.Now()
		books, err := history.Read(r.t.Context(), r.SQL, s.shop)
		require.NoError(r.t, err)
		h := s.history()
		h.Ended = ended
		codes := map[string]int{}
		for _, try := range h.Tries {
			codes[try.Code]++
		}
		r.t.Logf("shop %d answered %v", s.shop, codes)
		if !h.SoldOut.IsZero() {
			r.t.Logf("and sold the last of %d units %v after the stores were back", h.Units, h.SoldOut.Sub(h.Back).Round(time.Millisecond))
		}
		breaches := history.Check(h, books)
		for _, breach := range breaches[:min(len(breaches), 10)] {
			r.t.Errorf("broken at shop %d (%d in all): %s: %s", s.shop, len(breaches), breach.Rule, breach.Detail)
		}
	}
	audit := harness.Run(r.t, r.Settings, "audit")
	assert.Zero(r.t, audit.Exit, "%s%s", audit.Stdout, audit.Stderr)
}

// watchForPauses records an outage when the machine itself stands still, which no server can answer through.
// That excuses only late answers, and only a few times: a server that starves the machine still fails.
func (r *rig) watchForPauses() {
	const tick, pause, maxPauses = 20 * time.Millisecond, 500 * time.Millisecond, 2
	last, pauses := time.Now(), 0
	r.every(tick, func() {
		now := time.Now()
		if now.Sub(last) > pause {
			r.t.Logf("the test process itself was kept waiting for %v", now.Sub(last))
			if pauses++; pauses <= maxPauses {
				r.mu.Lock()
				for i := range r.instances {
					r.outages = append(r.outages, history.Outage{Instance: i, From: last, To: now})
				}
				r.mu.Unlock()
			}
		}
		last = now
	})
}
