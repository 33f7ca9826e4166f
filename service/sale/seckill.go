// Package sale is the race for a flash sale: it decides who gets a unit.
package sale

import (
	"context"
	"errors"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/stage"
)

// Seckill sells flash-sale vouchers in two stages, each batched by voucher.
// The gate (gate.go) turns most of a crowd away in Redis. The commit
// (commit.go) decides for the rest in SQL, and trusts nothing that the gate said.
type Seckill struct {
	gate           *salerepo.Gate
	sales          *salerepo.Sales
	vouchers       *shoprepo.Vouchers
	placer         *order.Placer
	clock          model.Clock
	log            *slog.Logger
	unknownCommits *prometheus.CounterVec

	gateStage   *batch.Batcher[int64, model.Bid, pass]
	commitStage *batch.Batcher[int64, pass, outcome]
}

func NewSeckill(gate *salerepo.Gate, sales *salerepo.Sales, vouchers *shoprepo.Vouchers, placer *order.Placer,
	stages *stage.Set, clock model.Clock, log *slog.Logger, metrics prometheus.Registerer,
) *Seckill {
	s := &Seckill{gate: gate, sales: sales, vouchers: vouchers, placer: placer, clock: clock, log: log}
	s.unknownCommits = promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "voucherd_unknown_commits_total", Help: "Purchase batches whose COMMIT failed, by what was then found.",
	}, []string{"found"})
	for _, found := range []string{foundCommitted, foundAbsent, foundUnsettled} { // so that an alert has its series from the start
		s.unknownCommits.WithLabelValues(found)
	}
	s.gateStage = stage.New(stages, "gate", s.runGate)
	s.commitStage = stage.New(stages, "commit", s.runCommit)
	return s
}

// pass is what the gate gives a buyer.
type pass struct {
	model.Bid
	refusal  *model.Error // if set, the buyer goes no further
	shopID   int64
	tookUnit bool // from the gate's count
}

// outcome is what the commit gives a buyer.
type outcome struct {
	id      model.OrderID
	refusal *model.Error
}

// Buy places an order and returns its ID once it is committed. After
// model.ErrOrderPending an order may have been placed; after any other error none was.
func (s *Seckill) Buy(ctx context.Context, bid model.Bid, voucherID int64) (model.OrderID, error) {
	p, err := s.gateStage.Do(ctx, voucherID, bid)
	if err != nil {
		return 0, err
	}
	if p.refusal != nil {
		return 0, p.refusal
	}
	result, err := s.commitStage.Do(ctx, voucherID, p)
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
