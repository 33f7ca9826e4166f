package sale

import (
	"context"
	"database/sql"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Lines is the sales' waiting lists and draws: who has an entry, and the counts in the stock row. Pages have the order.
// Whatever writes must hold the stock row's lock.
type Lines struct{ db *sqldb.DB }

func NewLines(db *sqldb.DB) *Lines { return &Lines{db} }

const ofSale = "shop_id = ? AND voucher_id = ?"

// Due lists lines that have a unit to give, or are over. It must agree with the Voucher's LineCanMove and LineIsOver.
func (r *Lines) Due(ctx context.Context, now time.Time, skip []int64, limit int) ([]model.SaleKey, error) {
	return sqldb.All[model.SaleKey](r.db.Read(ctx).Raw("SELECT s.shop_id, s.voucher_id FROM "+
		r.db.JoinInOrder(r.db.WithIndex("tb_seckill_voucher s", "ix_sale_waiting"), "tb_voucher v")+` ON v.id = s.voucher_id AND v.shop_id = s.shop_id
		WHERE s.waiting > 0 AND s.voucher_id NOT IN `+sqldb.IDList(append(skip, 0))+` AND (
			s.draw_step IN (@race, @drawn) AND v.status = @withdrawn
			OR s.draw_step = @race AND (s.waitlist = 0 OR s.end_time <= @now OR v.use_by <= @now OR s.stock > 0 AND v.status = @listed AND s.begin_time <= @now)
			OR s.draw_step = @drawn AND (v.use_by <= @now OR v.use_by IS NULL AND s.end_time <= @longAgo OR s.stock > 0 AND v.status = @listed))
		LIMIT @limit`,
		map[string]any{
			"now": now, "longAgo": now.Add(-model.DrawLineLife), "race": model.NoDraw, "drawn": model.Drawn,
			"listed": model.VoucherListed, "withdrawn": model.VoucherWithdrawn, "limit": limit,
		}))
}

// StoreAtCommit stores a locked sale's counts when the transaction commits.
func (r *Lines) StoreAtCommit(tx *sqldb.ShopsTx, v *model.Voucher) {
	tx.DeferToCommit(sqldb.Statement{
		SQL:  "UPDATE " + r.db.WithPrimaryKey("tb_seckill_voucher") + " SET draw_step = ?, waiting = ?, places = ?, front = ? WHERE " + ofSale,
		Args: []any{int64(v.DrawStep), v.Waiting, v.Places, v.Front, v.ShopID, v.ID},
	})
}

// EntryKey names an entry.
type EntryKey struct{ VoucherID, UserID int64 }

// Entries is some of the entries of some sales.
type Entries map[EntryKey]*model.LineEntry

// LockedEntries returns the entries of each locked sale's buyers.
func (r *Lines) LockedEntries(tx *sqldb.ShopsTx, buyers map[int64][]int64) (Entries, error) {
	entries := Entries{}
	return entries, tx.ReadAll(r.readEntries(tx.OfShops(), buyers, entries))
}

// EntriesOf returns the entries of some of a sale's buyers.
func (r *Lines) EntriesOf(ctx context.Context, sale model.SaleKey, buyers []int64) (Entries, error) {
	entries := Entries{}
	return entries, r.readEntries(sqldb.OfShops([]int64{sale.ShopID}), map[int64][]int64{sale.VoucherID: buyers}, entries).From(r.db.Read(ctx))
}

func (r *Lines) readEntries(ofShops string, buyers map[int64][]int64, entries Entries) sqldb.Read {
	query := sqldb.SelectMany + "voucher_id, user_id, ticket, place, order_id FROM " + r.db.WithPrimaryKey("tb_line_entry") +
		" WHERE " + ofShops + " AND " + sqldb.Pairs("voucher_id", "user_id", buyers)
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		e := new(model.LineEntry)
		err := rows.Scan(&e.VoucherID, &e.UserID, &e.Ticket, &e.Place, (*int64)(&e.OrderID))
		entries[EntryKey{e.VoucherID, e.UserID}] = e
		return err
	})}
}

// OfBuyer returns a page of a buyer's entries, newest first.
func (r *Lines) OfBuyer(ctx context.Context, userID int64, page model.Page) (model.List[model.LineEntry], error) {
	return sqldb.Paged[model.LineEntry](r.db.Read(ctx).Where("user_id = ?", userID), "create_time DESC, voucher_id DESC", page)
}

// Unserved returns the next sales, by ID, in whose lines the buyer has an entry that won nothing.
func (r *Lines) Unserved(ctx context.Context, userID, afterID int64) ([]int64, error) {
	return sqldb.Column[int64](r.db.Read(ctx).Table(r.db.WithIndex("tb_line_entry", "ix_line_entry_user")).
		Where("user_id = ? AND order_id = 0 AND voucher_id > ?", userID, afterID).Order("voucher_id").Limit(model.MaxPageSize), "voucher_id")
}

// JoinAtCommit stores new entries when the transaction commits. One replaces its buyer's earlier entry.
func (r *Lines) JoinAtCommit(tx *sqldb.ShopsTx, entries []model.LineEntry) {
	r.putAtCommit(tx, entries, "place", "order_id", "create_time")
}

// WinAtCommit stores the places and orders of entries when the transaction commits.
func (r *Lines) WinAtCommit(tx *sqldb.ShopsTx, entries []model.LineEntry) {
	r.putAtCommit(tx, entries, "place", "order_id")
}

func (r *Lines) putAtCommit(tx *sqldb.ShopsTx, entries []model.LineEntry, changed ...string) {
	put := sqldb.Insert("tb_line_entry", "voucher_id, user_id, shop_id, ticket, place, order_id, create_time", entries,
		func(args []any, e *model.LineEntry) []any {
			return append(args, e.VoucherID, e.UserID, e.ShopID, e.Ticket, e.Place, int64(e.OrderID), e.CreateTime)
		})
	put.SQL += r.db.OrUpdate(changed...)
	tx.DeferToCommit(put)
}

// LeaveAtCommit deletes a buyer's entry when the transaction commits.
func (r *Lines) LeaveAtCommit(tx *sqldb.ShopsTx, sale model.SaleKey, userID int64) {
	tx.DeferToCommit(sqldb.Statement{SQL: "DELETE FROM tb_line_entry WHERE " + ofSale + " AND user_id = ?", Args: []any{sale.ShopID, sale.VoucherID, userID}})
}
