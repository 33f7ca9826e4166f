package message

import (
	"cmp"
	"context"
	"errors"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/provider/sms"
	messagerepo "github.com/voucherd/voucherd/repository/message"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/shop"
	"github.com/voucherd/voucherd/service/stage"
)

var errLate = errors.New("the message is of no use any more")

// Composer writes a message from the order or the sale as it is at each try. The workers share its reads.
type Composer struct {
	orders    *order.Finder
	catalog   *shop.Catalog
	reminders *messagerepo.Reminders
	lines     *salerepo.Lines
	site      Site
	clock     model.Clock
	readUser  *batch.Batcher[stage.None, int64, model.User]
}

func NewComposer(orders *order.Finder, catalog *shop.Catalog, reminders *messagerepo.Reminders, lines *salerepo.Lines, people *account.Directory,
	site Site, stages *stage.Set, clock model.Clock,
) *Composer {
	return &Composer{orders, catalog, reminders, lines, site, clock, stage.New(stages, "message_user", stage.ByID(people.Users))}
}

// compose returns errLate for a message that is to be dropped.
func (c *Composer) compose(ctx context.Context, w model.Work) (notice sms.Notice, _ error) {
	m, err := model.MessageOf(w.WorkKey)
	if err != nil {
		return notice, err
	}
	user, err := c.readUser.Do(ctx, stage.None{}, m.UserID)
	switch {
	case err != nil:
		return notice, err
	case user.Phone == "":
		return notice, model.ErrUserNotFound
	case m.Kind == model.MessageWon:
		notice, err = c.won(ctx, m)
	case m.Kind == model.MessageClosed:
		notice, err = c.closed(ctx, m)
	default:
		notice, err = c.reminder(ctx, m, mayHaveArrived(w))
	}
	notice.Phone = string(user.Phone)
	return notice, err
}

func (c *Composer) won(ctx context.Context, m model.Message) (sms.Notice, error) {
	o, err := c.orders.FindBehindSales(ctx, model.OrderID(m.Occasion))
	if err != nil {
		return sms.Notice{}, err
	}
	switch v, err := c.catalog.Voucher(ctx, m.VoucherID); {
	case err != nil:
		return sms.Notice{}, err
	case o.Overdue(c.clock.Now()), v.Status == model.VoucherWithdrawn: // either way the order is about to end
		return sms.Notice{}, errLate
	case o.PayType == model.PayFree && o.Status.Live():
		return c.site.wonFree(o), nil
	case o.Status == model.Unpaid && o.DueTime != nil: // a line's orders always have a deadline
		return c.site.won(o), nil
	}
	return sms.Notice{}, errLate
}

// closed is not for a buyer who has given that place up, or has joined again since.
func (c *Composer) closed(ctx context.Context, m model.Message) (sms.Notice, error) {
	v, err := c.catalog.Voucher(ctx, m.VoucherID)
	if err != nil {
		return sms.Notice{}, err
	}
	entries, err := c.lines.EntriesOf(ctx, v.Key(), []int64{m.UserID})
	if e := entries[salerepo.EntryKey{VoucherID: v.ID, UserID: m.UserID}]; err != nil || e == nil || e.Place != m.Occasion {
		return sms.Notice{}, cmp.Or(err, errLate)
	}
	return c.site.closed(v), nil
}

// reminder keeps the buyer's wish for a sale that was paused or put off, unless they may have had their message.
func (c *Composer) reminder(ctx context.Context, m model.Message, mayHaveArrived bool) (sms.Notice, error) {
	v, err := c.catalog.Voucher(ctx, m.VoucherID)
	switch now := c.clock.Now(); {
	case err != nil:
		return sms.Notice{}, err
	case !now.Before(*v.BeginTime):
		return sms.Notice{}, errLate
	case v.Status == model.VoucherListed && !now.Before(remindTime(v)):
		return c.site.reminder(v), nil
	case !mayHaveArrived:
		if err := c.reminders.Unqueue(ctx, v.Key(), m.UserID); err != nil {
			return sms.Notice{}, err
		}
	}
	return sms.Notice{}, errLate
}
