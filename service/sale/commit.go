package sale

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/stage"
)

// resolveTimeout bounds the search for what a failed COMMIT did.
const resolveTimeout = time.Second

// What that search can find, as the metrics and the log name it.
const foundCommitted, foundAbsent, foundUnsettled = "committed", "absent", "unsettled"

// buying is a buyer at the commit. The key is the shop and the voucher.
type buying = batch.Item[pass, model.OrderID]

// sold is what one transaction has placed.
type sold struct {
	orders int
	// A batch commits whole, so any one of its orders tells its fate.
	sample      model.Holder
	sampleOf    *model.Voucher
	corrections []salerepo.Correction // for the gate, once it has committed
}

func (s *sold) correct(c salerepo.Correction) {
	if c.Reload || len(c.Unmark)+len(c.Mark) > 0 {
		s.corrections = append(s.corrections, c)
	}
}

// runCommit gives each buyer an order or a refusal. If it fails with anything but model.ErrOrderPending, it has placed no order.
func (s *Seckill) runCommit(ctx context.Context, buyers []*buying, alone bool) error {
	s.precedence.NoteBuyers(len(buyers))
	crowds := stage.Lanes(buyers)
	var placed sold
	err := s.placer.WithIDs(ctx, func() error {
		return s.sales.InBatch(ctx, stage.Owners(buyers), alone, func(tx *sqldb.ShopsTx) (err error) {
			placed, err = s.sell(ctx, tx, crowds)
			return err
		})
	})
	if err != nil {
		placed.corrections = seq.Map(crowds, afterFault)
	}
	if errors.Is(err, sqldb.ErrUnknownOutcome) {
		err = s.resolveUnknownCommit(placed, err)
	}
	if err == nil {
		s.placer.CountCommitted(placed.orders)
	}
	s.gate.Correct(ctx, placed.corrections...)
	return err
}

// sell judges each crowd under its stock row's lock, and places the orders of those who fit.
func (s *Seckill) sell(ctx context.Context, tx *sqldb.ShopsTx, crowds [][]*buying) (result sold, err error) {
	buyers := make(map[int64][]int64, len(crowds))
	for _, crowd := range crowds {
		buyers[crowd[0].Key.Lock] = buyersAt(crowd)
	}
	sales, err := s.sales.Lock(tx, buyers)
	if err != nil {
		return result, err
	}
	now := s.clock.Now()
	var winning []*verdict
	for _, crowd := range crowds {
		switch sale := sales[crowd[0].Key.Lock]; {
		case sale == nil && tx.SkipsLocked():
			stage.Fail(crowd, batch.ErrHeld)
		case sale == nil:
			stage.Fail(crowd, model.ErrVoucherNotFound)
			result.correct(salerepo.Correction{VoucherID: crowd[0].Key.Lock, Reload: true})
		default:
			if v := judge(crowd, sale, now); len(v.winners) > 0 {
				winning = append(winning, v)
			} else {
				result.correct(v.announce(nil))
			}
		}
	}
	if len(winning) == 0 {
		return result, sqldb.ErrNothingToWrite
	}
	holders, err := s.placer.Place(ctx, tx, seq.Map(winning, (*verdict).placement), now)
	if err != nil {
		return result, err
	}
	result.sample, result.sampleOf = holders[0][0], &winning[0].sale.Voucher
	for i, v := range winning {
		result.correct(v.announce(holders[i]))
		result.orders += len(holders[i])
	}
	return result, nil
}

func buyersAt(crowd []*buying) []int64 {
	return seq.Map(crowd, func(b *buying) int64 { return b.In.UserID })
}

// afterFault marks a whole crowd, so that each retry comes back to the commit and learns the truth.
// It unmarks nobody: by the time that the fault is cleared up, a buyer whom it refused may have won.
func afterFault(crowd []*buying) salerepo.Correction {
	return salerepo.Correction{VoucherID: crowd[0].Key.Lock, Reload: true, Mark: buyersAt(crowd)}
}

// resolveUnknownCommit finds out what a failed COMMIT did. It returns nil if the orders
// were stored, cause if they were not, and model.ErrOrderPending if it cannot tell.
//
// It takes the lock of a stock row that the transaction held, and so waits until that has ended.
func (s *Seckill) resolveUnknownCommit(placed sold, cause error) error {
	ctx, cancel := context.WithTimeout(context.Background(), resolveTimeout)
	defer cancel()
	var stored bool
	const wait = true
	err := s.sales.InBatch(ctx, []int64{placed.sampleOf.ShopID}, wait, func(tx *sqldb.ShopsTx) (err error) {
		if _, err = s.vouchers.Lock(tx.AtShop(placed.sampleOf.ShopID), placed.sampleOf.ID); err != nil {
			return err
		}
		stored, err = s.sales.HasOrder(tx, placed.sampleOf.ID, placed.sample)
		return cmp.Or(err, sqldb.ErrNothingToWrite)
	})
	found, result := foundAbsent, sqldb.CommitCause(cause)
	switch {
	case err != nil:
		found, result = foundUnsettled, model.ErrOrderPending
	case stored:
		found, result = foundCommitted, nil
	}
	s.unknownCommits.WithLabelValues(found).Inc()
	s.log.Warn("COMMIT of a purchase failed", "voucher", placed.sampleOf.ID, "orders", placed.orders, "found", found, "err", cause)
	return result
}
