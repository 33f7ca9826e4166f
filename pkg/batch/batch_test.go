package batch_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/pkg/batch"
)

var roomy = batch.Limits{Batch: 100, Lane: 100, Total: 100, Timeout: time.Minute}

// rig is a Batcher that multiplies by ten, and whose batches wait to be taken
// by the test. It lives in a synctest bubble, where time is simulated.
type rig struct {
	*batch.Batcher[string, int, int]
	batches map[string]chan []int
}

type result struct {
	out int
	err error
}

func newRig(limits batch.Limits) rig {
	batches := map[string]chan []int{"a": make(chan []int), "b": make(chan []int)}
	return rig{batch.New(limits, func(ctx context.Context, key string, in, out []int) error {
		select {
		case batches[key] <- in:
		case <-ctx.Done():
			return ctx.Err()
		}
		for i, n := range in {
			if n < 0 {
				return errors.New("negative")
			}
			out[i] = 10 * n
		}
		return nil
	}), batches}
}

// do returns once the item is queued, running or refused.
func (r rig) do(ctx context.Context, key string, in int) <-chan result {
	done := make(chan result, 1)
	go func() {
		out, err := r.Do(ctx, key, in)
		done <- result{out, err}
	}()
	synctest.Wait()
	return done
}

// finish lets the running batch of key end, and returns its items.
func (r rig) finish(key string) []int {
	defer synctest.Wait()
	return <-r.batches[key]
}

func TestLoneCallerWaitsForNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := newRig(roomy), time.Now()
		done := r.do(t.Context(), "a", 1)
		assert.Equal(t, []int{1}, r.finish("a"))
		assert.Equal(t, result{out: 10}, <-done)
		assert.Zero(t, time.Since(start))
	})
}

func TestQueuedItemsRunInOrderInCappedBatches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := roomy
		limits.Batch = 3
		r := newRig(limits)
		var results []<-chan result
		for n := range 6 {
			results = append(results, r.do(t.Context(), "a", n))
		}
		for _, want := range [][]int{{0}, {1, 2, 3}, {4, 5}} {
			assert.Equal(t, want, r.finish("a"))
		}
		for n, done := range results {
			assert.Equal(t, result{out: 10 * n}, <-done)
		}
	})
}

func TestFullQueueRefusesAtOnceAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(batch.Limits{Batch: 10, Lane: 2, Total: 3, Timeout: time.Minute})
		for n := range 3 {
			r.do(t.Context(), "a", n)
		}
		require.ErrorIs(t, (<-r.do(t.Context(), "a", 3)).err, batch.ErrFull, "the lane's cap")
		r.do(t.Context(), "b", 4)
		r.do(t.Context(), "b", 5)
		require.ErrorIs(t, (<-r.do(t.Context(), "b", 6)).err, batch.ErrFull, "the total cap")

		r.finish("a")
		r.do(t.Context(), "b", 7)
		assert.Equal(t, [][]int{{1, 2}, {4}, {5, 7}}, [][]int{r.finish("a"), r.finish("b"), r.finish("b")})
	})
}

func TestWithdrawnItemNeverRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(roomy)
		ctx, cancel := context.WithCancel(t.Context())
		r.do(t.Context(), "a", 0)
		before, gone, after := r.do(t.Context(), "a", 1), r.do(ctx, "a", 2), r.do(t.Context(), "a", 3)
		r.do(t.Context(), "b", 0)
		alone := r.do(ctx, "b", 4)
		cancel()
		for _, done := range []<-chan result{gone, alone, r.do(ctx, "a", 5)} {
			err := (<-done).err
			require.ErrorIs(t, err, batch.ErrWithdrawn)
			require.ErrorIs(t, err, context.Canceled)
		}

		assert.Equal(t, [][]int{{0}, {1, 3}, {0}}, [][]int{r.finish("a"), r.finish("a"), r.finish("b")})
		assert.Equal(t, []result{{out: 10}, {out: 30}}, []result{<-before, <-after})
		r.do(t.Context(), "b", 6)
		assert.Equal(t, []int{6}, r.finish("b"), "a batch with no callers left is not run")
	})
}

func TestAbandonedItemStillRunsForTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(roomy)
		ctx, cancel := context.WithCancel(t.Context())
		r.do(t.Context(), "a", 0)
		gone, other := r.do(ctx, "a", 1), r.do(t.Context(), "a", 2)
		r.finish("a")
		cancel()
		err := (<-gone).err
		require.ErrorIs(t, err, batch.ErrAbandoned)
		require.ErrorIs(t, err, context.Canceled)

		assert.Equal(t, []int{1, 2}, r.finish("a"))
		assert.Equal(t, result{out: 20}, <-other)
	})
}

func TestStalledLaneHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(roomy)
		stalled, free := r.do(t.Context(), "a", 1), r.do(t.Context(), "b", 2)
		r.finish("b")
		assert.Equal(t, result{out: 20}, <-free)
		assert.Empty(t, stalled)
		r.finish("a")
	})
}

func TestErrorFailsItsBatchOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(roomy)
		r.do(t.Context(), "a", 0)
		good, bad := r.do(t.Context(), "a", 1), r.do(t.Context(), "a", -1)
		r.finish("a")
		later := r.do(t.Context(), "a", 2)
		r.finish("a")
		r.finish("a")
		for _, got := range []result{<-good, <-bad} {
			require.EqualError(t, got.err, "negative")
			assert.Zero(t, got.out)
		}
		assert.Equal(t, result{out: 20}, <-later)
	})
}

func TestEachBatchHasItsOwnDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, start := newRig(roomy), time.Now()
		for i, done := range []<-chan result{r.do(t.Context(), "a", 1), r.do(t.Context(), "a", 2)} {
			require.ErrorIs(t, (<-done).err, context.DeadlineExceeded)
			assert.Equal(t, time.Duration(i+1)*roomy.Timeout, time.Since(start))
		}
	})
}

func TestCloseDrainsTheQueueAndRefusesMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(roomy)
		r.do(t.Context(), "a", 1)
		queued := r.do(t.Context(), "a", 2)
		closed := make(chan bool, 1)
		go func() {
			r.Close()
			closed <- true
		}()
		synctest.Wait()
		require.ErrorIs(t, (<-r.do(t.Context(), "b", 3)).err, batch.ErrClosed)

		r.finish("a")
		assert.Empty(t, closed)
		r.finish("a")
		assert.Len(t, closed, 1)
		assert.Equal(t, result{out: 20}, <-queued)
	})
}

func TestPanicBecomesAnErrorAndTheLaneLivesOn(t *testing.T) {
	b := batch.New(roomy, func(_ context.Context, _ string, in, out []int) error {
		out[0] = 100 / in[0]
		return nil
	})
	_, err := b.Do(t.Context(), "a", 0)
	require.ErrorContains(t, err, "divide by zero")
	out, err := b.Do(t.Context(), "a", 4)
	require.NoError(t, err)
	assert.Equal(t, 25, out)
}

func TestLimitsMustBePositive(t *testing.T) {
	for _, limits := range []batch.Limits{
		{Lane: 1, Total: 1, Timeout: 1}, {Batch: 1, Total: 1, Timeout: 1},
		{Batch: 1, Lane: 1, Timeout: 1}, {Batch: 1, Lane: 1, Total: 1},
	} {
		assert.Panics(t, func() { newRig(limits) }, "%+v", limits)
	}
}
