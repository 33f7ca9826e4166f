package order

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Mover runs the transactions in which orders move.
type Mover struct {
	writer   *orderrepo.Writer
	vouchers *shoprepo.Vouchers
	ledger   ledger
	payments *paymentrepo.Payments
	gate     *salerepo.Gate
	history  *History
	zone     *time.Location
	moves    *prometheus.CounterVec
}

func NewMover(writer *orderrepo.Writer, vouchers *shoprepo.Vouchers, balances *orderrepo.Balances,
	payments *paymentrepo.Payments, gate *salerepo.Gate, history *History, zone *time.Location, metrics prometheus.Registerer,
) *Mover {
	moves := promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "voucherd_order_moves_total", Help: "Committed moves of orders.",
	}, []string{"move"})
	for _, move := range model.StoredMoves() { // Prometheus misses the first increment of a series that starts with it
		moves.WithLabelValues(string(move))
	}
	return &Mover{writer, vouchers, ledger{balances}, payments, gate, history, zone, moves}
}

// Scope says which orders a transaction may move.
type Scope struct {
	ShopID, VoucherID int64
	// FreesUnits must be set if a move may put units back on sale, or take one again. The stock row is then locked before any order.
	// Without it, such a move is an error.
	FreesUnits bool
}

// InVoucher runs fn as one transaction on orders of one voucher. fn may run more than once.
func (s *Mover) InVoucher(ctx context.Context, scope Scope, fn func(*Tx) error) error {
	tx := &Tx{}
	err := s.writer.InShop(ctx, scope.ShopID, func(shopTx *sqldb.ShopTx) (err error) {
		*tx = Tx{ShopTx: shopTx, mover: s}
		if scope.FreesUnits {
			if tx.voucher, err = s.vouchers.Lock(shopTx, scope.VoucherID); err != nil {
				return err
			}
		}
		return fn(tx)
	})
	if refused, ok := errors.AsType[*RefusedMove](err); ok {
		return s.Explain(ctx, refused)
	}
	if len(tx.freedBuyers) > 0 {
		switch {
		case err == nil:
			s.gate.Reset(ctx, scope.VoucherID, tx.freedBuyers...)
		case errors.Is(err, sqldb.ErrUnknownOutcome):
			// The buyers may still hold their orders, so their marks stay. A stray mark is harmless.
			s.gate.Reset(ctx, scope.VoucherID)
		}
	}
	for _, buyer := range tx.newHolders { // whatever the outcome, since a stray mark is harmless
		s.gate.Mark(ctx, scope.VoucherID, buyer)
	}
	if err == nil {
		for _, e := range tx.events {
			s.moves.WithLabelValues(string(e.Move)).Inc()
		}
	}
	return err
}

// WithOrder is InVoucher for one order that was read earlier. fn gets it locked, as it is now.
func (s *Mover) WithOrder(ctx context.Context, seen *model.Order, freesUnits bool, fn func(*Tx, model.Order) error) error {
	return s.InVoucher(ctx, Scope{seen.ShopID, seen.VoucherID, freesUnits}, func(tx *Tx) error {
		order, err := tx.Lock(seen.ID)
		if err != nil {
			return err
		}
		return fn(tx, order)
	})
}

// WithOrderThenStock is WithOrder for a caller that learns only under the order's lock whether a unit moves.
// Few do, so it first tries without the stock row, for which a running sale competes.
func (s *Mover) WithOrderThenStock(ctx context.Context, seen *model.Order, fn func(*Tx, model.Order) error) error {
	if err := s.WithOrder(ctx, seen, false, fn); !errors.Is(err, errStockNotLocked) {
		return err
	}
	return s.WithOrder(ctx, seen, true, fn)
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
