//go:build linux

package faults_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

func TestStoppedServerAnswersEveryRequestInFlight(t *testing.T) {
	c := newCrowd(newRig(t, "mysql"), briskPace, 1)
	in := c.instances[0]
	process := in.process.Load()

	release := c.steady.lock()
	waiting := c.pileUp(in, 20)
	signalled := time.Now()
	c.signal(in, syscall.SIGTERM)
	c.await("the listener to close", func() bool { return !listens(process) })
	release()
	c.awaitClosed("the server's exit", process.Exited)
	assert.Zero(t, process.Cmd.ProcessState.ExitCode())
	assert.NotContains(t, process.Stderr.String(), "cutting off")

	c.recover(c.instances[1])
	c.finish()
	inFlight := func(try history.Try) bool {
		return try.Instance == in.index && slices.Contains(waiting, try.Buyer) && try.End.After(signalled)
	}
	h := c.steady.history()
	assert.Positive(t, h.Count(func(try history.Try) bool { return inFlight(try) && bought(try) }))
	assert.Zero(t, h.Count(func(try history.Try) bool { return inFlight(try) && try.Code == history.NoAnswer }))
}

// pileUp has n new buyers try the steady sale once, and returns their IDs when the
// gate has marked them all. By then the instance has surely read their requests.
func (c *crowd) pileUp(in *instance, n int) (buyers []int64) {
	for range n {
		b := c.steady.newBuyer()
		buyers = append(buyers, b.id)
		c.visits.Go(func() { c.steady.try(in, c.steady.purchase(b)) })
	}
	marks := fmt.Sprintf("seckill:order:{%d}", c.steady.voucher)
	for _, id := range buyers {
		c.await("the gate's mark", func() bool { return c.redis.HExists(c.t.Context(), marks, fmt.Sprint(id)).Val() })
	}
	return buyers
}

func listens(p *harness.Process) bool {
	conn, err := net.Dial("tcp", strings.TrimPrefix(p.URL, "http://"))
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// The stores never left, so the other instance's 10 s start with the fault, which lasts until all is sold.
func TestVanishedHolderOfTheStockLockStrandsNothing(t *testing.T) {
	for name, vanish := range map[string]func(*rig, *instance, *wire){
		"frozen": func(r *rig, in *instance, w *wire) {
			r.signal(in, syscall.SIGSTOP)
			w.drop()
		},
		"cut off": func(_ *rig, in *instance, _ *wire) {
			in.sql.parted.Store(true)
			in.redis.parted.Store(true)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCrowd(newRig(t, "mysql"), briskPace, 2)
			in := c.instances[0]
			c.awaitClosed("a purchase under the lock", in.sql.onNext(commitOf(c.steady.voucher), func(w *wire) { vanish(c.rig, in, w) }))
			c.recover(c.instances[1])
			h := c.steady.history()
			require.Positive(t, h.Count(func(try history.Try) bool { return try.Instance == 1 && try.Code == "busy" }), "the lock was not held")
			c.thaw(in)
			mend([]*link{in.sql, in.redis})()
			c.finish()
		})
	}
}
