package sqldb

import (
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
)

const (
	// reportConns bounds how many long statements run beside the sales. A shop gets one of them.
	reportConns = 4
	// maxShopReports is more than a shop's staff have open at once.
	maxShopReports = 32
	// maxReports is about what the connections finish within reportWait, if each report is quick.
	maxReports = 1024
	// reportWait leaves a report most of its 25 s to run in.
	reportWait = 10 * time.Second
)

// NoShop takes the place of a shop's ID for the reports that no shop asked for. They share one turn.
const NoShop = 0

// InReport runs read, whose statements may take long, when it is the shop's turn. It fails with model.ErrBusy if too
// many reports are waiting. read is not a transaction, and must not start another report.
func InReport[T any](ctx context.Context, db *DB, shopID int64, read func(*gorm.DB) (T, error)) (result T, err error) {
	err = db.reportQueue.run(ctx, shopID, func(ctx context.Context) error {
		result, err = read(db.Report(ctx))
		return err
	})
	return result, err
}

// reportQueue runs one report of each shop at a time. The shops get the connections in the order in which they asked.
type reportQueue struct {
	conns *semaphore.Weighted

	mu      sync.Mutex
	shops   map[int64]*shopTurn
	reports int // running or waiting
}

type shopTurn struct {
	taken   *semaphore.Weighted
	reports int                // running or waiting
	stop    context.CancelFunc // of the one that runs, or ran last
}

func newReportQueue() *reportQueue {
	return &reportQueue{conns: semaphore.NewWeighted(reportConns), shops: map[int64]*shopTurn{}}
}

func (q *reportQueue) run(ctx context.Context, shopID int64, report func(context.Context) error) error {
	turn := q.join(shopID)
	if turn == nil {
		return model.ErrBusy
	}
	defer q.leave(shopID, turn)
	waiting, stopWaiting := context.WithTimeout(ctx, reportWait)
	defer stopWaiting()
	for _, needed := range []*semaphore.Weighted{turn.taken, q.conns} {
		if err := needed.Acquire(waiting, 1); err != nil {
			return fmt.Errorf("a report of shop %d waited for its turn: %w", shopID, err)
		}
		defer needed.Release(1)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	q.mu.Lock()
	turn.stop = stop
	q.mu.Unlock()
	return report(ctx)
}

// join returns nil if the queue is full.
func (q *reportQueue) join(shopID int64) *shopTurn {
	q.mu.Lock()
	defer q.mu.Unlock()
	turn := q.shops[shopID]
	if turn == nil {
		turn = &shopTurn{taken: semaphore.NewWeighted(1), stop: func() {}}
	}
	if q.reports == maxReports || turn.reports == maxShopReports {
		return nil
	}
	q.shops[shopID] = turn
	q.reports++
	turn.reports++
	return turn
}

func (q *reportQueue) leave(shopID int64, turn *shopTurn) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.reports--
	if turn.reports--; turn.reports == 0 {
		delete(q.shops, shopID)
	}
}

// pause holds new reports back, and waits up to patience for the running ones to end. If they do, it calls
// idle before it lets the others go on. With interrupt, it cancels the running ones first.
func (q *reportQueue) pause(ctx context.Context, patience time.Duration, interrupt bool, idle func() error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if interrupt {
		// Interrupting goes on throughout the wait, since a report may start just before the others are held back.
		go q.interruptUntil(ctx)
	}
	if paused := q.conns.Acquire(ctx, reportConns) == nil; !paused {
		return nil
	}
	defer q.conns.Release(reportConns)
	cancel()
	return idle()
}

func (q *reportQueue) interruptUntil(ctx context.Context) {
	const every = 50 * time.Millisecond // which a quick report outruns
	for ticks := time.Tick(every); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		q.mu.Lock()
		for _, turn := range q.shops {
			turn.stop()
		}
		q.mu.Unlock()
	}
}
