package message

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/pkg/seq"
	messagerepo "github.com/voucherd/voucherd/repository/message"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/stage"
)

const (
	// scheduleEvery is hardly felt in five minutes. With no sale about to open, a run is one query.
	scheduleEvery = time.Second
	// scheduleChunk keeps a transaction short, which on SQLite holds up every other.
	scheduleChunk = 250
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

func (s *Scheduler) queueAll(ctx context.Context) error {
	return stage.Backlog[model.SaleKey]{
		Next: func(ctx context.Context, skip []int64) (map[int64]model.SaleKey, bool, error) {
			now := s.clock.Now()
			sales, err := s.reminders.Unsent(ctx, now, now.Add(model.RemindBefore))
			for _, id := range skip {
				delete(sales, id)
			}
			return sales, len(sales) > 0, err
		},
		Take: s.queueChunk,
	}.Clear(ctx)
}

func (s *Scheduler) queueChunk(ctx context.Context, sale model.SaleKey) error {
	now := s.clock.Now()
	return s.reminders.Queue(ctx, sale, scheduleChunk, func(tx *sqldb.ShopsTx, userIDs []int64) {
		s.work.EditAtCommit(tx, outboxrepo.Edits{Put: seq.Map(userIDs, func(id int64) model.Work {
			return model.Message{Kind: model.MessageReminder, ShopID: sale.ShopID, VoucherID: sale.VoucherID, UserID: id}.Work(now)
		})})
	})
}
