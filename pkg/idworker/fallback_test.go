package idworker

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"net"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"
)

// sequenceTable returns a Fallback on a new database, with a clock that stands at now.
func sequenceTable(t *testing.T, now time.Time) *Fallback {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "ids.db")+"?_pragma=busy_timeout(60000)&_pragma=synchronous(OFF)")
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	_, err = db.Exec("CREATE TABLE tb_sequence (name VARCHAR(160) NOT NULL PRIMARY KEY, value BIGINT NOT NULL)")
	require.NoError(t, err)
	return &Fallback{DB: db, Table: "tb_sequence", Now: func() time.Time { return now }}
}

// linkTo is one host's way to Redis, which fails each call while cut is set.
func linkTo(t *testing.T, addr string) (client *redis.Client, cut *atomic.Bool) {
	client, cut = redis.NewClient(&redis.Options{Addr: addr, ContextTimeoutEnabled: true}), new(atomic.Bool)
	t.Cleanup(func() { _ = client.Close() })
	client.AddHook(hook(func(ctx context.Context, cmd redis.Cmder, send redis.ProcessHook) error {
		if cut.Load() {
			return io.EOF
		}
		return send(ctx, cmd)
	}))
	return client, cut
}

func withoutRedis(t *testing.T, f *Fallback) *Worker {
	client, cut := linkTo(t, "127.0.0.1:0")
	cut.Store(true)
	return newWorker(t, client, Options{Key: testKey, Fallback: f})
}

func isFallback(id int64) bool { return 1<<29 <= sequence(id) && sequence(id) < 1<<30 }

func setSequence(t *testing.T, f *Fallback, value int64) {
	_, err := f.DB.Exec("REPLACE INTO tb_sequence VALUES ('icr:order:2026:11:11', ?)", value)
	require.NoError(t, err)
}

func TestFallbackNeedsAKeyAndATable(t *testing.T) {
	_, client := ownRedis(t, noon)
	db := sequenceTable(t, noon).DB
	for cause, opts := range map[string]Options{
		"needs a Key":  {Fallback: &Fallback{DB: db, Table: "tb_sequence"}},
		"DB is nil":    {Key: testKey, Fallback: &Fallback{Table: "tb_sequence"}},
		"table's name": {Key: testKey, Fallback: &Fallback{DB: db}},
		`"t; DROP t"`:  {Key: testKey, Fallback: &Fallback{DB: db, Table: "t; DROP t"}},
	} {
		_, err := New(client, opts)
		assert.ErrorContains(t, err, cause)
	}
	_, err := withoutRedis(t, &Fallback{DB: db, Table: "missing"}).Next(t.Context(), "order")
	assert.ErrorContains(t, err, "no such table: missing")
}

func TestRacingWorkersNeverShareABlock(t *testing.T) {
	f := sequenceTable(t, noon)
	var issued [8][]int64
	var all sync.WaitGroup
	for i := range issued {
		w := withoutRedis(t, f)
		all.Go(func() {
			for range 5 {
				ids, err := w.NextN(t.Context(), "order", blockSize/2+1)
				assert.NoError(t, err)
				issued[i] = append(issued[i], ids...)
			}
		})
	}
	all.Wait()
	assert.Len(t, slices.Compact(slices.Sorted(slices.Values(slices.Concat(issued[:]...)))), 8*5*(blockSize/2+1))
}

func TestFallbackIDsHideTheVolume(t *testing.T) {
	now, f := noon, sequenceTable(t, noon)
	f.Now = func() time.Time { return now }
	w := withoutRedis(t, f)
	var eighths [8]int
	for range 800 {
		now = now.Add(time.Second)
		id := next(t, w, "order")
		require.True(t, isFallback(id))
		require.Equal(t, now, Time(id))
		eighths[(sequence(id)-1<<29)>>26]++
	}
	for _, n := range eighths {
		assert.InDelta(t, 100, n, 40, "%v", eighths)
	}
}

func TestARangeThatWouldWrapMovesToTheNextSecond(t *testing.T) {
	f := sequenceTable(t, noon)
	setSequence(t, f, 1<<30-fallbackSequence(testKey, "order", noon.Unix(), 0)-3)
	w := withoutRedis(t, f)

	fits, moved := nextN(t, w, "order", 2), nextN(t, w, "order", 2)

	assert.Equal(t, Floor(noon)+1<<30-2, fits[1])
	assert.Equal(t, noon.Add(time.Second), Time(moved[0]))
	assert.True(t, isFallback(moved[1]))
}

func TestTheDaysLastSecondMayBePassedOver(t *testing.T) {
	last := midnight.Add(-time.Second)
	f := sequenceTable(t, last)
	setSequence(t, f, 1<<30-fallbackSequence(testKey, "order", last.Unix(), 0)-1)

	assert.Equal(t, midnight, Time(nextN(t, withoutRedis(t, f), "order", 2)[0]))
}

