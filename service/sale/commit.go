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
	"github.com/voucherd/voucherd/service/order"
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
	sample   model.Holder
	sampleOf *model.Voucher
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
	if errors.Is(err, sqldb.ErrUnknownOutcome) {
		err = s.resolveUnknownCommit(placed, err)
	}
	switch {
	case err == nil:
		s.placer.CountCommitted(placed.orders)
		s.gate.Correct(ctx, correctionsFor(crowds)...)
	case !errors.Is(err, model.ErrOrderPending): // then the buyers keep their marks, so each retry comes back here and learns the truth
		s.gate.Correct(ctx, seq.Map(crowds, func(crowd []*buying) salerepo.Correction {
			return salerepo.Correction{VoucherID: crowd[0].Key.Lock, Reload: true}
		})...)
	}
	return err
}

// sell judges each crowd under its stock row's lock, and places the orders of those who fit.
func (s *Seckill) sell(ctx context.Context, tx *sqldb.ShopsTx, crowds [][]*buying) (sold, error) {
	buyers := make(map[int64][]int64, len(crowds))
	for _, crowd := range crowds {
		buyers[crowd[0].Key.Lock] = seq.Map(crowd, func(b *buying) int64 { return b.In.UserID })
	}
	sales, err := s.sales.Lock(tx, buyers)
	if err != nil {
		return sold{}, err
	}
	now := s.clock.Now()
	var placements []order.Placement
	var winning [][]*buying
	for _, crowd := range crowds {
		switch sale := sales[crowd[0].Key.Lock]; {
		case sale == nil && tx.SkipsLocked():
			stage.Fail(crowd, batch.ErrHeld)
		case sale == nil:
			stage.Fail(crowd, model.ErrVoucherNotFound)
		default:
			if winners := judge(crowd, sale, now); len(winners) > 0 {
				placements, winning = append(placements, order.Placement{Voucher: &sale.Voucher, Buyers: winners}), append(winning, crowd)
			}
		}
	}
	if len(placements) == 0 {
		return sold{}, sqldb.ErrNothingToWrite
	}
	holders, err := s.placer.Place(ctx, tx, placements, now)
	if err != nil {
		return sold{}, err
	}
	placed := sold{sample: holders[0][0], sampleOf: placements[0].Voucher}
	for i, crowd := range winning {
		handOut(crowd, holders[i])
		placed.orders += len(holders[i])
	}
	return placed, nil
}

// judge takes the first buyers who have no order yet and accept the price, one unit each, and refuses the others.
// A buyer may be in a crowd twice, so handOut has the last word on a winner's other requests.
func judge(crowd []*buying, sale *salerepo.Locked, now time.Time) (winners []int64) {
	refusal, units := sale.OnSale(now), int64(0)
	if refusal == nil {
		refusal, units = model.ErrSoldOut, *sale.Stock
	}
	won := make(map[int64]bool, len(crowd))
	for _, b := range crowd {
		b.Err = refusal
		if buyer := b.In.UserID; sale.OrderOf[buyer] != 0 {
			b.Err = model.AlreadyOrdered(sale.OrderOf[buyer])
		} else if !won[buyer] && b.In.Accepts(sale.PayValue) && int64(len(winners)) < units {
			b.Err, won[buyer], winners = nil, true, append(winners, buyer)
		}
	}
	for _, b := range crowd {
		if int64(len(winners)) < units && errors.Is(b.Err, model.ErrSoldOut) { // a unit is left, so the price kept this buyer from it
			b.Err = model.PriceChanged(sale.PayValue)
		}
	}
	return winners
}

// handOut tells a crowd's winners their orders.
func handOut(crowd []*buying, holders []model.Holder) {
	orderOf := make(map[int64]model.OrderID, len(holders))
	for _, h := range holders {
		orderOf[h.UserID] = h.ID
	}
	for _, b := range crowd {
		if b.Out = orderOf[b.In.UserID]; b.Out != 0 && b.Err != nil {
			b.Err = model.AlreadyOrdered(b.Out)
		}
	}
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

// correctionsFor drops the marks of the buyers who got no order. If the gate gave
// a unit to someone whom SQL refused, its count is wrong, so that is dropped too.
func correctionsFor(crowds [][]*buying) (corrections []salerepo.Correction) {
	for _, crowd := range crowds {
		c := salerepo.Correction{VoucherID: crowd[0].Key.Lock}
		for _, b := range crowd {
			if b.Err == nil || errors.Is(b.Err, batch.ErrHeld) {
				continue
			}
			c.Reload = c.Reload || b.In.tookUnit
			if model.AsError(b.Err).Code != model.CodeAlreadyOrdered {
				c.Unmark = append(c.Unmark, b.In.UserID)
			}
		}
		if c.Reload || len(c.Unmark) > 0 {
			corrections = append(corrections, c)
		}
	}
	return corrections
}
