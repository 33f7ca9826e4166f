package order

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/stage"
)

// Mover runs the transactions in which orders move.
type Mover struct {
	writer    *orderrepo.Writer
	balances  *orderrepo.Balances
	payments  *paymentrepo.Payments
	checkouts *paymentrepo.Checkouts
	outbox    *outboxrepo.Outbox
	gate      *salerepo.Gate
	history   *History
	webhooks  *Webhooks // nil if the site has none
	zone      *time.Location
	clock     model.Clock
	moves     *prometheus.CounterVec
	batches   *batch.Joint[Change, model.Order]
}

func NewMover(writer *orderrepo.Writer, balances *orderrepo.Balances, payments *paymentrepo.Payments, checkouts *paymentrepo.Checkouts,
	outbox *outboxrepo.Outbox, gate *salerepo.Gate, history *History, webhooks *Webhooks, stages *stage.Set,
	zone *time.Location, clock model.Clock, metrics prometheus.Registerer,
) *Mover {
	s := &Mover{
		writer: writer, balances: balances, payments: payments, checkouts: checkouts, outbox: outbox,
		gate: gate, history: history, webhooks: webhooks, zone: zone, clock: clock,
	}
	s.moves = promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "voucherd_order_moves_total", Help: "Committed moves of orders.",
	}, []string{"move"})
	for _, move := range model.StoredMoves() { // Prometheus misses the first increment of a series that starts with it
		s.moves.WithLabelValues(string(move))
	}
	s.batches = stage.NewJoint(stages, "move", s.runBatch)
	return s
}

// Change makes a change in a transaction that it shares with others, and returns the order as that leaves it.
// After an error that is not a refusal, the change may still be running, and may take effect.
func (s *Mover) Change(ctx context.Context, c Change) (model.Order, error) {
	order, err := s.batches.Do(ctx, laneOf(c), c)
	if errors.Is(err, errNotLocked) {
		c = c.needingAll()
		order, err = s.batches.Do(ctx, laneOf(c), c)
	}
	return order, s.explainIfRefused(ctx, err)
}

// laneOf puts the changes that need one stock row in one lane, so that only they wait for it, and all together.
func laneOf(c Change) batch.Key {
	key := batch.Key{Owner: c.Order.ShopID, Lock: int64(c.Order.ID), Urgent: c.Urgent}
	if c.Needs.Stock {
		key.Lock = -c.Order.VoucherID // which is no order's ID
	}
	return key
}

type changing = batch.Item[Change, model.Order]

func (s *Mover) runBatch(ctx context.Context, items []*changing, alone bool) error {
	var l *locked
	err := s.writer.InBatch(ctx, stage.Owners(items), alone, func(tx *sqldb.ShopsTx) (err error) {
		if l, err = s.lock(tx, seq.Map(items, func(item *changing) Change { return item.In })); err != nil {
			return err
		}
		for _, item := range items {
			item.Out, item.Err = l.apply(item.In)
		}
		if len(l.changed) == 0 {
			return sqldb.ErrNothingToWrite
		}
		return l.store(ctx)
	})
	if l != nil {
		l.announce(ctx, err)
	}
	return err
}

// shopMoves is a transaction of one request's own, for the few that do more in it than change orders.
type shopMoves struct {
	*sqldb.ShopTx
	ctx     context.Context
	mover   *Mover
	lockAll bool
	locked  *locked
}

// inShop runs fn as one transaction, which may call change once. fn may run more than once.
func (s *Mover) inShop(ctx context.Context, shopID int64, fn func(*shopMoves) error) error {
	tx := &shopMoves{ctx: ctx, mover: s}
	run := func(shopTx *sqldb.ShopTx) error {
		tx.ShopTx, tx.locked = shopTx, nil
		return fn(tx)
	}
	err := s.writer.InShop(ctx, shopID, run)
	if tx.lockAll = errors.Is(err, errNotLocked); tx.lockAll {
		err = s.writer.InShop(ctx, shopID, run)
	}
	if tx.locked != nil {
		tx.locked.announce(ctx, err)
	}
	return s.explainIfRefused(ctx, err)
}

// change makes changes of different orders, and writes them at once. It stops at the first that fails.
func (tx *shopMoves) change(changes ...Change) (err error) {
	if tx.lockAll {
		changes = seq.Map(changes, Change.needingAll)
	}
	if tx.locked, err = tx.mover.lock(tx.ShopsTx, changes); err != nil {
		return err
	}
	for _, c := range changes {
		if _, err := tx.locked.apply(c); err != nil {
			return err
		}
	}
	if err := tx.locked.store(tx.ctx); err != nil {
		return err
	}
	return tx.SendDeferred()
}

func (s *Mover) explainIfRefused(ctx context.Context, err error) error {
	if refused, ok := errors.AsType[*RefusedMove](err); ok {
		return s.Explain(ctx, refused)
	}
	return err
}

// RefusedMove is a move that the state table does not allow. Explaining it takes
// reads outside the shop's rows, so that waits until the transaction has ended.
type RefusedMove struct {
	Order model.Order
	Act   model.Act
}

func (r *RefusedMove) Error() string { return "the order cannot make the move " + string(r.Act.Move) }

// Explain returns the refusal that says what happened to the order, when, and who redeemed it.
func (s *Mover) Explain(ctx context.Context, r *RefusedMove) error {
	by, err := s.history.redeemedBy(ctx, r.Order)
	if err != nil {
		return err
	}
	return r.Order.WrongState(r.Act, by, s.zone)
}
