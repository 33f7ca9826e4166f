package turns

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var limits = Limits{Running: 2, RunningPerKey: 1, WaitingPerKey: 2, WorkTime: time.Second}

func take(t *testing.T, q *Queue[string], key string) context.Context {
	t.Helper()
	turn, err := q.Take(t.Context(), key)
	require.NoError(t, err)
	return turn
}

// lineUp adds a caller who says their name when their turn comes, and then ends it.
func lineUp(t *testing.T, q *Queue[string], key, name string, served chan<- string) {
	go func() {
		if turn, err := q.Take(t.Context(), key); assert.NoError(t, err) {
			served <- name
			End(turn)
		}
	}()
	synctest.Wait()
}

func TestAFloodedKeyIsRefusedAndLeavesTurnsToOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, served := NewQueue[string](limits), make(chan string)
		first := take(t, q, "flood")
		lineUp(t, q, "flood", "second", served)
		lineUp(t, q, "flood", "third", served)

		_, err := q.Take(t.Context(), "flood")
		require.ErrorIs(t, err, ErrNoTurn)
		End(take(t, q, "other"))

		End(first)
		assert.Equal(t, []string{"second", "third"}, []string{<-served, <-served})
		synctest.Wait()
		assert.Zero(t, q.Callers())
		assert.Empty(t, q.shares)
	})
}

func TestANewKeyDoesNotWaitBehindAnotherKeysLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, served := NewQueue[string](limits), make(chan string)
		flood, _ := take(t, q, "flood"), take(t, q, "stalled")
		lineUp(t, q, "flood", "flood", served)
		lineUp(t, q, "new", "new", served)

		End(flood)
		assert.Equal(t, []string{"new", "flood"}, []string{<-served, <-served})
	})
}

func TestACallerGivesUpWhileThereIsStillTimeToWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := NewQueue[string](limits)
		a, _ := take(t, q, "a"), take(t, q, "b")
		for _, key := range []string{"a", "c"} { // one waits for its share, the other for the whole
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
			start := time.Now()
			_, err := q.Take(ctx, key)
			cancel()
			require.ErrorIs(t, err, ErrNoTurn)
			assert.Equal(t, 2*time.Second, time.Since(start))
		}

		End(a)
		End(a)
		take(t, q, "c")
		assert.Equal(t, 2, q.Callers(), "a turn ends once")
	})
}
