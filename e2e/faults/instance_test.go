//go:build linux

package faults_test

import (
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
)

func TestStoppedServerAnswersEveryRequestInFlight(t *testing.T) {
	c := newCrowd(newRig(t, "mysql"), 1)
	in := c.instances[0]
	process := in.process.Load()

	// Purchases pile up behind the lock. Those sent in its first half have surely been read by the time of the signal.
	const half = 300 * time.Millisecond
	release := c.steady.lock()
	time.Sleep(2 * half)
	signalled := time.Now()
	c.signal(in, syscall.SIGTERM)
	time.Sleep(half / 2)
	release()
	c.awaitClosed("the server's exit", process.Exited)
	assert.Zero(t, process.Cmd.ProcessState.ExitCode())
	assert.NotContains(t, process.Stderr.String(), "cutting off")

	c.recover(c.instances[1])
	c.finish()
	inFlight := func(try history.Try) bool {
		return try.Instance == in.index && try.Start.Before(signalled.Add(-half)) && try.End.After(signalled)
	}
	assert.Positive(t, c.count(func(try history.Try) bool { return inFlight(try) && bought(try) }))
	assert.Zero(t, c.count(func(try history.Try) bool { return inFlight(try) && try.Code == history.NoAnswer }))
}

// The stores never left, so the other instance's 10 s start with the fault, which lasts until all is sold.
func TestVanishedHolderOfTheStockLockStrandsNothing(t *testing.T) {
	for name, vanish := range map[string]func(*rig, *instance){
		"frozen": func(r *rig, in *instance) { r.signal(in, syscall.SIGSTOP) },
		"cut off": func(_ *rig, in *instance) {
			in.sql.parted.Store(true)
			in.redis.parted.Store(true)
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCrowd(newRig(t, "mysql"), 2)
			in := c.instances[0]
			c.awaitClosed("a purchase under the lock", in.sql.onNext(lockOf(c.steady.voucher), func(w *wire) {
				w.onReply.Store(new(sync.OnceFunc(func() { vanish(c.rig, in) })))
			}))
			c.recover(c.instances[1])
			h := c.steady.history()
			require.Positive(t, h.Count(func(try history.Try) bool { return try.Instance == 1 && try.Code == "busy" }), "the lock was not held")
			c.thaw(in)
			mend([]*link{in.sql, in.redis})()
			c.finish()
		})
	}
}
