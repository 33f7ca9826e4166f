// Package order follows an order through its life: placing, paying, the counter, refunds and deadlines.
// Placer.Place makes every order, and Tx.MoveAll makes every later change of one.
package order

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// maxIDAttempts bounds how often orders get new IDs after the primary key refused some.
const maxIDAttempts = 5

// Placer places every order. Only an import brings orders in another way.
type Placer struct {
	writer          *orderrepo.Writer
	ids             *orderrepo.IDs
	placed, clashes prometheus.Counter
}

func NewPlacer(writer *orderrepo.Writer, ids *orderrepo.IDs, metrics prometheus.Registerer) *Placer {
	with := promauto.With(metrics)
	return &Placer{
		writer: writer, ids: ids,
		placed: with.NewCounter(prometheus.CounterOpts{Name: "voucherd_orders_placed_total", Help: "Orders that this instance committed."}),
		clashes: with.NewCounter(prometheus.CounterOpts{
			Name: "voucherd_id_clashes_total", Help: "Times that SQL refused an order ID and a new one was issued.",
		}),
	}
}

// Placement is new orders of one voucher. The caller has decided that these buyers get them.
type Placement struct {
	Voucher *model.Voucher // if it is a flash sale, its stock row must be locked
	Buyers  []int64        // at least one
	// Reserved is how many units the transaction has already taken from the stock.
	// Place corrects the stock if that was too many or too few.
	Reserved int
	Now      time.Time
}

// Place gives each buyer an unpaid order with a new ID and the voucher's present terms, and takes
// their units. The rows are written when tx commits. Run the transaction inside RetryOnIDClash.
func (s *Placer) Place(ctx context.Context, tx *sqldb.ShopTx, p Placement) ([]model.Holder, error) {
	ids, err := s.ids.Next(ctx, len(p.Buyers))
	if err != nil {
		return nil, err
	}
	holders := make([]model.Holder, len(ids))
	for i, id := range ids {
		holders[i] = model.Holder{ID: model.OrderID(id), UserID: p.Buyers[i]}
	}
	if units := len(holders) - p.Reserved; p.Voucher.Type == model.VoucherSeckill && units != 0 {
		s.writer.TakeUnitsAtCommit(tx, p.Voucher.ID, units)
	}
	s.writer.InsertAtCommit(tx, model.NewOrder(p.Voucher, p.Now), holders)
	return holders, nil
}

// RetryOnIDClash runs a transaction that places orders. If the primary key refuses an ID, it runs the
// transaction again, which then gets later IDs. That happens only after Redis has lost an ID counter.
func (s *Placer) RetryOnIDClash(transaction func() error) error {
	for attempt := 1; ; attempt++ {
		err := transaction()
		if !sqldb.IsDuplicateID(err) {
			return err
		}
		s.clashes.Inc()
		s.ids.SkipClash()
		if attempt == maxIDAttempts {
			return errors.Join(model.ErrBusy, err)
		}
	}
}

// WasPlaced reports whether an order that an earlier transaction tried to place exists.
func (s *Placer) WasPlaced(tx *sqldb.ShopTx, voucherID int64, h model.Holder) (bool, error) {
	orders, err := s.writer.LockAll(tx, h.ID)
	return len(orders) == 1 && orders[0].UserID == h.UserID && orders[0].VoucherID == voucherID, err
}

// CountCommitted adds orders to the metrics, once they are known to be committed.
func (s *Placer) CountCommitted(orders int) { s.placed.Add(float64(orders)) }
