package message

import (
	"cmp"
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	messagerepo "github.com/voucherd/voucherd/repository/message"
	"github.com/voucherd/voucherd/repository/ratelimit"
	"github.com/voucherd/voucherd/service/shop"
	"github.com/voucherd/voucherd/service/stage"
)

// remindersPerDay bounds what one account can make the site pay for, and leaves room for a whole series.
var remindersPerDay = ratelimit.Limit{
	Name: "reminder", Max: 50, Window: 24 * time.Hour,
	Refusal: model.Refuse(model.CodeRateLimited, "每天最多设置 50 次提醒，请改用日历", "At most 50 reminders a day; use the calendar instead"),
}

var (
	errNoSMS      = model.Refuse(model.CodeSMSUnavailable, "本站不发送短信提醒，请改用日历", "This site sends no reminders by SMS; use the calendar instead")
	errNoReminder = model.Refuse(model.CodeNotFound, "尚未设置提醒", "You have set no reminder")
	errOpen       = model.Refuse(model.CodeWrongState, "活动已经开始", "The sale has already opened")
	errNoSale     = model.Invalid("id", "不是秒杀券", "is not a flash sale")
)

// Reminders keeps buyers' wishes to be told that a sale is about to open. A crowd may ask at once, so every step is batched.
type Reminders struct {
	catalog *shop.Catalog
	sent    bool
	clock   model.Clock

	readStage  *batch.Batcher[model.SaleKey, int64, messagerepo.State]
	limitStage *batch.Batcher[stage.None, ratelimit.Quota, error]
	storeStage *batch.Joint[messagerepo.Wish, stage.None]
}

// NewReminders takes no new wishes unless sent says that reminders can be sent.
func NewReminders(rows *messagerepo.Reminders, catalog *shop.Catalog, sent bool, limiter *ratelimit.Limiter, stages *stage.Set, clock model.Clock) *Reminders {
	s := &Reminders{catalog: catalog, sent: sent, clock: clock}
	s.readStage = stage.New(stages, "reminder_read", func(ctx context.Context, sale model.SaleKey, userIDs []int64, found []messagerepo.State) error {
		states, err := rows.States(ctx, sale, userIDs)
		for i, id := range userIDs {
			found[i] = states[id]
		}
		return err
	})
	s.limitStage = stage.New(stages, "reminder_limit", func(ctx context.Context, _ stage.None, quotas []ratelimit.Quota, refusals []error) error {
		copy(refusals, limiter.UseEach(ctx, quotas))
		return nil
	})
	type item = batch.Item[messagerepo.Wish, stage.None]
	s.storeStage = stage.NewJoint(stages, "reminder", func(ctx context.Context, items []*item, alone bool) error {
		return rows.Store(ctx, seq.Map(items, func(i *item) messagerepo.Wish { return i.In }), alone)
	})
	return s
}

// Set asks for a reminder. Asking again writes nothing, and does not count against the limit.
func (s *Reminders) Set(ctx context.Context, userID, voucherID int64) (*model.Reminder, error) {
	if !s.sent {
		return nil, errNoSMS
	}
	v, state, err := s.find(ctx, userID, voucherID)
	if err != nil {
		return nil, err
	}
	switch refusal := v.OnSale(s.clock.Now()); {
	case refusal == nil:
		return nil, errOpen
	case refusal.Code != model.CodeNotStarted:
		return nil, refusal
	case state.Wanted:
		return reminderOf(v, state), nil
	}
	refusal, err := s.limitStage.Do(ctx, stage.None{}, remindersPerDay.ForUser(userID))
	if err := cmp.Or(err, refusal); err != nil {
		return nil, err
	}
	return reminderOf(v, state), s.store(ctx, v, userID, true)
}

// Get returns the buyer's reminder, whatever has become of the sale.
func (s *Reminders) Get(ctx context.Context, userID, voucherID int64) (*model.Reminder, error) {
	v, state, err := s.find(ctx, userID, voucherID)
	if err != nil || !state.Wanted {
		return nil, cmp.Or[error](err, errNoReminder)
	}
	return reminderOf(v, state), nil
}

// Remove takes the wish back, if there is one. A message that is in the outbox still goes out.
func (s *Reminders) Remove(ctx context.Context, userID, voucherID int64) error {
	v, state, err := s.find(ctx, userID, voucherID)
	if err != nil || !state.Wanted {
		return err
	}
	return s.store(ctx, v, userID, false)
}

func (s *Reminders) find(ctx context.Context, userID, voucherID int64) (v *model.Voucher, state messagerepo.State, err error) {
	if v, err = s.catalog.Voucher(ctx, voucherID); err != nil {
		return nil, state, err
	}
	if v.Type != model.VoucherSeckill {
		return nil, state, errNoSale
	}
	state, err = s.readStage.Do(ctx, v.Key(), userID)
	return v, state, err
}

func (s *Reminders) store(ctx context.Context, v *model.Voucher, userID int64, wanted bool) error {
	_, err := s.storeStage.Do(ctx, batch.Key{Owner: v.ShopID, Lock: v.ID}, messagerepo.Wish{SaleKey: v.Key(), UserID: userID, Wanted: wanted})
	return err
}

func remindTime(v *model.Voucher) time.Time { return v.BeginTime.Add(-model.RemindBefore) }

func reminderOf(v *model.Voucher, state messagerepo.State) *model.Reminder {
	return &model.Reminder{RemindTime: remindTime(v), Sent: state.Queued}
}
