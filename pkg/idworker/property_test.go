package idworker

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"
)

// history drives three workers around midnight, and remembers what they issued.
type history struct {
	t       *testing.T
	random  *rand.Rand
	server  *miniredis.Miniredis
	now     time.Time
	start   func() *Worker
	workers [3]*Worker
	last    [3]int64
	highest int64
	stored  map[int64]bool
}

func newHistory(t *testing.T, seed uint64) *history {
	h := &history{t: t, now: midnight.Add(-6 * time.Second), stored: map[int64]bool{}}
	h.random = rand.New(rand.NewPCG(seed, 0)) // Seeded, so that a failure repeats.
	server, client := ownRedis(t, h.now)
	opts := Options{Recount: h.recount}
	if seed%2 == 1 {
		opts.Key = testKey
	}
	h.server, h.start = server, func() *Worker { return newWorker(t, client, opts) }
	for i := range h.workers {
		h.workers[i] = h.start()
	}
	return h
}

func (h *history) recount(_ context.Context, _ string, from, to time.Time) (n int64, _ error) {
	for id := range h.stored {
		if Floor(from) <= id && id < Floor(to) {
			n++
		}
	}
	return n, nil
}

// disturb may move the clock either way, or replace a worker.
func (h *history) disturb() {
	switch i := h.random.IntN(8); {
	case i == 0:
		i = h.random.IntN(3)
		h.workers[i], h.last[i] = h.start(), 0
	case i < 4:
		h.now = h.now.Add(time.Duration(h.random.IntN(5000)-2000) * time.Millisecond)
		h.server.SetTime(h.now)
	}
}

// draw checks the promise that holds whatever Redis does: a worker's IDs rise.
func (h *history) draw(i int) []int64 {
	ids := nextN(h.t, h.workers[i], "order", 1+h.random.IntN(20))
	require.Greater(h.t, ids[0], h.last[i])
	h.last[i] = ids[len(ids)-1]
	return ids
}

func (h *history) store(ids []int64) bool {
	for _, id := range ids {
		if h.stored[id] {
			return false
		}
	}
	for _, id := range ids {
		h.stored[id], h.highest = true, max(h.highest, id)
	}
	return true
}

func eachSeed(t *testing.T, test func(t *testing.T, h *history)) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, newHistory(t, seed)) })
	}
}

func TestIDsRiseAndAreCountedWhateverTheClockDoes(t *testing.T) {
	eachSeed(t, func(t *testing.T, h *history) {
		for range 60 {
			h.disturb()
			ids := h.draw(h.random.IntN(3))
			require.Greater(t, ids[0], h.highest)
			h.store(ids)
		}
		for _, from := range []time.Time{midnight.AddDate(0, 0, -1), midnight} {
			want, _ := h.recount(t.Context(), "order", from, from.AddDate(0, 0, 1))
			require.Equal(t, want, count(t, h.workers[0], "order", from))
		}
	})
}

func TestClashesEndWithinAFewTriesWhateverRedisLoses(t *testing.T) {
	eachSeed(t, func(t *testing.T, h *history) {
		restore := snapshot(t, h.server)
		for range 60 {
			h.disturb()
			switch h.random.IntN(10) {
			case 0:
				h.server.FlushAll()
			case 1:
				restore()
			case 2:
				restore = snapshot(t, h.server)
			}
			i := h.random.IntN(3)
			for try := 1; !h.store(h.draw(i)); try++ {
				require.Less(t, try, 3)
				h.workers[i].Skip("order")
			}
		}
	})
}
