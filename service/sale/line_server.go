package sale

import (
	"context"
	"fmt"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	"github.com/voucherd/voucherd/pkg/seq"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/stage"
)

const (
	// linesEvery keeps a freed unit's way to the front, after the sweep's second, well within 10 s.
	linesEvery = 500 * time.Millisecond
	// linesPerRound bounds one look for work. Those that are left over come in the next round.
	linesPerRound = 250
	// unitsPerLookUp keeps the orders of one step's buyers within what Vitess allows a result.
	unitsPerLookUp = 5000
)

// LineServer gives free units to the fronts of lines, and ends the lines that are over. Every instance
// runs one; each step reads its line anew under the stock row's lock, so nobody is served twice or out of turn.
type LineServer struct {
	sales  *salerepo.Sales
	lines  *salerepo.Lines
	pages  *salerepo.Pages
	gate   *salerepo.Gate
	outbox *outboxrepo.Outbox
	placer *order.Placer
	sends  func(model.WorkKind) bool
	clock  model.Clock
}

// NewLineServer asks for those kinds of message that sends allows.
func NewLineServer(sales *salerepo.Sales, lines *salerepo.Lines, pages *salerepo.Pages, gate *salerepo.Gate, outbox *outboxrepo.Outbox,
	placer *order.Placer, sends func(model.WorkKind) bool, clock model.Clock,
) *LineServer {
	return &LineServer{sales, lines, pages, gate, outbox, placer, sends, clock}
}

// Job serves in the background.
func (s *LineServer) Job() periodic.Job {
	return periodic.Job{Name: "serve_lines", Every: linesEvery, Run: s.Serve}
}

// Serve moves all lines as far as they can go.
func (s *LineServer) Serve(ctx context.Context) error {
	return stage.Backlog[model.SaleKey]{
		Next: func(ctx context.Context, skip []int64) (map[int64]model.SaleKey, bool, error) {
			due, err := s.lines.Due(ctx, s.clock.Now(), skip, linesPerRound)
			byID := make(map[int64]model.SaleKey, len(due))
			for _, sale := range due {
				byID[sale.VoucherID] = sale
			}
			return byID, len(due) > 0, err
		},
		Take: func(ctx context.Context, sale model.SaleKey) error { return s.step(ctx, sale, nil) },
	}.Clear(ctx)
}

// step moves a line on by at most a page, in one transaction. first may change the locked sale's line before that.
func (s *LineServer) step(ctx context.Context, key model.SaleKey, first func(*sqldb.ShopsTx, *model.Line)) error {
	correction := salerepo.Correction{VoucherID: key.VoucherID}
	err := s.placer.WithIDs(ctx, func() error {
		return s.sales.InShop(ctx, key.ShopID, func(tx *sqldb.ShopTx) error {
			sale, err := s.sales.LockOne(tx, key.VoucherID)
			if err != nil {
				return err
			}
			if first != nil {
				first(tx.ShopsTx, &sale.Line)
			}
			correction.Mark, err = s.advance(ctx, tx.ShopsTx, sale)
			correction.Reload = sale.Waiting == 0 // what is left is the race's again
			s.lines.StoreAtCommit(tx.ShopsTx, &sale.Voucher)
			return err
		})
	})
	if err == nil {
		s.placer.CountCommitted(len(correction.Mark))
	}
	// After an error too: a failed COMMIT may have taken effect, and a stray mark is harmless.
	s.gate.Correct(ctx, correction)
	return err
}

// advance returns the buyers who got orders.
func (s *LineServer) advance(ctx context.Context, tx *sqldb.ShopsTx, sale *salerepo.Locked) ([]int64, error) {
	switch now := s.clock.Now(); {
	case sale.Waiting == 0 || !sale.InOrder():
	case sale.LineIsOver(now):
		return nil, s.end(tx, sale, now)
	case sale.LineCanMove(now):
		return s.serveFront(ctx, tx, sale, now)
	}
	return nil, nil
}

// takeFront has up to n buyers of the front's page take their turn.
func (s *LineServer) takeFront(tx *sqldb.ShopsTx, sale *salerepo.Locked, n int64) ([]model.LineEntry, error) {
	page, err := s.pages.Locked(tx, sale.Key(), sale.Front)
	if err != nil {
		return nil, err
	}
	entries, front := page.Next(sale.Front, n)
	if front == sale.Front {
		return nil, fmt.Errorf("%d wait, but no page has place %d", sale.Waiting, front)
	}
	sale.Front, sale.Waiting = front, sale.Waiting-int64(len(entries))
	return entries, nil
}

// serveFront passes over a buyer who may no longer have a unit. Theirs goes to the next step.
func (s *LineServer) serveFront(ctx context.Context, tx *sqldb.ShopsTx, sale *salerepo.Locked, now time.Time) ([]int64, error) {
	entries, err := s.takeFront(tx, sale, min(*sale.Stock, unitsPerLookUp/sale.LimitPerBuyer))
	if err == nil {
		err = s.sales.LookUp(tx, sale, buyersIn(entries))
	}
	if err != nil {
		return nil, err
	}
	placement := order.Placement{Voucher: &sale.Voucher}
	var won []model.LineEntry
	for _, e := range entries {
		if unit, refusal := sale.NextUnit(e.UserID); refusal == nil {
			placement.Bids, won = append(placement.Bids, model.Bid{UserID: e.UserID, Unit: unit}), append(won, e)
		}
	}
	if len(won) == 0 {
		return nil, nil
	}
	holders, err := s.placer.Place(ctx, tx, []order.Placement{placement}, now)
	if err != nil {
		return nil, err
	}
	for i, h := range holders[0] {
		won[i].OrderID, won[i].CreateTime = h.ID, now
	}
	s.lines.WinAtCommit(tx, won)
	s.tell(tx, model.MessageWon, won, func(e model.LineEntry) int64 { return int64(e.OrderID) }, now)
	return buyersIn(won), nil
}

// end sends no message to a draw's line, which is most of those who entered, and has had its result long ago.
func (s *LineServer) end(tx *sqldb.ShopsTx, sale *salerepo.Locked, now time.Time) error {
	if sale.IsDraw() || !s.sends(model.MessageClosed) {
		sale.Front, sale.Waiting = sale.Places, 0
		return nil
	}
	entries, err := s.takeFront(tx, sale, model.PagePlaces)
	s.tell(tx, model.MessageClosed, entries, func(e model.LineEntry) int64 { return e.Place }, now)
	return err
}

func (s *LineServer) tell(tx *sqldb.ShopsTx, kind model.WorkKind, entries []model.LineEntry, occasion func(model.LineEntry) int64, now time.Time) {
	if s.sends(kind) {
		s.outbox.EditAtCommit(tx, outboxrepo.Edits{Put: seq.Map(entries, func(e model.LineEntry) model.Work {
			return model.Message{Kind: kind, ShopID: e.ShopID, VoucherID: e.VoucherID, UserID: e.UserID, Occasion: occasion(e)}.Work(now)
		})})
	}
}

func buyersIn(entries []model.LineEntry) []int64 {
	return seq.Map(entries, func(e model.LineEntry) int64 { return e.UserID })
}