func TestAFlappingRedisDoesNotMoveIDsAhead(t *testing.T) {
	server, _ := ownRedis(t, noon)
	client, cut := linkTo(t, server.Addr())
	f, reported := sequenceTable(t, noon), int64(0)
	f.Used = func(_ string, n int64, cause error) {
		assert.ErrorIs(t, cause, io.EOF)
		reported += n
	}
	w := newWorker(t, client, Options{Key: testKey, Recount: recountOf(0), Fallback: f})
	for i := range 100 {
		cut.Store(i%2 == 1)
		require.Equal(t, noon, Time(next(t, w, "order")))
	}
	assert.EqualValues(t, 50, reported)
}

func TestADaysFallbackSequenceEndsInAnErrorNotAWrap(t *testing.T) {
	f := sequenceTable(t, noon)
	setSequence(t, f, 1<<29-blockSize)
	w := withoutRedis(t, f)
	nextN(t, w, "order", blockSize)

	_, err := w.Next(t.Context(), "order")

	assert.ErrorIs(t, err, ErrOverflow)
}

func TestManualFallbackTouchesSQLOnlyInReserve(t *testing.T) {
	f := sequenceTable(t, noon)
	f.Manual = true
	w := withoutRedis(t, f)
	_, err := w.Next(t.Context(), "order")
	require.ErrorIs(t, err, ErrNoBlock)
	require.NoError(t, w.Reserve(t.Context(), "order"))

	require.NoError(t, f.DB.Close())

	assert.NoError(t, w.Reserve(t.Context(), "order"), "another caller has the block already")
	nextN(t, w, "order", blockSize)
	_, err = w.Next(t.Context(), "order")
	assert.ErrorIs(t, err, ErrNoBlock)
}

func TestSkipLeavesABlockThatSQLGaveOutTwice(t *testing.T) {
	f := sequenceTable(t, noon)
	w, other := withoutRedis(t, f), withoutRedis(t, f)
	taken := next(t, w, "order")
	setSequence(t, f, 0)
	require.Equal(t, taken, next(t, other, "order"))

	w.Skip("order")
	other.Skip("order")

	mine, theirs := next(t, w, "order"), next(t, other, "order")
	assert.NotEqual(t, mine, theirs)
	assert.Equal(t, noon.Add(time.Second), Time(mine))
}

func TestASilentRedisIsLeftAfterTheTimeout(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	client, _ := linkTo(t, silent.Addr().String())
	w := newWorker(t, client, Options{Key: testKey, Timeout: 50 * time.Millisecond, Fallback: sequenceTable(t, noon)})

	assert.True(t, isFallback(next(t, w, "order")))
}

func TestASilentRedisIsTriedAgainAfterARest(t *testing.T) {
	f := sequenceTable(t, noon)
	synctest.Test(t, func(t *testing.T) {
		client := redis.NewClient(&redis.Options{Addr: "127.0.0.1:0"})
		defer client.Close()
		client.AddHook(hook(func(ctx context.Context, _ redis.Cmder, _ redis.ProcessHook) error {
			<-ctx.Done()
			return ctx.Err()
		}))
		w := newWorker(t, client, Options{Key: testKey, Timeout: time.Second, Fallback: f})
		wait := func() time.Duration {
			began := time.Now()
			assert.True(t, isFallback(next(t, w, "order")))
			return time.Since(began)
		}

		assert.Equal(t, time.Second, wait(), "once, though a block had to be reserved")
		time.Sleep(time.Second - time.Millisecond)
		assert.Zero(t, wait())
		time.Sleep(time.Millisecond)
		assert.Equal(t, time.Second, wait())
	})
}

func TestFallbackServesWhileACounterCannotStart(t *testing.T) {
	for name, hangs := range map[string]bool{"Recount hangs": true, "Recount fails": false} {
		t.Run(name, func(t *testing.T) {
			_, client := ownRedis(t, noon)
			mended := make(chan struct{})
			w := newWorker(t, client, Options{Key: testKey, Timeout: time.Second, Fallback: sequenceTable(t, noon),
				Recount: func(context.Context, string, time.Time, time.Time) (int64, error) {
					if hangs {
						<-mended
					}
					select {
					case <-mended:
						return 0, nil
					default:
						return 0, errors.New("no store")
					}
				}})
			for range 3 {
				assert.True(t, isFallback(next(t, w, "order")))
			}
			close(mended)
			assert.Eventually(t, func() bool { return !isFallback(next(t, w, "order")) }, time.Minute, time.Millisecond)
		})
	}
}

func TestAHostWhoseClockIsFarAheadDoesNotMoveRedisOn(t *testing.T) {
	server, direct := ownRedis(t, noon)
	client, cut := linkTo(t, server.Addr())
	f := sequenceTable(t, noon.AddDate(0, 0, 2))
	f.Recount = recountOf(0)
	w := newWorker(t, client, Options{Key: testKey, Recount: recountOf(0), Fallback: f})
	cut.Store(true)
	require.Equal(t, f.Now(), Time(next(t, w, "order")))
	cut.Store(false)

	require.NoError(t, w.CatchUp(t.Context(), "order"))

	assert.Equal(t, noon, Time(next(t, w, "order")))
	server.SetTime(noon.AddDate(0, 0, 1))
	assert.Equal(t, noon.AddDate(0, 0, 1), Time(next(t, newWorker(t, direct, Options{Key: testKey}), "order")))
}
