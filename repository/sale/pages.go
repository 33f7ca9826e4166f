package sale

import (
	"context"
	"encoding/json"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Pages is the order of the lines.
type Pages struct{ db *sqldb.DB }

func NewPages(db *sqldb.DB) *Pages { return &Pages{db} }

func pagesOf(q *gorm.DB, sale model.SaleKey) *gorm.DB {
	return q.Model(&model.LinePage{}).Where(ofSale, sale.ShopID, sale.VoucherID).Order("page")
}

// Locked returns the page of a locked sale that has a place, without its tickets. It is empty if nobody has come that far.
func (r *Pages) Locked(tx *sqldb.ShopsTx, sale model.SaleKey, place int64) (*model.LinePage, error) {
	page := &model.LinePage{VoucherID: sale.VoucherID, ShopID: sale.ShopID, Page: model.PageOf(place)}
	return page, pagesOf(tx.Query(), sale).Select("buyers, gone").Where("page = ?", page.Page).Find(page).Error
}

// PutAtCommit stores a page's buyers, and who has left, when the transaction commits.
func (r *Pages) PutAtCommit(tx *sqldb.ShopsTx, page *model.LinePage) {
	put := insertPages([]model.LinePage{*page})
	put.SQL += r.db.OrUpdate("buyers", "gone")
	tx.DeferToCommit(put)
}

// AddDrawn stores pages of a draw. A page that is there already stays: it is the same, or the draw is over and its line has moved on.
func (r *Pages) AddDrawn(ctx context.Context, pages []model.LinePage) error {
	return r.db.AddMissing(ctx, insertPages(pages))
}

func insertPages(pages []model.LinePage) sqldb.Statement {
	return sqldb.Insert("tb_line_page", "voucher_id, page, shop_id, first_lot, gone, buyers, tickets", pages, func(args []any, p *model.LinePage) []any {
		buyers, _ := json.Marshal(p.Buyers) // numbers cannot fail
		return append(args, p.VoucherID, p.Page, p.ShopID, p.FirstLot, p.Gone, string(buyers), p.Tickets)
	})
}

// Outline returns the pages from the one that has a place on, without their buyers and tickets.
func (r *Pages) Outline(ctx context.Context, sale model.SaleKey, place int64) (pages []model.LinePage, err error) {
	var p model.LinePage
	q := pagesOf(r.db.Read(ctx), sale).Select("page, first_lot, gone").Where("page >= ?", model.PageOf(place))
	err = sqldb.EachRow(q, []any{&p.Page, &p.FirstLot, &p.Gone}, func() { pages = append(pages, p) })
	return pages, err
}

// Tickets returns those of the pages that exist, in order, with only their tickets.
func (r *Pages) Tickets(ctx context.Context, sale model.SaleKey, numbers []int64) (pages []model.LinePage, err error) {
	var p model.LinePage
	q := pagesOf(r.db.Read(ctx), sale).Select("page, tickets").Where("page IN " + sqldb.IDList(numbers))
	err = sqldb.EachRow(q, []any{&p.Page, &p.Tickets}, func() { pages = append(pages, p) })
	return pages, err
}
