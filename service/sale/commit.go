package sale

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/order"
)

// resolveTimeout bounds the search for what a failed COMMIT did.
const resolveTimeout = time.Second

// What that search can find, as the metrics and the log name it.
const foundCommitted, foundAbsent, foundUnsettled = "committed", "absent", "unsettled"

// errNothingToWrite ends a transaction with ROLLBACK, whose outcome, unlike a COMMIT's, is never in doubt.
var errNothingToWrite = errors.New("the transaction has nothing to write")

// runCommit gives each buyer an outcome. If it fails with anything but model.ErrOrderPending, it has placed no order.
func (s *Seckill) runCommit(ctx context.Context, voucherID int64, passes []pass, outcomes []outcome) error {
	shopID := passes[0].shopID
	var winners []model.Holder
	err := s.placer.RetryOnIDClash(func() error {
		return s.sales.InBatch(ctx, shopID, func(tx *sqldb.ShopTx) (err error) {
			winners, err = s.sell(ctx, tx, voucherID, passes, outcomes)
			return err
		})
	})
	if errors.Is(err, sqldb.ErrUnknownOutcome) {
		err = s.resolveUnknownCommit(shopID, voucherID, winners[0], err)
	}
	switch {
	case err == nil, errors.Is(err, errNothingToWrite):
		s.placer.CountCommitted(len(winners))
		s.correctGate(ctx, voucherID, passes, outcomes)
		return nil
	case errors.Is(err, model.ErrOrderPending):
		return err // the buyers keep their marks, so each retry comes back here and learns the truth
	default:
		s.gate.Reset(ctx, voucherID)
		return err
	}
}

// sell judges the buyers under the stock row's lock, and places the orders of those who fit.
func (s *Seckill) sell(ctx context.Context, tx *sqldb.ShopTx, voucherID int64, passes []pass, outcomes []outcome) ([]model.Holder, error) {
	buyers, expected := make([]int64, len(passes)), 0
	for i, p := range passes {
		buyers[i] = p.UserID
		if p.tookUnit {
			expected++
		}
	}
	v, orderOf, err := s.sales.Reserve(tx, voucherID, expected, buyers)
	if err != nil {
		return nil, err
	}
	now := s.clock.Now()
	refusal, units := v.OnSale(now), int64(0)
	if refusal == nil {
		refusal, units = model.ErrSoldOut, *v.Stock
	}
	chosen, wonAt := chooseWinners(passes, orderOf, units, v.PayValue)
	var winners []model.Holder
	if len(chosen) > 0 {
		if winners, err = s.placer.Place(ctx, tx, order.Placement{Voucher: v, Buyers: chosen, Reserved: expected, Now: now}); err != nil {
			return nil, err
		}
	}
	for _, w := range winners {
		orderOf[w.UserID] = w.ID
	}
	for i, buyer := range buyers {
		switch index, won := wonAt[buyer]; {
		case won && index == i:
			outcomes[i] = outcome{id: orderOf[buyer]}
		case orderOf[buyer] != 0:
			outcomes[i] = outcome{refusal: model.AlreadyOrdered(orderOf[buyer])}
		case int64(len(winners)) < units: // a unit is left, so the price kept this buyer from it
			outcomes[i] = outcome{refusal: model.PriceChanged(v.PayValue)}
		default:
			outcomes[i] = outcome{refusal: refusal}
		}
	}
	if len(winners) == 0 {
		return nil, errNothingToWrite
	}
	return winners, nil
}

// chooseWinners takes the first buyers who have no order yet and accept the price, one unit each.
// A buyer may be in a batch twice, so wonAt gives the index of the request that won.
func chooseWinners(passes []pass, orderOf map[int64]model.OrderID, units, price int64) (winners []int64, wonAt map[int64]int) {
	wonAt = make(map[int64]int, len(passes))
	for i, p := range passes {
		if _, won := wonAt[p.UserID]; !won && orderOf[p.UserID] == 0 && p.Accepts(price) && int64(len(winners)) < units {
			wonAt[p.UserID], winners = i, append(winners, p.UserID)
		}
	}
	return winners, wonAt
}

// resolveUnknownCommit finds out what a failed COMMIT did. It returns nil if the orders
// were stored, cause if they were not, and model.ErrOrderPending if it cannot tell.
//
// It takes the stock row's lock, and so waits until that transaction has ended.
// A batch commits whole, so it is enough to look for one of its orders.
func (s *Seckill) resolveUnknownCommit(shopID, voucherID int64, anyWinner model.Holder, cause error) error {
	ctx, cancel := context.WithTimeout(context.Background(), resolveTimeout)
	defer cancel()
	var stored bool
	err := s.sales.InBatch(ctx, shopID, func(tx *sqldb.ShopTx) (err error) {
		if _, err = s.vouchers.Lock(tx, voucherID); err != nil {
			return err
		}
		if stored, err = s.placer.WasPlaced(tx, voucherID, anyWinner); err != nil {
			return err
		}
		return errNothingToWrite
	})
	found, result := foundAbsent, sqldb.CommitCause(cause)
	switch {
	case !errors.Is(err, errNothingToWrite):
		found, result = foundUnsettled, model.ErrOrderPending
	case stored:
		found, result = foundCommitted, nil
	}
	s.unknownCommits.WithLabelValues(found).Inc()
	s.log.Warn("COMMIT of a purchase failed", "voucher", voucherID, "found", found, "err", cause)
	return result
}

// correctGate drops the marks of the buyers who got no order. If the gate gave
// a unit to someone whom SQL refused, its count is wrong, so that is dropped too.
func (s *Seckill) correctGate(ctx context.Context, voucherID int64, passes []pass, outcomes []outcome) {
	var losers []int64
	miscounted := false
	for i, o := range outcomes {
		if o.refusal == nil {
			continue
		}
		miscounted = miscounted || passes[i].tookUnit
		if o.refusal.Code != model.CodeAlreadyOrdered {
			losers = append(losers, passes[i].UserID)
		}
	}
	switch {
	case miscounted:
		s.gate.Reset(ctx, voucherID, losers...)
	case len(losers) > 0:
		s.gate.Unmark(ctx, voucherID, losers...)
	}
}
