package sale

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/stage"
)

const (
	// claimFor is how long a dead instance keeps the others from a draw.
	claimFor   = 5 * time.Second
	renewEvery = time.Second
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
	var due []model.SaleKey
	failures := []error{stage.InTime(ctx, func(ctx context.Context) (err error) {
		due, err = s.draws.Due(ctx, s.clock.Now(), linesPerRound)
		return err
	})}
	for _, sale := range due {
		if err := s.draw(ctx, sale); err != nil {
			failures = append(failures, fmt.Errorf("voucher %d: %w", sale.VoucherID, err))
		}
	}
	return errors.Join(failures...)
}

// closeEntries closes a draw's entries and claims it. It returns nil if the draw is not due after all, or is another instance's.
func (s *Drawer) closeEntries(ctx context.Context, key model.SaleKey) (claimed *salerepo.Locked, err error) {
	err = s.sales.InShop(ctx, key.ShopID, func(tx *sqldb.ShopTx) error {
		claimed = nil // a transaction may run more than once
		sale, err := s.sales.LockOne(tx, key.VoucherID)
		now := s.clock.Now()
		if err != nil || sale.InOrder() || sale.TakesEntries(now) {
			return err
		}
		sale.DrawStep = model.EntriesClosed
		s.lines.StoreAtCommit(tx.ShopsTx, &sale.Voucher)
		got, err := s.draws.Claim(tx, key.VoucherID, now, now.Add(claimFor))
		if got {
			claimed = sale
		}
		return err
	})
	return claimed, err
}

func (s *Drawer) draw(ctx context.Context, key model.SaleKey) error {
	var sale *salerepo.Locked
	err := stage.InTime(ctx, func(ctx context.Context) (err error) {
		sale, err = s.closeEntries(ctx, key)
		return err
	})
	if err != nil || sale == nil {
		return err
	}
	c := &claim{Drawer: s, sale: key, renewed: time.Now()}
	draw, entrants, err := c.read(ctx, sale.Waiting)
	if err != nil {
		return err
	}
	draw.Order(entrants)
	for first := 0; first < len(entrants); first += entrantsPerWrite {
		pages := draw.Pages(entrants, first, entrantsPerWrite)
		if err := c.step(ctx, func(ctx context.Context) error { return s.pages.AddDrawn(ctx, pages) }); err != nil {
			return err
		}
	}
	return c.step(ctx, func(ctx context.Context) error { return s.publish(ctx, key, draw, int64(len(entrants))) })
}

// publish makes the stored pages the sale's line. The first winners get their orders with it, so a small draw never shows them as waiting.
func (s *Drawer) publish(ctx context.Context, key model.SaleKey, draw *model.Draw, entries int64) error {
	return s.server.step(ctx, key, func(tx *sqldb.ShopsTx, line *model.Line) {
		if line.DrawStep == model.EntriesClosed {
			line.DrawStep, line.Places, line.Waiting = model.Drawn, entries, entries
			s.draws.FinishAtCommit(tx, draw, s.clock.Now())
		}
	})
}

// claim is a draw that this instance is working out.
type claim struct {
	*Drawer
	sale    model.SaleKey
	renewed time.Time
}

// step runs one read or write, and keeps the claim from running out.
func (c *claim) step(ctx context.Context, work func(context.Context) error) error {
	return stage.InTime(ctx, func(ctx context.Context) error {
		if time.Since(c.renewed) > renewEvery {
			c.renewed = time.Now()
			_ = c.draws.KeepBusy(ctx, c.sale, c.clock.Now().Add(claimFor)) // at worst two instances do the work
		}
		return work(ctx)
	})
}

func (c *claim) read(ctx context.Context, entries int64) (draw *model.Draw, entrants []model.Entrant, err error) {
	err = c.step(ctx, func(ctx context.Context) (err error) {
		draw, err = c.draws.Of(ctx, c.sale)
		return err
	})
	entrants = make([]model.Entrant, 0, entries)
	for had := -1; err == nil && had < len(entrants); {
		had = len(entrants)
		err = c.step(ctx, func(ctx context.Context) (err error) {
			entrants, err = c.draws.MoreEntrants(ctx, c.sale, entrants)
			return err
		})
	}
	return draw, entrants, err
}
