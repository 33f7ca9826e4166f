package periodic

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Time in a synctest bubble is simulated, so these sleeps take none.

func TestJobIsReportedAndRunsAgainAfterAnErrorOrAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var results []error
		failure := errors.New("the store is down")
		runner := Start(func(job string, took time.Duration, err error) {
			assert.Equal(t, "sweep", job)
			assert.Equal(t, time.Second, took)
			results = append(results, err)
		}, Job{Name: "sweep", Every: time.Minute, Run: func(context.Context) error {
			time.Sleep(time.Second)
			switch len(results) {
			case 0:
				return failure
			case 1:
				panic("a bug")
			}
			return nil
		}})
		time.Sleep(3*time.Minute + 30*time.Second)
		runner.Stop()

		require.Len(t, results, 3)
		assert.ErrorIs(t, results[0], failure)
		assert.ErrorContains(t, results[1], "panic: a bug")
		assert.NoError(t, results[2])
	})
}

func TestStuckJobNeitherOverlapsItselfNorDelaysAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var stuck, quick atomic.Int64
		runner := Start(func(string, time.Duration, error) {},
			Job{Name: "stuck", Every: time.Second, Run: func(ctx context.Context) error {
				stuck.Add(1)
				<-ctx.Done()
				return ctx.Err()
			}},
			Job{Name: "quick", Every: time.Second, Run: func(context.Context) error {
				quick.Add(1)
				return nil
			}})
		time.Sleep(10500 * time.Millisecond)
		runner.Stop()
		assert.Equal(t, []int64{1, 10}, []int64{stuck.Load(), quick.Load()})
	})
}

func TestStopWaitsForTheRunThatItCancelsAndDoesNotReportIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cleanedUp := false
		runner := Start(func(_ string, _ time.Duration, err error) { t.Errorf("reported: %v", err) },
			Job{Name: "sweep", Every: time.Second, Run: func(ctx context.Context) error {
				<-ctx.Done()
				time.Sleep(time.Minute)
				cleanedUp = true
				return ctx.Err()
			}})
		time.Sleep(2 * time.Second)
		runner.Stop()
		assert.True(t, cleanedUp)
	})
}

func TestOnlyAJobThatAsksRunsAtTheStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran []string
		idle := func(context.Context) error { return nil }
		runner := Start(func(job string, _ time.Duration, _ error) { ran = append(ran, job) },
			Job{Name: "eager", Every: time.Hour, AtStart: true, Run: idle}, Job{Name: "patient", Every: time.Hour, Run: idle})
		time.Sleep(time.Minute)
		runner.Stop()
		assert.Equal(t, []string{"eager"}, ran)
	})
}
