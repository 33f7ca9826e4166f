//go:build linux

package faults_test

import (
	"fmt"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

// lone is one buyer at a sale whose first unit has gone, so that scripts and counter are in place.
type lone struct {
	*rig
	sale  *sale
	in    *instance
	first answer
	buy   request
}

func newLone(t *testing.T, left int64) *lone {
	r := newRig(t, "mysql")
	l := &lone{rig: r, sale: r.newSale(left+1, nil), in: r.instances[0]}
	l.first = l.sale.win(t.Context(), l.in)
	l.buy = l.sale.purchase(l.sale.newBuyer())
	return l
}

func (l *lone) expect(code string, in *instance, q request) answer {
	l.t.Helper()
	a := l.sale.try(in, q)
	require.Equal(l.t, code, a.Code, a.Detail)
	return a
}

func (l *lone) finish(on ...*instance) {
	l.sellOut(time.Now(), on...)
	l.judge()
}

func TestRedisEmptiedBetweenPurchasesGivesNewIDs(t *testing.T) {
	l := newLone(t, 20)
	last, closest := l.first, time.Hour
	for i := range 10 {
		require.NoError(t, l.redis.FlushAll(t.Context()).Err())
		next := l.expect(history.OK, l.instances[i%2], l.sale.purchase(l.sale.newBuyer()))
		last, closest = next, min(closest, next.End.Sub(last.Start))
	}
	assert.Less(t, closest, time.Second, "no two purchases fell within a second")
	l.finish(l.in)
}

// The mark is looked at, since the refusal that its loss allows comes only in a window that cannot be held open.
func TestLastWinnerIsMarkedThoughRedisWasEmptiedOnTheirWay(t *testing.T) {
	l := newLone(t, 1)
	b := l.sale.newBuyer()
	emptied := l.in.sql.onNext(commitSale, func(*wire) { assert.NoError(t, l.redis.FlushAll(t.Context()).Err()) })

	l.expect(history.OK, l.in, l.sale.purchase(b))

	require.True(t, isClosed(emptied))
	assert.True(t, l.redis.HExists(t.Context(), fmt.Sprintf("seckill:order:{%d}", l.sale.voucher), fmt.Sprint(b.id)).Val())
	l.finish(l.in)
}

func TestIDClashIsNeverReportedAsARepeatBuyer(t *testing.T) {
	l := newLone(t, 1)
	var taken []byte
	planted := l.in.sql.onNext(commitSale, func(w *wire) {
		taken = orderIDs.Find(w.request)
		_, err := l.SQL.Exec(`INSERT INTO tb_voucher_order (id, shop_id, user_id, voucher_id, title, pay_value, actual_value, status, create_time, update_time)
			VALUES (?, 0, 0, 0, '', 0, 0, 1, NOW(), NOW())`, string(taken))
		assert.NoError(t, err)
	})
	won := l.expect(history.OK, l.in, l.buy)
	l.awaitClosed("the clash", planted)
	assert.NotEqual(t, string(taken), fmt.Sprint(won.Order))
	assert.EqualValues(t, 1, l.metric("voucherd_id_clashes_total"))
	l.Exec(t, "DELETE FROM tb_voucher_order WHERE shop_id = 0")
	l.finish(l.in)
}

// The batch's writes travel with its COMMIT, which must not run after one of them has failed.
func TestFailedInsertCommitsNothingAndFreesTheSale(t *testing.T) {
	l := newLone(t, 1)
	l.Exec(t, "ALTER TABLE tb_voucher_order ADD CONSTRAINT refuse CHECK (user_id <> ?)", l.buy.buyer.id)
	allow := undo(t, func() {
		_, err := l.SQL.Exec("ALTER TABLE tb_voucher_order DROP CONSTRAINT refuse")
		assert.NoError(t, err)
	})

	reply, err := l.send(l.in, l.buy) // kept out of the history, where an internal error is a breach
	require.NoError(t, err)
	assert.Equal(t, "internal", reply.Code)
	log := l.in.process.Load().Stderr
	l.await("the cause in the log", func() bool {
		return regexp.MustCompile(`ERROR .*code=internal.*constraint 'refuse'`).MatchString(log.String())
	})
	allow()

	assert.EqualValues(t, 1, l.sale.stock())
	l.expect(history.OK, l.in, l.buy)
	l.finish(l.in)
}

func TestDeathBetweenGateAndCommitReturnsTheUnit(t *testing.T) {
	for _, next := range []string{"the same buyer", "another buyer"} {
		t.Run(next, func(t *testing.T) {
			l := newLone(t, 1)
			l.in.sql.onNext(lockSale, func(*wire) { l.signal(l.in, syscall.SIGKILL) })
			l.expect(history.NoAnswer, l.in, l.buy)
			require.True(t, l.redis.HExists(t.Context(), fmt.Sprintf("seckill:order:{%d}", l.sale.voucher), fmt.Sprint(l.buy.buyer.id)).Val())
			require.EqualValues(t, 1, l.sale.stock())
			if next == "the same buyer" {
				l.expect(history.OK, l.instances[1], l.buy)
			}
			l.finish(l.instances[1])
		})
	}
}

func TestGateSentAgainUsesOneUnit(t *testing.T) {
	for name, lose := range map[string]func(*wire){"hung up": (*wire).loseReply, "silent": (*wire).swallowReply} {
		t.Run(name, func(t *testing.T) {
			l := newLone(t, 2)
			gate := l.in.redis.onEach(gateScript(t), func(n int64, w *wire) {
				if n == 1 {
					lose(w)
				}
			})
			l.expect(history.OK, l.in, l.buy)
			assert.Greater(t, gate.seen.Load(), int64(1))
			l.expect(history.OK, l.in, l.sale.purchase(l.sale.newBuyer()))
			l.finish(l.in)
		})
	}
}

func TestCounterSentAgainLeavesOnlyAGap(t *testing.T) {
	l := newLone(t, 1)
	l.in.redis.onNext(drawIDs, (*wire).loseReply)
	assert.Greater(t, l.expect(history.OK, l.in, l.buy).Order, l.first.Order)
	assert.EqualValues(t, 3, l.issued())
	l.finish(l.in)
}

// issued sums the daily counters, as a test may run across midnight.
func (r *rig) issued() (sum int64) {
	for _, key := range r.redis.Keys(r.t.Context(), drawIDs+"*").Val() {
		n, err := r.redis.Get(r.t.Context(), key).Int64()
		require.NoError(r.t, err)
		sum += n
	}
	return sum
}

func TestOrderStandsOnceWhenTheReplyToCommitIsLost(t *testing.T) {
	l := newLone(t, 1)
	l.in.sql.onNext(commitSale, (*wire).loseReply)
	won := l.expect(history.OK, l.in, l.buy)
	assert.EqualValues(t, 1, l.metric(`voucherd_unknown_commits_total{found="committed"}`))
	assert.Equal(t, won.Order, l.expect("already_ordered", l.in, l.buy).Order)
	l.expect("sold_out", l.in, l.sale.purchase(l.sale.newBuyer()))
	l.finish(l.in)
}

func TestPendingBuyerHearsTheTruthOnARetry(t *testing.T) {
	for _, c := range []struct {
		name               string
		committed, emptied bool
		truth              string
	}{
		{"committed", true, false, "already_ordered"},
		{"committed and Redis emptied", true, true, "already_ordered"},
		{"rolled back", false, false, history.OK},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := newLone(t, 1)
			l.in.sql.onNext(commitSale, func(w *wire) {
				part := func() {
					l.in.sql.parted.Store(true)
					w.hangUp()
				}
				if c.committed {
					w.onReply.Store(&part)
				} else {
					part()
				}
			})
			l.expect("order_pending", l.in, l.buy)
			l.await("the search to give up", func() bool { return l.metric(`voucherd_unknown_commits_total{found="unsettled"}`) == 1 })
			l.in.sql.mend()
			if c.emptied {
				require.NoError(t, l.redis.FlushAll(t.Context()).Err())
				l.expect("sold_out", l.instances[1], l.sale.purchase(l.sale.newBuyer()))
			}
			told := l.expect(c.truth, l.instances[1], l.buy)
			assert.Equal(t, []int64{told.Order}, harness.Column[int64](t, l.SQL, "SELECT id FROM tb_voucher_order WHERE user_id = ?", l.buy.buyer.id))
			l.finish(l.in)
		})
	}
}
