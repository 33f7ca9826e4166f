//go:build linux

package faults_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/e2e/faults/history"
	"github.com/voucherd/voucherd/e2e/harness"
)

func numberFromEnv(t *testing.T, name, otherwise string) uint64 {
	n, err := strconv.ParseUint(cmp.Or(os.Getenv(name), otherwise), 10, 64)
	require.NoError(t, err, "%s must be a whole number", name)
	return n
}

// The seed fixes each round's faults, their timing and the buyers' plans, but not how requests interleave.
func TestSaleSurvivesMixedFaults(t *testing.T) {
	harness.NeedStack(t)
	seed := numberFromEnv(t, "VOUCHERD_TEST_CHAOS_SEED", "1")
	end := time.Now().Add(time.Duration(numberFromEnv(t, "VOUCHERD_TEST_CHAOS_SECONDS", "10")) * time.Second)
	for round := uint64(0); round == 0 || time.Now().Before(end) && !t.Failed(); round++ {
		t.Run(fmt.Sprintf("seed %d round %d", seed, round), func(t *testing.T) { mixFaults(t, rand.New(rand.NewPCG(seed, round))) })
	}
}

// mixFaults overlaps a fault of each kind.
func mixFaults(t *testing.T, random *rand.Rand) {
	c := newCrowd(newRig(t, "mysql"), briskPace, random.Uint64())
	begin := func(kind []fault) struck {
		f := kind[random.IntN(len(kind))]
		t.Log(f.name)
		return f.begin(c.rig)
	}
	linger := func() { time.Sleep(time.Duration(100+random.IntN(1400)) * time.Millisecond) }

	// A server's fault waits for an order, and its restart needs the stores, so it lies around the others.
	server := begin(serverFaults)
	var stores []struck
	for _, i := range random.Perm(2) {
		stores = append(stores, begin([][]fault{redisFaults, sqlFaults}[i]))
		linger()
	}
	for _, i := range random.Perm(2) {
		linger()
		stores[i].end()
	}
	c.await("evidence of the server's fault", server.shown)
	server.end()
	c.recover(c.instances[:]...)
	c.finish()
}

// Every sale test has such orders. This one makes sure that each move is among them, while commits are in doubt.
func TestEveryMoveAddsUpUnderFaults(t *testing.T) {
	r := newRig(t, "mysql")
	doubtful := r.newSale(scarceUnits, severalUnits[0])
	c := newCrowd(r, briskPace, 3)
	began := time.Now()
	lost, emptied := c.loseReplies(c.sqlLinks(), commit), emptyRedis(c.rig)
	c.await("every kind of move", func() bool {
		kinds := c.Int(t, `SELECT COUNT(DISTINCT move, pay_type) FROM tb_order_event WHERE create_time > ? AND (move, pay_type) IN
			(('pay', 1), ('pay', 2), ('cancel', 0), ('expire', 0), ('redeem', 1), ('refund', 1), ('refund', 2), ('pay', 5), ('refund', 5))`, began)
		return kinds == 9 && lost.shown() && emptied.shown()
	})
	c.await("a unit above the limit", c.saw("limit_reached"))
	lost.end()
	// Lost replies leave a later unit in doubt only by chance, and the crowd may have left before they do.
	c.await("a later unit in doubt", func() bool {
		doubtful.loseCommitOfUnit(c.instances[0], 2)
		return c.count(func(try history.Try) bool { return try.Unit > 1 && try.Outcome() == history.Unknown }) > 0
	})
	emptied.end()
	c.recover(c.instances[:]...)
	c.finish()
}

// loseCommitOfUnit has a new buyer ask for a unit, and cuts the instance off from MySQL at that COMMIT until the buyer has an answer.
func (s *sale) loseCommitOfUnit(in *instance, unit int) {
	defer in.sql.mend()
	in.sql.onNext(fmt.Sprintf(`(?s)INSERT INTO tb_voucher_order .*\b%d\b.*;COMMIT$`, s.price), func(w *wire) {
		in.sql.parted.Store(true)
		w.hangUp()
	})
	s.try(in, s.purchaseOfUnit(s.newBuyer(), unit))
}
