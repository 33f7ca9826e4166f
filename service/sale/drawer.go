package sale

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	// claimFor is how long a dead instance keeps the others from a draw.
	claimFor = 5 * time.Second
	// entrantsPerWrite makes an INSERT of about 250 KiB.
	entrantsPerWrite = 20 * model.PagePlaces
)

// Drawer makes the draws whose entries have closed. The lot follows from the seed and the entries alone, so a draw can be
// started again, or by two instances, until one transaction publishes it. A claim only spares the others the work.
type Drawer struct {
	sales  *salerepo.Sales
	lines  *salerepo.Lines
	pages  *salerepo.Pages
	draws  *salerepo.Draws
	server *LineServer
	clock  model.Clock
}

func NewDrawer(sales *salerepo.Sales, lines *salerepo.Lines, pages *salerepo.Pages, draws *salerepo.Draws, server *LineServer, clock model.Clock) *Drawer {
	return &Drawer{sales, lines, pages, draws, server, clock}
}

// Job draws in the background.
func (s *Drawer) Job() periodic.Job {
	return periodic.Job{Name: "make_draws", Every: linesEvery, Run: s.DrawDue}
}

// DrawDue makes one draw at a time, since a draw holds all its entries in memory.
func (s *Drawer) DrawDue(ctx context.Context) error {
	var due []salerepo.Key
	failures := []error{inTime(ctx, func(ctx context.Context) (err error) {
		due, err = s.draws.Due(ctx, s.clock.Now(), linesPerRound)
		return err
	})}
	for _, sale := range due {
		if err := s.claimAndDraw(ctx, sale); err != nil {
			failures = append(failures, fmt.Errorf("voucher %d: %w", sale.VoucherID, err))
		}
	}
	return errors.Join(failures...)
}

func inTime(ctx context.Context, step func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	return step(ctx)
}

func (s *Drawer) claimAndDraw(ctx context.Context, key salerepo.Key) error {
	var sale *salerepo.Locked
	claimed := false
	err := inTime(ctx, func(ctx context.Context) error {
		return s.sales.InShop(ctx, key.ShopID, func(tx *sqldb.ShopTx) (err error) {
			now := s.clock.Now()
			if sale, err = s.sales.LockOne(tx, key.VoucherID); err != nil || sale.InOrder() || sale.TakesEntries(now) {
				return err
			}
			sale.DrawStep = model.EntriesClosed
			s.lines.StoreAtCommit(tx.ShopsTx, &sale.Voucher)
			claimed, err = s.draws.Claim(tx, key.VoucherID, now, now.Add(claimFor))
			return err
		})
	})
	if err != nil || !claimed {
		return err
	}
	return s.draw(ctx, key, sale.Waiting)
}

func (s *Drawer) draw(ctx context.Context, key salerepo.Key, entries int64) error {
	renewal := rate.Sometimes{Interval: claimFor / 5}
	renewal.Do(func() {}) // the claim is new
	step := func(work func(context.Context) error) error {
		return inTime(ctx, func(ctx context.Context) error {
			renewal.Do(func() { _ = s.draws.KeepBusy(ctx, key, s.clock.Now().Add(claimFor)) }) // at worst two instances do the work
			return work(ctx)
		})
	}
	var draw *model.Draw
	err := step(func(ctx context.Context) (err error) {
		draw, err = s.draws.Of(ctx, key)
		return err
	})
	entrants := make([]model.Entrant, 0, entries)
	for read := -1; err == nil && read < len(entrants); {
		read = len(entrants)
		err = step(func(ctx context.Context) (err error) {
			entrants, err = s.draws.MoreEntrants(ctx, key, entrants)
			return err
		})
	}
	if err != nil {
		return err
	}
	draw.Order(entrants)
	for first := 0; first < len(entrants); first += entrantsPerWrite {
		pages := draw.Pages(entrants, first, entrantsPerWrite)
		if err := step(func(ctx context.Context) error { return s.pages.AddDrawn(ctx, pages) }); err != nil {
			return err
		}
	}
	// The first winners get their orders with the result, so a small draw never shows them as waiting.
	return s.server.step(ctx, key, func(tx *sqldb.ShopsTx, line *model.Line) {
		if line.DrawStep == model.EntriesClosed {
			line.DrawStep, line.Places, line.Waiting = model.Drawn, int64(len(entrants)), int64(len(entrants))
			s.draws.FinishAtCommit(tx, draw, s.clock.Now())
		}
	})
}
