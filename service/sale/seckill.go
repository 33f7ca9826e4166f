// Package sale decides who gets a unit of a flash sale: by a race, a waiting list or a draw.
package sale

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/repository/notice"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/stage"
)

// Seckill sells flash-sale vouchers in two stages, whose batches span sales.
// The gate (gate.go) turns most of a crowd away in Redis, or else in SQL (sql_gate.go). The commit
// (commit.go) decides for the rest in SQL, and trusts nothing that the gate said.
type Seckill struct {
	gate           *salerepo.Gate
	sales          *salerepo.Sales
	vouchers       *shoprepo.Vouchers
	notices        *notice.Board
	placer         *order.Placer
	precedence     *stage.Precedence
	clock          model.Clock
	log            *slog.Logger
	unknownCommits *prometheus.CounterVec

	gateStage    *batch.Joint[model.Bid, pass]
	loadStage    *batch.Joint[model.Bid, pass]
	sqlGateStage *batch.Joint[model.Bid, pass]
	marksStage   *batch.Batcher[int64, *salerepo.GateReply, stage.None]
	commitStage  *batch.Joint[pass, model.OrderID]
}

func NewSeckill(gate *salerepo.Gate, sales *salerepo.Sales, vouchers *shoprepo.Vouchers, notices *notice.Board, placer *order.Placer,
	stages *stage.Set, clock model.Clock, log *slog.Logger, metrics prometheus.Registerer,
) *Seckill {
	s := &Seckill{gate: gate, sales: sales, vouchers: vouchers, notices: notices, placer: placer, precedence: &stages.Precedence, clock: clock, log: log}
	s.unknownCommits = promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "voucherd_unknown_commits_total", Help: "Purchase batches whose COMMIT failed, by what was then found.",
	}, []string{"found"})
	for _, found := range []string{foundCommitted, foundAbsent, foundUnsettled} { // so that an alert has its series from the start
		s.unknownCommits.WithLabelValues(found)
	}
	s.gateStage = stage.NewJoint(stages, "gate", s.runGate)
	s.loadStage = stage.NewJoint(stages, "gate_load", s.loadAndRunGate)
	s.sqlGateStage = stage.NewJoint(stages, "gate_sql", s.runSQLGate)
	s.marksStage = stage.New(stages, "gate_marks", s.restoreMarks)
	s.commitStage = stage.NewJoint(stages, "commit", s.runCommit)
	return s
}

// pass is what the gate gives a buyer whom it does not refuse.
type pass struct {
	model.Bid
	shopID   int64
	tookUnit bool                // from the gate's count
	behind   *salerepo.GateReply // set if the gate could not refuse, for lack of marks
}

// Buy places an order and returns its ID once it is committed. After
// model.ErrOrderPending an order may have been placed; after any other error none was.
func (s *Seckill) Buy(ctx context.Context, bid model.Bid, voucherID int64) (model.OrderID, error) {
	bid.Unit = cmp.Or(bid.Unit, 1)
	p, err := s.gateStage.Do(ctx, batch.Key{Owner: voucherID}, bid)
	if errors.Is(err, errNotLoaded) {
		p, err = s.loadStage.Do(ctx, batch.Key{Owner: voucherID}, bid)
	}
	if errors.Is(err, salerepo.ErrDown) || errors.Is(err, errUnsure) {
		p, err = s.sqlGateStage.Do(ctx, batch.Key{Owner: voucherID}, bid)
	}
	if err != nil {
		return 0, err
	}
	if p.behind != nil { // until this succeeds the gate refers buyers to SQL, which is slower but right
		_, _ = s.marksStage.Do(ctx, voucherID, p.behind)
	}
	id, err := s.commitStage.Do(ctx, batch.Key{Owner: p.shopID, Lock: voucherID}, p)
	if errors.Is(err, batch.ErrAbandoned) {
		return 0, model.ErrOrderPending
	}
	return id, err
}
