package idworker

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"
)

// host has a clock and a link to Redis of its own.
type host struct {
	worker            *Worker
	cut               *atomic.Bool
	start             func()
	skew              time.Duration
	last, lastOfRedis int64
}

// fleet drives many hosts around midnight, with no primary key to catch a repeat.
type fleet struct {
	t      *testing.T
	random *rand.Rand
	server *miniredis.Miniredis
	now    time.Time
	hosts  [8]*host
	stored map[int64]bool
	source map[bool]int // how many draws were fallback ones, and how many not
}

func newFleet(t *testing.T, seed uint64) *fleet {
	f := &fleet{t: t, random: rand.New(rand.NewPCG(seed, 1)), now: midnight.Add(-15 * time.Second), stored: map[int64]bool{}, source: map[bool]int{}}
	f.server, _ = ownRedis(t, f.now)
	table := sequenceTable(t, f.now)
	table.Recount = f.recount(isFallback)
	for i := range f.hosts {
		h, fallback := &host{}, *table
		fallback.Now = func() time.Time { return f.now.Add(h.skew) }
		client, cut := linkTo(t, f.server.Addr())
		h.cut, h.start = cut, func() {
			h.last, h.lastOfRedis, h.worker = 0, 0, newWorker(t, client, Options{Key: testKey, Recount: f.recount(anyID), Fallback: &fallback})
		}
		h.start()
		f.hosts[i] = h
	}
	return f
}

func anyID(int64) bool { return true }

func (f *fleet) recount(match func(int64) bool) recountFunc {
	return func(_ context.Context, _ string, from, to time.Time) (n int64, _ error) {
		for id := range f.stored {
			if Floor(from) <= id && id < Floor(to) && match(id) {
				n++
			}
		}
		return n, nil
	}
}

func (f *fleet) anyHost() *host { return f.hosts[f.random.IntN(len(f.hosts))] }

// disturb may step a clock either way, cut or mend a link, replace a worker, or have one catch up.
func (f *fleet) disturb() {
	switch h := f.anyHost(); f.random.IntN(10) {
	case 0:
		h.start()
	case 1, 2:
		h.cut.Store(!h.cut.Load())
	case 3:
		h.skew = time.Duration(f.random.IntN(8000)-4000) * time.Millisecond
	case 4, 5:
		f.now = f.now.Add(time.Duration(f.random.IntN(4000)-1500) * time.Millisecond)
		f.server.SetTime(f.now)
	case 6:
		if !h.cut.Load() {
			require.NoError(f.t, h.worker.CatchUp(f.t.Context(), "order"))
		}
	}
}

func (f *fleet) draw() {
	h := f.anyHost()
	ids := nextN(f.t, h.worker, "order", 1+f.random.IntN(20))
	require.GreaterOrEqual(f.t, ids[0]>>32, h.last>>32, "a worker's seconds never fall")
	if !h.cut.Load() {
		require.Greater(f.t, ids[0], max(h.last, h.lastOfRedis))
		h.lastOfRedis = ids[len(ids)-1]
	}
	for _, id := range ids {
		require.False(f.t, f.stored[id], "%d was issued twice", id)
		require.Equal(f.t, h.cut.Load(), isFallback(id))
		require.Equal(f.t, h.cut.Load(), id&FallbackMask == FallbackBits)
		require.GreaterOrEqual(f.t, sequence(id), int64(1<<29), "a bare counter's range")
		f.stored[id], h.last = true, id
	}
	f.source[h.cut.Load()]++
}

// catchUp has every worker catch up, once Redis's clock has reached all days. It checks that each stored ID then counts once.
func (f *fleet) catchUp() {
	require.Positive(f.t, min(f.source[true], f.source[false]), "both sources must have been used")
	f.now = midnight.Add(time.Hour)
	f.server.SetTime(f.now)
	for _, h := range f.hosts {
		h.cut.Store(false)
		require.NoError(f.t, h.worker.CatchUp(f.t.Context(), "order"))
	}
	for _, from := range []time.Time{midnight.AddDate(0, 0, -1), midnight} {
		require.NoError(f.t, f.hosts[0].worker.CatchUp(f.t.Context(), "order", from)) // for the workers that are gone
		want, _ := f.recount(anyID)(f.t.Context(), "order", from, from.AddDate(0, 0, 1))
		require.Equal(f.t, want, count(f.t, f.hosts[0].worker, "order", from))
	}
}

func TestBothSourcesTogetherNeverRepeatAnIDAndCountEachOnce(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f := newFleet(t, seed)
			for range 200 {
				f.disturb()
				if seed%2 == 1 && f.random.IntN(40) == 0 {
					f.server.FlushAll()
				}
				f.draw()
			}
			f.catchUp()
		})
	}
}
