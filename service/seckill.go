package service

import (
	"context"
	"errors"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
)

// Seckill sells flash-sale vouchers in two stages, each batched by voucher.
// The gate (gate.go) turns most of a crowd away in Redis. The commit
// (commit.go) decides for the rest in SQL, and trusts nothing that the gate said.
type Seckill struct {
	*core
	gate   *batch.Batcher[int64, int64, pass]
	commit *batch.Batcher[int64, pass, outcome]
}

// pass is what the gate gives a buyer.
type pass struct {
	refusal  *model.Error // if set, the buyer goes no further
	userID   int64
	shopID   int64
	tookUnit bool // from the gate's count
}

// outcome is what the commit gives a buyer.
type outcome struct {
	id      model.OrderID
	refusal *model.Error
}

func newSeckill(c *core) *Seckill {
	s := &Seckill{core: c}
	s.gate = newStage(c, "gate", s.runGate)
	s.commit = newStage(c, "commit", s.runCommit)
	return s
}

// Buy places an order and returns its ID once it is committed. Only after
// model.ErrOrderPending may this call have placed an order that it did not return.
func (s *Seckill) Buy(ctx context.Context, userID, voucherID int64) (model.OrderID, error) {
	p, err := s.gate.Do(ctx, voucherID, userID)
	if err != nil {
		return 0, err
	}
	if p.refusal != nil {
		return 0, p.refusal
	}
	result, err := s.commit.Do(ctx, voucherID, p)
	switch {
	case errors.Is(err, batch.ErrAbandoned):
		return 0, model.ErrOrderPending
	case err != nil:
		return 0, err
	case result.refusal != nil:
		return 0, result.refusal
	}
	return result.id, nil
}
