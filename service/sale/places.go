package sale

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/stage"
)

// Places tells buyers where they stand in a line. A sale's crowd shares the reads, and takes no lock.
type Places struct {
	vouchers *shoprepo.Vouchers
	lines    *salerepo.Lines
	pages    *salerepo.Pages
	draws    *salerepo.Draws

	saleStage *batch.Batcher[stage.None, int64, *model.Voucher]
	lookStage *batch.Batcher[model.SaleKey, int64, *model.Place]
}

func NewPlaces(vouchers *shoprepo.Vouchers, lines *salerepo.Lines, pages *salerepo.Pages, draws *salerepo.Draws, stages *stage.Set) *Places {
	s := &Places{vouchers: vouchers, lines: lines, pages: pages, draws: draws}
	s.saleStage = stage.New(stages, "line_sale", stage.ByID(vouchers.ByID))
	s.lookStage = stage.New(stages, "line_look", s.look)
	return s
}

// sale returns a flash sale, paused or not. The caller must not change it.
func (s *Places) sale(ctx context.Context, id int64) (*model.Voucher, error) {
	v, err := s.saleStage.Do(ctx, stage.None{}, id)
	if err != nil {
		return nil, err
	}
	return v, checkIsSale(v)
}

// in returns nil for a buyer who has no entry.
func (s *Places) in(ctx context.Context, v *model.Voucher, userID int64) (*model.Place, error) {
	return s.lookStage.Do(ctx, v.Key(), userID)
}

// Of returns a buyer's place in a sale's line.
func (s *Places) Of(ctx context.Context, userID, voucherID int64) (*model.Place, error) {
	v, err := s.sale(ctx, voucherID)
	if err != nil {
		return nil, err
	}
	return s.of(ctx, v, userID)
}

// of is Of for a sale that has been read.
func (s *Places) of(ctx context.Context, v *model.Voucher, userID int64) (*model.Place, error) {
	place, err := s.in(ctx, v, userID)
	if err == nil && place == nil {
		return nil, model.ErrNotInLine
	}
	return place, err
}

// OfBuyer lists a buyer's places in all lines, the last that they joined first.
func (s *Places) OfBuyer(ctx context.Context, userID int64, page model.Page) (list model.List[model.MyPlace], err error) {
	if err := page.CheckDepth(); err != nil {
		return list, err
	}
	entries, err := s.lines.OfBuyer(ctx, userID, page)
	if err != nil {
		return list, err
	}
	sales, err := s.vouchers.ByID(ctx, seq.Map(entries.Items, func(e model.LineEntry) int64 { return e.VoucherID }))
	if err != nil {
		return list, err
	}
	list.Total = entries.Total
	for _, e := range entries.Items {
		v := sales[e.VoucherID]
		place, err := s.in(ctx, v, userID)
		if err != nil {
			return list, err
		}
		if place != nil {
			list.Items = append(list.Items, model.MyPlace{
				Place: *place, VoucherID: v.ID, Title: v.Title, Mode: v.Mode, Paused: v.Status == model.VoucherPaused, JoinTime: e.CreateTime,
			})
		}
	}
	return list, nil
}

// look reads the sale before the entries. The other way round, a buyer who won in between would seem to have lost.
func (s *Places) look(ctx context.Context, sale model.SaleKey, buyers []int64, places []*model.Place) error {
	v, err := s.vouchers.AtShop(ctx, sale.ShopID, sale.VoucherID)
	if err != nil {
		return err
	}
	entries, err := s.lines.EntriesOf(ctx, sale, buyers)
	if err != nil {
		return err
	}
	unserved := slices.DeleteFunc(slices.Collect(maps.Values(entries)), func(e *model.LineEntry) bool { return e.OrderID != 0 })
	var outline []model.LinePage
	if v.InOrder() && len(unserved) > 0 {
		if outline, err = s.pages.Outline(ctx, sale, v.Front); err == nil && v.IsDraw() {
			err = s.locate(ctx, sale, unserved, outline)
		}
		if err != nil {
			return err
		}
	}
	positionOf := model.Positions(outline, v.Front)
	for i, userID := range buyers {
		if e := entries[salerepo.EntryKey{VoucherID: v.ID, UserID: userID}]; e != nil {
			places[i] = v.PlaceOf(e, positionOf)
		}
	}
	return nil
}

// locate gives a draw's entries their places, by their tickets' lots. One that lies before the outline keeps place 0, whose turn is past too.
func (s *Places) locate(ctx context.Context, sale model.SaleKey, entries []*model.LineEntry, outline []model.LinePage) error {
	draw, err := s.draws.Of(ctx, sale)
	if err != nil {
		return err
	}
	lots, onPage := draw.Lots(), map[int64][]*model.LineEntry{}
	for _, e := range entries {
		lot := lots.Of(e.Ticket)
		if next := sort.Search(len(outline), func(i int) bool { return outline[i].FirstLot > lot }); next > 0 {
			onPage[outline[next-1].Page] = append(onPage[outline[next-1].Page], e)
		}
	}
	pages, err := s.pages.Tickets(ctx, sale, slices.Collect(maps.Keys(onPage)))
	for _, page := range pages {
		for _, e := range onPage[page.Page] {
			var found bool
			if e.Place, found = page.PlaceOfTicket(e.Ticket); !found {
				return fmt.Errorf("the ticket of user %d is not where its lot belongs, in the draw of voucher %d", e.UserID, e.VoucherID)
			}
		}
	}
	return err
}
