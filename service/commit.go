package service

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

const (
	// maxDraws bounds how often orders get new IDs after the primary key refused some.
	maxDraws = 5
	// settleTimeout bounds the search for what a failed COMMIT did.
	settleTimeout = time.Second
)

// errNoWinners rolls back a transaction that has nothing to write, so that its end cannot be in doubt.
var errNoWinners = errors.New("nobody in the batch gets an order")

// runCommit gives each buyer an outcome. When it fails, it has placed no order.
func (s *Seckill) runCommit(ctx context.Context, voucherID int64, passes []pass, outcomes []outcome) error {
	shopID := passes[0].shopID
	var winners []repository.Holder
	err := s.redrawing(func() error {
		return s.db.InSale(ctx, shopID, voucherID, func(tx *repository.SaleTx) (err error) {
			winners, err = s.sell(ctx, tx, passes, outcomes)
			return err
		})
	})
	if errors.Is(err, repository.ErrUnknownOutcome) {
		err = s.settle(shopID, voucherID, winners[0], err)
	}
	switch {
	case err == nil, errors.Is(err, errNoWinners):
		s.metrics.ordersPlaced.Add(float64(len(winners)))
		s.correctGate(ctx, voucherID, passes, outcomes)
		return nil
	case errors.Is(err, model.ErrOrderPending):
		return err // the marks stay, and send each retry here to learn the truth
	default:
		s.tellRedis(ctx, func(ctx context.Context) error { return s.redis.ForgetGate(ctx, voucherID, true) })
		return err
	}
}

// redrawing runs a transaction that inserts orders, again with new IDs if the
// primary key refuses one. That happens only after Redis has lost a counter.
func (c *core) redrawing(transaction func() error) error {
	for draw := 1; ; draw++ {
		err := transaction()
		if !repository.Duplicate(err) {
			return err
		}
		c.metrics.idClashes.Inc()
		c.ids.Skip(orderPrefix)
		if draw == maxDraws {
			return errors.Join(model.ErrBusy, err)
		}
	}
}

// sell judges the buyers under the stock row's lock, and inserts the orders of those who fit.
func (s *Seckill) sell(ctx context.Context, tx *repository.SaleTx, passes []pass, outcomes []outcome) ([]repository.Holder, error) {
	buyers, expected := make([]int64, len(passes)), 0
	for i, p := range passes {
		buyers[i] = p.userID
		if p.tookUnit {
			expected++
		}
	}
	v, live, err := tx.Lock(buyers, expected)
	if err != nil {
		return nil, err
	}
	now := s.Now()
	refusal, units := v.OnSale(now), int64(0)
	if refusal == nil {
		refusal, units = model.ErrSoldOut, *v.Stock
	}
	var winners []repository.Holder
	first := make(map[int64]int, len(buyers)) // each winner's first place in the batch
	for i, buyer := range buyers {
		if _, won := first[buyer]; !won && live[buyer] == 0 && int64(len(winners)) < units {
			first[buyer], winners = i, append(winners, repository.Holder{UserID: buyer})
		}
	}
	if err := s.drawIDs(ctx, winners); err != nil {
		return nil, err
	}
	for _, w := range winners {
		live[w.UserID] = w.ID
	}
	for i, buyer := range buyers {
		switch place, won := first[buyer]; {
		case won && place == i:
			outcomes[i] = outcome{id: live[buyer]}
		case live[buyer] != 0:
			outcomes[i] = outcome{refusal: model.AlreadyOrdered(live[buyer])}
		default:
			outcomes[i] = outcome{refusal: refusal}
		}
	}
	if len(winners) == 0 {
		return nil, errNoWinners
	}
	return winners, tx.Sell(model.NewOrder(v, now), winners)
}

func (c *core) drawIDs(ctx context.Context, holders []repository.Holder) error {
	ids, err := c.ids.NextN(ctx, orderPrefix, len(holders))
	for i, id := range ids {
		holders[i].ID = model.OrderID(id)
	}
	return err
}

// settle finds out what a failed COMMIT did. It returns nil if the orders
// stand, model.ErrOrderPending if that cannot be told, and otherwise cause.
// Taking the stock row's lock waits the transaction out, and a batch commits
// whole, so one of its orders speaks for all.
func (s *Seckill) settle(shopID, voucherID int64, witness repository.Holder, cause error) error {
	ctx, cancel := context.WithTimeout(context.Background(), settleTimeout)
	defer cancel()
	var stands bool
	err := s.db.InSale(ctx, shopID, voucherID, func(tx *repository.SaleTx) (err error) {
		if stands, err = tx.Stands(witness); err != nil {
			return err
		}
		return errNoWinners
	})
	found, result := "absent", cause
	switch {
	case !errors.Is(err, errNoWinners):
		found, result = "unsettled", model.ErrOrderPending
	case stands:
		found, result = "committed", nil
	}
	s.metrics.unknownCommits.WithLabelValues(found).Inc()
	s.log.Warn("COMMIT of a purchase failed", "voucher", voucherID, "found", found, "err", cause)
	return result
}

// correctGate drops the marks of buyers who have no order, and the count if it gave a unit to any in vain.
func (s *Seckill) correctGate(ctx context.Context, voucherID int64, passes []pass, outcomes []outcome) {
	var losers []int64
	miscounted := false
	for i, o := range outcomes {
		if o.refusal == nil {
			continue
		}
		miscounted = miscounted || passes[i].tookUnit
		if o.refusal.Code != model.CodeAlreadyOrdered {
			losers = append(losers, passes[i].userID)
		}
	}
	if miscounted || len(losers) > 0 {
		s.tellRedis(ctx, func(ctx context.Context) error { return s.redis.ForgetGate(ctx, voucherID, miscounted, losers...) })
	}
}
