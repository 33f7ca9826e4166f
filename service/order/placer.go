// Package order follows an order through its life: placing, paying, the counter, refunds and deadlines.
// Placer.Place makes every order, and Tx.Move makes every later change of one.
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

// maxIDAttempts bounds how often a transaction is run for the sake of its IDs.
const maxIDAttempts = 5

// Placer places every order. Only an import brings orders in another way.
type Placer struct {
	writer          *orderrepo.Writer
	ids             *orderrepo.IDs
	zone            *time.Location
	placed, clashes prometheus.Counter
}

func NewPlacer(writer *orderrepo.Writer, ids *orderrepo.IDs, zone *time.Location, metrics prometheus.Registerer) *Placer {
	with := promauto.With(metrics)
	return &Placer{
		writer: writer, ids: ids, zone: zone,
		placed: with.NewCounter(prometheus.CounterOpts{Name: "voucherd_orders_placed_total", Help: "Orders that this instance committed."}),
		clashes: with.NewCounter(prometheus.CounterOpts{
			Name: "voucherd_id_clashes_total", Help: "Times that SQL refused an order ID and a new one was issued.",
		}),
	}
}

// Placement is new orders of one voucher. The caller has decided that these buyers get them.
type Placement struct {
	Voucher *model.Voucher // if it is a flash sale, its stock row must be locked
	Bids    []model.Bid    // at least one
}

// Place gives each bid an order with a new ID and the voucher's present terms, and takes their units. It is unpaid unless it is free.
// It returns the holders of each placement. The rows are written when tx commits. Run the transaction inside WithIDs.
func (s *Placer) Place(ctx context.Context, tx *sqldb.ShopsTx, placements []Placement, now time.Time) ([][]model.Holder, error) {
	orders, units := 0, map[int64]int64{}
	for _, p := range placements {
		if orders += len(p.Bids); p.Voucher.Type == model.VoucherSeckill {
			units[p.Voucher.ID] -= int64(len(p.Bids))
		}
	}
	ids, err := s.ids.Next(ctx, orders)
	if err != nil {
		return nil, err
	}
	placed, holders := make([]orderrepo.Placed, len(placements)), make([][]model.Holder, len(placements))
	var events []model.Event
	for i, p := range placements {
		holders[i] = make([]model.Holder, len(p.Bids))
		for n, bid := range p.Bids {
			holders[i][n] = model.Holder{ID: model.OrderID(ids[n]), UserID: bid.UserID, Unit: bid.Unit}
		}
		placed[i], ids = orderrepo.Placed{Order: model.NewOrder(p.Voucher, now), Holders: holders[i]}, ids[len(p.Bids):]
		if p.Voucher.PayValue == 0 {
			events = append(events, s.payNothing(&placed[i])...)
		}
	}
	s.writer.AddStockAtCommit(tx, units)
	s.writer.InsertAtCommit(tx, placed)
	if len(events) > 0 {
		s.writer.AddEventsAtCommit(tx, events)
	}
	return holders, nil
}

// payNothing makes free orders paid before they are stored, and returns the events by which the books count that.
func (s *Placer) payNothing(p *orderrepo.Placed) (events []model.Event) {
	unpaid, act := p.Order, model.Act{Move: model.MovePay, PayType: model.PayFree, Now: p.Order.CreateTime, Zone: s.zone}
	p.Order, _ = unpaid.After(act) // an order that is on sale is not overdue
	p.Order.PayBy = nil
	for _, h := range p.Holders {
		unpaid.ID, act.ActorID = h.ID, h.UserID
		events = append(events, model.NewEvents(unpaid, p.Order, act)...)
	}
	return events
}

// WithIDs runs a transaction that places orders, and runs it again if its IDs failed it. While Redis is down,
// IDs come in blocks, which are reserved between two runs. After Redis has lost an ID counter, the primary key may refuse an ID.
func (s *Placer) WithIDs(ctx context.Context, transaction func() error) error {
	for attempt := 1; ; attempt++ {
		err := transaction()
		switch {
		case errors.Is(err, orderrepo.ErrNoIDs):
			if err := s.ids.Reserve(ctx); err != nil {
				return err
			}
		case sqldb.IsDuplicateID(err):
			s.clashes.Inc()
			s.ids.SkipClash()
		default:
			return err
		}
		if attempt == maxIDAttempts {
			return errors.Join(model.ErrBusy, err)
		}
	}
}

// CountCommitted adds orders to the metrics, once they are known to be committed.
func (s *Placer) CountCommitted(orders int) { s.placed.Add(float64(orders)) }
