package main

import (
	"context"
	"crypto/rand"
	"errors"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/voucherd/voucherd/pkg/idworker"
)

func incrIDs(b *build) {
	client := b.site(siteBaseline).redis
	b.drawIDs(func(ctx context.Context) (int64, error) { return incrID(ctx, client) })
}

func workerIDs(b *build) {
	worker := must(idworker.New(b.site(siteBaseline).redis, idworker.Options{Key: []byte(rand.Text())}))
	b.drawIDs(func(ctx context.Context) (int64, error) { return worker.Next(ctx, "bench") })
}

// drawIDs has 300 goroutines draw 100 IDs each, again and again for a second, since once is over in milliseconds.
func (b *build) drawIDs(next func(context.Context) (int64, error)) {
	const goroutines, each = 300, 100
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runtime.NumCPU()))
	ids := make([]int64, goroutines*each)
	var took time.Duration
	passes := 0
	for ; took < time.Second; passes++ {
		var g errgroup.Group
		start := time.Now()
		for mine := range slices.Chunk(ids, each) {
			g.Go(func() (err error) {
				for i := 0; i < each && err == nil; i++ {
					mine[i], err = next(context.Background())
				}
				return err
			})
		}
		check(g.Wait())
		took += time.Since(start)
		if slices.Sort(ids); len(slices.Compact(ids)) != goroutines*each {
			check(errors.New("an ID was drawn twice"))
		}
	}
	b.record("", float64(passes*len(ids))/took.Seconds())
}
