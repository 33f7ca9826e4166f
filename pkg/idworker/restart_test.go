package idworker

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLostCounterRestartsFromTheRecountInALaterSecond(t *testing.T) {
	server, client := ownRedis(t, noon.Add(-time.Minute))
	w := newWorker(t, client, Options{})
	next(t, w, "order")
	server.SetTime(noon)
	nextN(t, w, "order", 6)

	server.FlushAll()
	fresh := newWorker(t, client, Options{Recount: recountOf(7)})
	assert.Equal(t, Floor(noon.Add(time.Second))|8, next(t, fresh, "order"))
	assert.EqualValues(t, 8, count(t, w, "order", noon))

	server.SetTime(noon.Add(5 * time.Second))
	assert.Equal(t, Floor(noon.Add(5*time.Second))|9, next(t, w, "order"))
}

func TestEitherKeyMayBeLostAlone(t *testing.T) {
	for which := range 2 {
		client, prefix := sharedRedis(t)
		w := newWorker(t, client, Options{Key: testKey})
		before := nextN(t, w, prefix, 3)[2]
		key := dayOf(Time(before).Unix(), time.UTC).keys(prefix)[which]
		require.NoError(t, client.Del(t.Context(), key).Err())

		after := next(t, w, prefix)
		assert.True(t, Time(after).After(Time(before)), key)
		assert.EqualValues(t, 4, countSince(t, w, prefix, before, after), key)
		assert.Greater(t, client.TTL(t.Context(), key).Val(), 399*24*time.Hour, key)
	}
}

func TestLossInTheLastSecondMovesToTheNextDay(t *testing.T) {
	server, client := ownRedis(t, midnight.Add(-2*time.Second))
	w := newWorker(t, client, Options{})
	assert.Equal(t, Floor(midnight.Add(-time.Second))|1, next(t, w, "order"))
	server.FlushAll()
	assert.Equal(t, Floor(midnight)|1, next(t, w, "order"))
	assert.EqualValues(t, 1, count(t, w, "order", noon))
}

func TestRepeatedLossWithinOneSecondRepeatsNoKeyedID(t *testing.T) {
	server, client := ownRedis(t, noon)
	// The recount lags, as it does while orders are not yet committed.
	opts := Options{Key: testKey, Recount: recountOf(5)}
	workers := []*Worker{newWorker(t, client, opts), newWorker(t, client, opts)}
	own := make([][]int64, 2)
	for i := range 10 {
		server.FlushAll()
		own[i%2] = append(own[i%2], nextN(t, workers[i%2], "order", 3)...)
	}
	assert.IsIncreasing(t, own[0])
	assert.IsIncreasing(t, own[1])
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(slices.Concat(own...)))), 30)
}

func TestWorkerStaysAboveItsLastIDAfterAnothersRestart(t *testing.T) {
	server, client := ownRedis(t, noon)
	w := newWorker(t, client, Options{})
	last := nextN(t, w, "order", 100)[99]
	server.FlushAll()
	require.Less(t, next(t, newWorker(t, client, Options{}), "order"), last)
	assert.Greater(t, next(t, w, "order"), last)
}

func TestOlderSnapshotIsNoticedAndRepaired(t *testing.T) {
	server, client := ownRedis(t, noon)
	w := newWorker(t, client, Options{Key: testKey})
	next(t, w, "order")
	restore := snapshot(t, server)
	last := nextN(t, w, "order", 50)[49]

	restore()
	assert.Greater(t, next(t, w, "order"), last)
	assert.EqualValues(t, 52, count(t, w, "order", noon))
}

func TestSkipLeavesAClashAtOnce(t *testing.T) {
	server, client := ownRedis(t, noon)
	opts := Options{Key: testKey}
	idle, busy := newWorker(t, client, opts), newWorker(t, client, opts)
	next(t, idle, "order")
	restore := snapshot(t, server)
	stored := nextN(t, busy, "order", 500)

	// The idle worker saw nothing after the snapshot, so it cannot notice the loss.
	restore()
	require.Contains(t, stored, next(t, idle, "order"))
	idle.Skip("order")
	server.SetError("ERR a failed draw must not use the skip up")
	_, err := idle.Next(t.Context(), "order")
	require.Error(t, err)
	server.SetError("")

	id := next(t, idle, "order")
	assert.Greater(t, id, stored[499])
	assert.Equal(t, id+1, next(t, idle, "order"))
}

func TestSlowRecountRunsOnceAndOutlivesItsCallers(t *testing.T) {
	_, client := ownRedis(t, noon)
	var calls atomic.Int64
	started, release := make(chan struct{}, 10), make(chan struct{})
	w := newWorker(t, client, Options{Recount: func(ctx context.Context, prefix string, _, _ time.Time) (int64, error) {
		if prefix == "other" {
			return 0, nil
		}
		calls.Add(1)
		started <- struct{}{}
		<-release
		return 41, ctx.Err()
	}})

	first, giveUp := context.WithCancel(t.Context())
	go func() {
		<-started
		giveUp()
	}()
	_, err := w.Next(first, "order")
	require.ErrorIs(t, err, context.Canceled)
	for range 3 {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		_, err = w.Next(ctx, "order")
		cancel()
		require.ErrorIs(t, err, context.DeadlineExceeded)
	}
	assert.EqualValues(t, 1, sequence(next(t, w, "other")))

	close(release)
	assert.GreaterOrEqual(t, sequence(next(t, w, "order")), int64(42))
	assert.EqualValues(t, 1, calls.Load())
}

func TestRecountThatNeverEndsCostsOnlyTheCount(t *testing.T) {
	_, client := ownRedis(t, noon)
	w := newWorker(t, client, Options{Recount: func(ctx context.Context, _ string, _, _ time.Time) (int64, error) {
		<-ctx.Done()
		return 0, ctx.Err()
	}})
	w.recountLimit = time.Millisecond
	assert.Equal(t, Floor(noon.Add(time.Second))|1, next(t, w, "order"))
}

func TestFailedRecountIsReportedAndTriedAgain(t *testing.T) {
	_, client := ownRedis(t, noon)
	answers := []func() (int64, error){
		func() (int64, error) { return 0, errors.New("SQL is down") },
		func() (int64, error) { panic("a bug") },
		func() (int64, error) { return -1, nil },
		func() (int64, error) { return 9, nil },
	}
	w := newWorker(t, client, Options{Recount: func(context.Context, string, time.Time, time.Time) (int64, error) {
		answer := answers[0]
		answers = answers[1:]
		return answer()
	}})
	for _, want := range []string{"SQL is down", "a bug", "negative"} {
		_, err := w.Next(t.Context(), "order")
		require.ErrorContains(t, err, want)
	}
	assert.EqualValues(t, 10, sequence(next(t, w, "order")))
}

func TestLateRestartDoesNotDisturbAnEarlierOne(t *testing.T) {
	_, client := ownRedis(t, noon)
	var quick []int64
	slow := newWorker(t, client, Options{Recount: func(ctx context.Context, prefix string, _, _ time.Time) (_ int64, err error) {
		quick, err = newWorker(t, client, Options{}).NextN(ctx, prefix, 5)
		return 2, err
	}})
	id := next(t, slow, "order")
	assert.Equal(t, quick[4]+1, id)
}
