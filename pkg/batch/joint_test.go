package batch_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/voucherd/voucherd/pkg/batch"
)

const (
	batchTakes = 10 * time.Millisecond
	patience   = 100 * time.Millisecond
)

var jointLimits = batch.JointLimits{
	Limits: batch.Limits{Batch: 100, Lane: 100, Total: 1000, Timeout: time.Second}, Owner: 150, Shared: 1, Alone: 6, Patience: patience,
}

// store is a Joint over rows that can be held. It multiplies by ten, in simulated time.
type store struct {
	*batch.Joint[int, int]
	mu      sync.Mutex
	held    map[int64]time.Time // until when, by lock
	hangs   map[int64]bool      // a batch that has this lock waits, shared or not
	batches []ran
}

type ran struct {
	items []int // those that took effect
	alone bool
}

func newStore(limits batch.JointLimits) *store {
	s := &store{held: map[int64]time.Time{}, hangs: map[int64]bool{}}
	s.Joint = batch.NewJoint(limits, s.run)
	return s
}

func (s *store) run(ctx context.Context, items []*batch.Item[int, int], alone bool) error {
	wait, done := batchTakes, ran{alone: alone}
	for _, item := range items {
		switch left := time.Until(s.held[item.Key.Lock]); {
		case s.hangs[item.Key.Lock]:
			wait = time.Hour
		case left > 0 && !alone:
			item.Err = batch.ErrHeld
		default:
			wait, item.Out, done.items = max(wait, left), 10*item.In, append(done.items, item.In)
		}
	}
	select {
	case <-time.After(wait):
	case <-ctx.Done():
		return ctx.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(done.items) > 0 {
		s.batches = append(s.batches, done)
	}
	return nil
}

type answer struct {
	result
	took time.Duration
}

// do returns once the item is queued, running or refused. Its caller waits for 1.4 s.
func (s *store) do(owner, lock int64, in int) <-chan answer {
	done := make(chan answer, 1)
	go func() {
		start := time.Now()
		ctx, cancel := context.WithTimeout(context.Background(), 1400*time.Millisecond)
		defer cancel()
		out, err := s.Do(ctx, batch.Key{Owner: owner, Lock: lock}, in)
		done <- answer{result{out, err}, time.Since(start)}
	}()
	synctest.Wait()
	return done
}

func withStore(t *testing.T, limits batch.JointLimits, test func(*testing.T, *store)) {
	synctest.Test(t, func(t *testing.T) {
		s := newStore(limits)
		defer s.Close()
		test(t, s)
	})
}

func TestLanesShareABatchWithEachKeysItemsTogether(t *testing.T) {
	withStore(t, jointLimits, func(t *testing.T, s *store) {
		lone := s.do(1, 1, 1)
		s.do(2, 2, 2)
		s.do(3, 3, 3)
		last := s.do(2, 2, 4)
		assert.Equal(t, answer{result{10, nil}, batchTakes}, <-lone)
		assert.Equal(t, result{40, nil}, (<-last).result)
		assert.Equal(t, []ran{{items: []int{1}}, {items: []int{2, 4, 3}}}, s.batches)
	})
}

func TestOneOwnersCrowdNeitherDelaysNorShutsOutAnother(t *testing.T) {
	limits := jointLimits
	limits.Batch = 10
	withStore(t, limits, func(t *testing.T, s *store) {
		for lock := range int64(1 + limits.Owner) {
			s.do(1, lock, 1)
		}
		assert.ErrorIs(t, (<-s.do(1, 500, 1)).err, batch.ErrFull)
		assert.Equal(t, answer{result{20, nil}, 2 * batchTakes}, <-s.do(2, 600, 2))
	})
}

func TestFullLaneLeavesRoomForItsOwnersOthers(t *testing.T) {
	withStore(t, jointLimits, func(t *testing.T, s *store) {
		for range 1 + jointLimits.Lane {
			s.do(1, 1, 1)
		}
		assert.ErrorIs(t, (<-s.do(1, 1, 1)).err, batch.ErrFull)
		assert.NoError(t, (<-s.do(1, 2, 2)).err)
	})
}

func TestUrgentItemPassesItsOwnersCrowd(t *testing.T) {
	limits := jointLimits
	limits.Batch = 10
	withStore(t, limits, func(t *testing.T, s *store) {
		for lock := range int64(1 + limits.Owner) {
			s.do(1, lock, 1)
		}
		start := time.Now()
		_, err := s.Do(t.Context(), batch.Key{Owner: 1, Urgent: true}, 2)
		require.NoError(t, err)
		assert.Equal(t, 2*batchTakes, time.Since(start))
	})
}

func TestHeldLaneWaitsAloneAndHoldsUpNoOther(t *testing.T) {
	withStore(t, jointLimits, func(t *testing.T, s *store) {
		s.held[1] = time.Now().Add(500 * time.Millisecond)
		waiting := s.do(1, 1, 1)
		time.Sleep(5 * batchTakes)
		assert.Equal(t, answer{result{20, nil}, batchTakes}, <-s.do(1, 2, 2))
		assert.Equal(t, answer{result{10, nil}, 500 * time.Millisecond}, <-waiting)
		assert.Equal(t, []ran{{items: []int{2}}, {items: []int{1}, alone: true}}, s.batches)
	})
}

func TestLanesThatAreHeldForAMomentGoOnTogether(t *testing.T) {
	withStore(t, jointLimits, func(t *testing.T, s *store) {
		s.held[2], s.held[3] = time.Now().Add(patience/2), time.Now().Add(patience/2)
		s.do(1, 1, 1)
		s.do(2, 2, 2)
		require.NoError(t, (<-s.do(3, 3, 3)).err)
		assert.Equal(t, []ran{{items: []int{1}}, {items: []int{2, 3}}}, s.batches)
	})
}

func TestOneOwnersStalledLanesLeaveRoomToWaitAlone(t *testing.T) {
	withStore(t, jointLimits, func(t *testing.T, s *store) {
		for lock := range int64(10) {
			s.held[lock] = time.Now().Add(time.Hour)
		}
		s.held[20] = time.Now().Add(6 * patience)
		for lock := range int64(10) {
			s.do(1, lock, 1)
		}
		time.Sleep(2 * patience)
		require.NoError(t, (<-s.do(2, 20, 2)).err)
		assert.Equal(t, []ran{{items: []int{2}, alone: true}}, s.batches)
	})
}

func TestStuckBatchIsOvertakenAndItsLaneGoesOnAlone(t *testing.T) {
	withStore(t, jointLimits, func(t *testing.T, s *store) {
		s.hangs[1] = true
		stuck := s.do(1, 1, 1)
		assert.Equal(t, answer{result{20, nil}, 2*patience + batchTakes}, <-s.do(2, 2, 2))
		time.Sleep(700 * time.Millisecond)
		s.do(1, 1, 1)
		assert.ErrorIs(t, (<-stuck).err, context.DeadlineExceeded)
		assert.Equal(t, answer{result{30, nil}, batchTakes}, <-s.do(3, 3, 3))
	})
}

func TestItemThatABatchWouldOutlastIsRefusedUnstarted(t *testing.T) {
	withStore(t, jointLimits, func(t *testing.T, s *store) {
		s.held[1] = time.Now().Add(time.Hour)
		first := s.do(1, 1, 1)
		time.Sleep(patience)
		second := s.do(1, 1, 2)
		assert.ErrorIs(t, (<-first).err, context.DeadlineExceeded)
		assert.ErrorIs(t, (<-second).err, batch.ErrLate)
	})
}

func TestOwnersThatAreKeptApartNeverShareABatch(t *testing.T) {
	limits := jointLimits
	limits.Shared, limits.Apart = 2, true
	withStore(t, limits, func(t *testing.T, s *store) {
		for i, owner := range []int64{1, 2, 1, 3, 1, 3} {
			s.do(owner, int64(i), 10*int(owner)+i)
		}
		s.Close()
		assert.ElementsMatch(t, []ran{{items: []int{10}}, {items: []int{21}}, {items: []int{12, 14}}, {items: []int{33, 35}}}, s.batches)
	})
}

// Whatever is held or hangs, a success ran exactly once, and a refusal never did.
func TestEveryAnswerOfAJointIsTrue(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		limits := jointLimits
		limits.Batch, limits.Lane, limits.Apart, limits.Shared = 1+random.IntN(20), 60, seed%2 == 0, 1+random.IntN(3)
		withStore(t, limits, func(t *testing.T, s *store) {
			for range 8 {
				s.held[random.Int64N(20)] = time.Now().Add(time.Duration(random.IntN(3000)) * time.Millisecond)
			}
			s.hangs[19] = true
			answers := make([]<-chan answer, 400)
			for i := range answers {
				lock := random.Int64N(20)
				answers[i] = s.do(lock%4, lock, i)
				time.Sleep(time.Duration(random.IntN(8)) * time.Millisecond)
			}
			s.Close()
			runs := make([]int, len(answers))
			for _, b := range s.batches {
				for _, i := range b.items {
					runs[i]++
				}
			}
			for i, done := range answers {
				switch a := <-done; {
				case a.err == nil:
					require.Equal(t, []int{10 * i, 1}, []int{a.out, runs[i]}, "seed %d", seed)
				case !errors.Is(a.err, batch.ErrAbandoned):
					require.Zero(t, runs[i], "seed %d: %v", seed, a.err)
				}
			}
			assert.Equal(t, 1, slices.Max(runs), "seed %d", seed)
		})
	}
}
