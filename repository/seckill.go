package repository

import (
	"context"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
)

// Holder is a buyer and their live order of a sale.
type Holder struct {
	ID     model.OrderID
	UserID int64
}

// LiveOrders returns the live order of each of the buyers who has one.
func (s *ShopTx) LiveOrders(voucherID int64, buyers []int64) (map[int64]model.OrderID, error) {
	// The hint, with live kept out of the ranges, spares MySQL two index searches for each buyer just to plan.
	holders, err := scanHolders(s.tx.Raw("SELECT /*+ SET_VAR(eq_range_index_dive_limit = 1) */ id, user_id FROM "+
		s.db.through("tb_voucher_order", "uk_order_live")+
		" WHERE shop_id = ? AND voucher_id = ? AND user_id IN ? AND live + 0 > 0", s.shopID, voucherID, buyers))
	live := make(map[int64]model.OrderID, len(buyers))
	for _, h := range holders {
		live[h.UserID] = h.ID
	}
	return live, err
}

// HoldersAfter lists a sale's live orders in ID order, starting after the given ID.
func (db *DB) HoldersAfter(ctx context.Context, shopID, voucherID int64, after model.OrderID, limit int) ([]Holder, error) {
	return scanHolders(db.read(ctx).Raw("SELECT id, user_id FROM "+db.through("tb_voucher_order", "ix_order_voucher")+
		" WHERE shop_id = ? AND voucher_id = ? AND id > ? AND status <= ? ORDER BY id LIMIT ?",
		shopID, voucherID, after, model.Redeemed, limit))
}

func scanHolders(q *gorm.DB) ([]Holder, error) {
	rows, err := q.Rows()
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var holders []Holder
	for rows.Next() {
		var h Holder
		if err := rows.Scan((*int64)(&h.ID), &h.UserID); err != nil {
			return nil, err
		}
		holders = append(holders, h)
	}
	return holders, rows.Err()
}

// AddOrders inserts, in one statement, a copy of a new order for each holder.
// It lists the columns itself: GORM's Create would reflect on, and send, every field of every row.
func (s *ShopTx) AddOrders(o model.Order, holders []Holder) error {
	columns := "id, user_id, shop_id, voucher_id, title, pay_value, actual_value, status, create_time, update_time"
	shared := []any{s.shopID, o.VoucherID, o.Title, o.PayValue, o.ActualValue, int64(o.Status), o.CreateTime, o.UpdateTime}
	if o.Live != nil {
		columns, shared = columns+", live", append(shared, int64(*o.Live))
	}
	if o.DueTime != nil {
		columns, shared = columns+", pay_by, use_by, due_time", append(shared, o.PayBy, o.UseBy, o.DueTime)
	}
	spell := rowsAsValues
	if s.db.jsonTable && len(holders) >= minJSONRows {
		spell = rowsAsJSON
	}
	rows, args := spell(holders, shared)
	return s.tx.Exec("INSERT INTO tb_voucher_order ("+columns+") "+rows, args...).Error
}

func rowsAsValues(holders []Holder, shared []any) (rows string, args []any) {
	args = make([]any, 0, len(holders)*(2+len(shared)))
	for _, h := range holders {
		args = append(append(args, int64(h.ID), h.UserID), shared...)
	}
	row := ",(?,?" + strings.Repeat(",?", len(shared)) + ")"
	return "VALUES " + strings.Repeat(row, len(holders))[1:], args
}

// minJSONRows is about where the parsing that rowsAsJSON saves outweighs its temporary table.
const minJSONRows = 16

// rowsAsJSON sends the shared values once, not in every row.
func rowsAsJSON(holders []Holder, shared []any) (rows string, args []any) {
	var pairs []byte
	for _, h := range holders {
		pairs = fmt.Appendf(pairs, ",[%d,%d]", int64(h.ID), h.UserID)
	}
	return "SELECT h.id, h.user_id" + strings.Repeat(",?", len(shared)) +
			" FROM JSON_TABLE(?, '$[*]' COLUMNS (id BIGINT PATH '$[0]', user_id BIGINT PATH '$[1]')) h",
		append(shared, "["+string(pairs[1:])+"]")
}

// AddStock changes a locked sale's stock as orders take units or give them back.
func (s *ShopTx) AddStock(voucherID int64, units int) error {
	result := s.tx.Exec("UPDATE tb_seckill_voucher SET stock = stock + ? WHERE shop_id = ? AND voucher_id = ? AND stock + ? >= 0",
		units, s.shopID, voucherID, units)
	if result.Error == nil && result.RowsAffected != 1 {
		return fmt.Errorf("the stock of voucher %d cannot change by %d", voucherID, units)
	}
	return result.Error
}

// RecountOrders counts the orders of all shops whose IDs were issued from from up to to.
// It has a connection of its own, so it may be called while transactions hold all the others.
func (db *DB) RecountOrders(ctx context.Context, from, to time.Time) (int64, error) {
	return countIssued(db.spare.WithContext(ctx), from, to)
}

func countIssued(q *gorm.DB, from, to time.Time) (n int64, err error) {
	err = q.Model(&model.Order{}).Where("id >= ? AND id < ?", idworker.Floor(from), idworker.Floor(to)).Count(&n).Error
	return n, err
}
