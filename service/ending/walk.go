package ending

import (
	"context"
	"fmt"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service/outbox"
)

const (
	// walkers lets one walk pass another that waits for a lock, and leaves nearly all connections to buyers.
	walkers = 2
	// stretchTimeout is many times what a stretch takes. One that is cut short keeps what it has committed.
	stretchTimeout = 5 * time.Second
	// vouchersPerStretch are a transaction each.
	vouchersPerStretch = 50
)

// step does one stretch. It returns the ID past which the next one starts, or 0 at the end.
type step func(context.Context, model.Ending, model.Stretch) (past int64, err error)

// Kinds is the work that carries endings out.
func (s *Endings) Kinds() []outbox.Kind {
	return []outbox.Kind{s.walk(model.WorkWithdraw, s.orders.End), s.walk(model.WorkClose, s.closeShop)}
}

// walk queues each stretch behind the work that is due, so that a long walk holds up no other.
func (s *Endings) walk(name model.WorkKind, take step) outbox.Kind {
	do := func(ctx context.Context, w model.Work) (time.Duration, error) {
		stretch, err := model.StretchOf(w.WorkKey)
		if err != nil {
			return 0, outbox.GiveUp(err)
		}
		e, err := s.endingOf(ctx, stretch)
		if err != nil {
			return 0, err
		}
		if stretch.Past, err = take(ctx, e, stretch); err != nil || stretch.Past == 0 {
			return 0, err
		}
		return 0, s.queue(ctx, stretch)
	}
	return outbox.Kind{Name: name, Workers: walkers, Timeout: stretchTimeout, Do: do}
}

// queue starts a stretch afresh if it is there. So a recheck that catches up with the first walk still sees every row anew.
func (s *Endings) queue(ctx context.Context, stretch model.Stretch) error {
	now := s.clock.Now()
	return s.outbox.Put(ctx, stretch.Key().DueAt(now, now))
}

func (s *Endings) endingOf(ctx context.Context, stretch model.Stretch) (model.Ending, error) {
	switch e, err := s.endings.Find(ctx, stretch.ShopID, stretch.VoucherID); {
	case err != nil:
		return model.Ending{}, err
	case e == nil:
		return model.Ending{}, outbox.GiveUp(fmt.Errorf("tb_ending has no row for voucher %d", stretch.VoucherID))
	default:
		return *e, nil
	}
}

func (s *Endings) closeShop(ctx context.Context, e model.Ending, stretch model.Stretch) (past int64, err error) {
	if stretch.Past == 0 {
		if err := s.shops.MarkClosed(ctx, e); err != nil {
			return 0, err
		}
	}
	return s.withdrawVouchers(ctx, e, stretch)
}

func (s *Endings) withdrawVouchers(ctx context.Context, e model.Ending, stretch model.Stretch) (past int64, err error) {
	ids, err := s.vouchers.NotWithdrawn(ctx, stretch, vouchersPerStretch)
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		e.VoucherID, e.AtStart = id, nil
		if err := s.withdraw(ctx, e); err != nil {
			return 0, fmt.Errorf("voucher %d: %w", id, err)
		}
	}
	if len(ids) < vouchersPerStretch {
		return 0, nil
	}
	return ids[len(ids)-1], nil
}
