// Package periodic starts, stops and reports jobs that run in the background at fixed intervals.
package periodic

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"time"
)

// Job is work that is repeated for as long as the program runs.
type Job struct {
	Name  string
	Every time.Duration // must be positive
	// AtStart has the first run come at once, not after one interval, which a program that restarts often may never see.
	AtStart bool
	Run     func(context.Context) error
}

// Report hears how each run of a job ended. Different jobs may call it at the same time.
type Report func(job string, took time.Duration, err error)

// Runner runs each job on a goroutine of its own, so a slow job delays no other.
// Runs of one job never overlap.
type Runner struct {
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// Start runs the jobs until Stop. A job that fails or panics is run again at its next turn.
func Start(report Report, jobs ...Job) *Runner {
	ctx, cancel := context.WithCancel(context.Background())
	r := &Runner{cancel: cancel}
	for _, job := range jobs {
		ticker := time.NewTicker(job.Every)
		r.running.Go(func() {
			defer ticker.Stop()
			job.repeat(ctx, ticker.C, report)
		})
	}
	return r
}

// Stop cancels the runs in progress, and blocks until they have returned. They are not reported.
func (r *Runner) Stop() {
	r.cancel()
	r.running.Wait()
}

func (j Job) repeat(ctx context.Context, turns <-chan time.Time, report Report) {
	if j.AtStart {
		j.takeTurn(ctx, report)
	}
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-turns:
			j.takeTurn(ctx, report)
		}
	}
}

func (j Job) takeTurn(ctx context.Context, report Report) {
	start := time.Now()
	if err := j.runOnce(ctx); ctx.Err() == nil {
		report(j.Name, time.Since(start), err)
	}
}

func (j Job) runOnce(ctx context.Context) (err error) {
	// No caller's stack is above this goroutine, so a panic would end the process.
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("periodic: panic: %v\n%s", p, debug.Stack())
		}
	}()
	return j.Run(ctx)
}
