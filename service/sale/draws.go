package sale

import (
	"context"
	"iter"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/service/stage"
)

// pagesPerStretch is 170 KB of tickets, which is all that a download holds in memory.
const pagesPerStretch = 20

// Draws shows anyone what they need to check a draw. A crowd shares the reads.
type Draws struct {
	places       *Places
	drawStage    *batch.Batcher[model.SaleKey, stage.None, *model.Draw]
	ticketsStage *batch.Batcher[stretch, stage.None, []model.LinePage]
}

type stretch struct {
	sale      model.SaleKey
	firstPage int64
}

func NewDraws(draws *salerepo.Draws, pages *salerepo.Pages, places *Places, stages *stage.Set) *Draws {
	s := &Draws{places: places}
	s.drawStage = stage.New(stages, "draw", stage.Shared(draws.Of))
	s.ticketsStage = stage.New(stages, "draw_tickets", stage.Shared(func(ctx context.Context, of stretch) ([]model.LinePage, error) {
		numbers := make([]int64, pagesPerStretch)
		for i := range numbers {
			numbers[i] = of.firstPage + int64(i)
		}
		return pages.Tickets(ctx, of.sale, numbers)
	}))
	return s
}

func (s *Draws) sale(ctx context.Context, voucherID int64) (*model.Voucher, error) {
	v, err := s.places.sale(ctx, voucherID)
	if err == nil && !v.IsDraw() {
		return nil, model.ErrNotADraw
	}
	return v, err
}

// View returns a draw's commitment, and its seed once it has been made.
func (s *Draws) View(ctx context.Context, voucherID int64) (view model.DrawView, err error) {
	v, err := s.sale(ctx, voucherID)
	if err != nil {
		return view, err
	}
	draw, err := s.drawStage.Do(ctx, v.Key(), stage.None{})
	if err != nil {
		return view, err
	}
	return draw.View(v), nil
}

// TicketList is a draw's tickets in drawn order, each on a line.
type TicketList struct {
	Bytes int64
	Read  func(context.Context) iter.Seq2[string, error]
}

// Tickets returns the list of a draw that has been made.
func (s *Draws) Tickets(ctx context.Context, voucherID int64) (list TicketList, err error) {
	v, err := s.sale(ctx, voucherID)
	if err != nil {
		return list, err
	}
	if v.DrawStep != model.Drawn {
		return list, model.ErrNotDrawn
	}
	return TicketList{v.Places * model.TicketLineLength, func(ctx context.Context) iter.Seq2[string, error] { return s.readTickets(ctx, v) }}, nil
}

func (s *Draws) readTickets(ctx context.Context, v *model.Voucher) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for first := int64(0); first*model.PagePlaces < v.Places; first += pagesPerStretch {
			pages, err := s.ticketsStage.Do(ctx, stretch{v.Key(), first}, stage.None{})
			if err != nil {
				yield("", err)
				return
			}
			for _, page := range pages {
				if !yield(page.Tickets, nil) {
					return
				}
			}
		}
	}
}
