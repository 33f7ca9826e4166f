package message

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/pkg/seq"
	messagerepo "github.com/voucherd/voucherd/repository/message"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	// scheduleEvery is hardly felt in five minutes. With no sale about to open, a run is one query.
	scheduleEvery = time.Second
	// scheduleChunk keeps a transaction short, which on SQLite holds up every other.
	scheduleChunk = 250
	// scheduleTimeout gives up on one step, so that a stalled shop delays the others only so long.
	scheduleTimeout = 2 * time.Second
)

// Scheduler moves reminders into the outbox. It goes by each sale's present window and status, so an edit rewrites no reminder.
// Every instance runs one; a reminder is marked under its lock, so only one of them queues it.
type Scheduler struct {
	reminders *messagerepo.Reminders
	work      *outboxrepo.Outbox
	clock     model.Clock
}

func NewScheduler(reminders *messagerepo.Reminders, work *outboxrepo.Outbox, clock model.Clock) *Scheduler {
	return &Scheduler{reminders, work, clock}
}

// Job queues reminders in the background.
func (s *Scheduler) Job() periodic.Job {
	return periodic.Job{Name: "queue_reminders", Every: scheduleEvery, Run: s.queueAll}
}

// queueAll takes the sales in turn, a chunk each, so that a small one does not wait behind a large one's crowd.
func (s *Scheduler) queueAll(ctx context.Context) error {
	sales, failed := s.unsent(ctx)
	for len(sales) > 0 {
		sales = slices.DeleteFunc(sales, func(sale messagerepo.Sale) bool {
			queued, err := s.queueChunk(ctx, sale)
			if err != nil {
				failed = errors.Join(failed, fmt.Errorf("voucher %d: %w", sale.VoucherID, err))
			}
			return err != nil || queued < scheduleChunk
		})
	}
	return failed
}

func (s *Scheduler) unsent(ctx context.Context) ([]messagerepo.Sale, error) {
	ctx, cancel := context.WithTimeout(ctx, scheduleTimeout)
	defer cancel()
	now := s.clock.Now()
	return s.reminders.Unsent(ctx, now, now.Add(model.RemindBefore))
}

func (s *Scheduler) queueChunk(ctx context.Context, sale messagerepo.Sale) (int, error) {
	ctx, cancel := context.WithTimeout(ctx, scheduleTimeout)
	defer cancel()
	now := s.clock.Now()
	return s.reminders.Queue(ctx, sale, scheduleChunk, func(tx *sqldb.ShopsTx, userIDs []int64) {
		s.work.EditAtCommit(tx, outboxrepo.Edits{Put: seq.Map(userIDs, func(id int64) model.Work {
			return model.Message{Kind: model.MessageReminder, ShopID: sale.ShopID, VoucherID: sale.VoucherID, UserID: id}.Work(now)
		})})
	})
}
