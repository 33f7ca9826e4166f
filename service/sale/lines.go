package sale

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/ratelimit"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/stage"
)

// Lines lets buyers join and leave waiting lists and draws. SQL alone keeps them, so Redis has nothing to lose.
type Lines struct {
	sales   *salerepo.Sales
	lines   *salerepo.Lines
	pages   *salerepo.Pages
	gate    *salerepo.Gate
	places  *Places
	limiter *ratelimit.Limiter
	clock   model.Clock

	joinStage *batch.Joint[join, *model.Place]
}

func NewLines(sales *salerepo.Sales, lines *salerepo.Lines, pages *salerepo.Pages, gate *salerepo.Gate, places *Places,
	limiter *ratelimit.Limiter, stages *stage.Set, clock model.Clock,
) *Lines {
	s := &Lines{sales: sales, lines: lines, pages: pages, gate: gate, places: places, limiter: limiter, clock: clock}
	s.joinStage = stage.NewJoint(stages, "line_join", s.runJoins)
	return s
}

type join struct {
	userID int64
	after  model.OrderID
}

// joining is a buyer who asks to join. The key is the shop and the voucher. One who keeps an earlier entry gets no place here.
type joining = batch.Item[join, *model.Place]

// Join puts a buyer at the back of a line, unless they are in it or hold the order that it gave them.
// To join a waiting list for a further unit, they name that order as after. So a repeat is harmless.
func (s *Lines) Join(ctx context.Context, userID, voucherID int64, after model.OrderID) (*model.Place, error) {
	v, err := s.places.sale(ctx, voucherID)
	if err != nil {
		return nil, err
	}
	// Whoever has no entry to keep is refused here, so that a running race has its stock row to itself.
	if closed := v.JoinRefusal(s.clock.Now()); closed != nil {
		if place, err := s.places.in(ctx, v, userID); place == nil {
			return nil, cmp.Or(err, error(closed))
		}
	}
	place, err := s.joinStage.Do(ctx, batch.Key{Owner: v.ShopID, Lock: voucherID}, join{userID, after})
	if err != nil || place != nil {
		return place, err
	}
	return s.places.of(ctx, v, userID)
}

func (s *Lines) runJoins(ctx context.Context, items []*joining, alone bool) error {
	crowds, buyers := stage.Lanes(items), map[int64][]int64{}
	for _, crowd := range crowds {
		buyers[crowd[0].Key.Lock] = seq.Map(crowd, func(j *joining) int64 { return j.In.userID })
	}
	return s.sales.InBatch(ctx, stage.Owners(items), alone, func(tx *sqldb.ShopsTx) error {
		sales, err := s.sales.Lock(tx, buyers)
		if err != nil {
			return err
		}
		entries, err := s.lines.LockedEntries(tx, buyers)
		if err != nil {
			return err
		}
		var joined []model.LineEntry
		for _, crowd := range crowds {
			sale := sales[crowd[0].Key.Lock]
			if sale == nil {
				stage.Fail(crowd, batch.ErrHeld) // Join has seen it, and sales are never deleted
				continue
			}
			added := admit(crowd, sale, entries, s.clock.Now())
			if err := s.lengthen(tx, sale, added); err != nil {
				return err
			}
			joined = append(joined, added...)
		}
		if len(joined) == 0 {
			return sqldb.ErrNothingToWrite
		}
		s.lines.JoinAtCommit(tx, joined)
		return nil
	})
}

// admit answers a sale's crowd in order, and returns the new entries, which it has counted in the sale.
func admit(crowd []*joining, sale *salerepo.Locked, entries salerepo.Entries, now time.Time) (added []model.LineEntry) {
	atTheBack := func(int64) int64 { return sale.Waiting }
	for _, j := range crowd {
		j.Out, j.Err = nil, nil // a transaction may run more than once
		key := salerepo.EntryKey{VoucherID: sale.ID, UserID: j.In.userID}
		if e := entries[key]; e != nil && stands(e, sale, j.In.after) {
			continue
		}
		_, personal := sale.NextUnit(key.UserID)
		if refusal := cmp.Or(sale.JoinRefusal(now), personal); refusal != nil {
			j.Err = refusal
			continue
		}
		e := model.LineEntry{VoucherID: sale.ID, UserID: key.UserID, ShopID: sale.ShopID, CreateTime: now}
		sale.Waiting++
		if sale.IsDraw() {
			e.Ticket = model.NewTicket()
		} else {
			e.Place, sale.Places = sale.Places, sale.Places+1
		}
		entries[key], added, j.Out = &e, append(added, e), sale.PlaceOf(&e, atTheBack)
	}
	return added
}

// stands reports whether a buyer who asks to join keeps the entry that they have.
func stands(e *model.LineEntry, sale *salerepo.Locked, after model.OrderID) bool {
	holdsItsOrder := slices.ContainsFunc(sale.HeldBy[e.UserID], func(h model.Holder) bool { return h.ID == e.OrderID })
	return sale.IsDraw() || sale.StateOf(e) == model.Waiting || holdsItsOrder && e.OrderID != after
}

// lengthen stores the counts of a sale that has new entries, and the places that it gave them.
func (s *Lines) lengthen(tx *sqldb.ShopsTx, sale *salerepo.Locked, added []model.LineEntry) error {
	if len(added) == 0 {
		return nil
	}
	s.lines.StoreAtCommit(tx, &sale.Voucher)
	if !sale.InOrder() {
		return nil
	}
	for _, entries := range seq.GroupBy(added, func(e model.LineEntry) int64 { return model.PageOf(e.Place) }) {
		page, err := s.pages.Locked(tx, sale.Key(), entries[0].Place)
		if err != nil {
			return err
		}
		page.Buyers = append(page.Buyers, seq.Map(entries, func(e model.LineEntry) int64 { return e.UserID })...)
		s.pages.PutAtCommit(tx, page)
	}
	return nil
}
