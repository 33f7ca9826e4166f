package repository

import (
	"context"
	"database/sql"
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

// LockSale locks a sale's stock row by taking units from it, and returns how many
// it took: all or none. A batch that guesses its winners right needs no other UPDATE.
func (s *ShopTx) LockSale(voucherID int64, units int) (int, error) {
	if taken, err := s.tryAddStock(voucherID, -units); taken || err != nil {
		return units, err
	}
	// Not LockVoucher: the row may be held already, and the voucher's own row must never come after it.
	_, err := s.tryAddStock(voucherID, 0)
	return 0, err
}

// SaleFor reads what a locked sale's orders copy and depend on, and the live order of each buyer who has one.
// Leaving repeat buyers to the unique key would waste their IDs, and miss an imported second order.
func (s *ShopTx) SaleFor(voucherID int64, buyers []int64) (*model.Voucher, map[int64]model.OrderID, error) {
	// The hint, with live kept out of the ranges, spares MySQL two index searches for each buyer just to plan.
	rows, err := s.tx.Raw(`SELECT /*+ SET_VAR(eq_range_index_dive_limit = 1) */ v.title, v.pay_value, v.actual_value, v.status,
		v.pay_within, v.use_by, s.stock, s.begin_time, s.end_time, o.id, o.user_id
		FROM tb_voucher v JOIN tb_seckill_voucher s ON s.voucher_id = v.id AND s.shop_id = v.shop_id
		LEFT JOIN `+s.db.through("tb_voucher_order o", "uk_order_live")+`
			ON o.shop_id = v.shop_id AND o.voucher_id = ? AND o.user_id IN ? AND o.live + 0 > 0
		WHERE v.shop_id = ? AND v.id = ?`, voucherID, buyers, s.shopID, voucherID).Rows()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = rows.Close() }()
	v := &model.Voucher{ID: voucherID, ShopID: s.shopID, Type: model.VoucherSeckill}
	live := make(map[int64]model.OrderID, len(buyers))
	for rows.Next() {
		var id, buyer sql.NullInt64
		if err := rows.Scan(&v.Title, &v.PayValue, &v.ActualValue, &v.Status, &v.PayWithin, &v.UseBy,
			&v.Stock, &v.BeginTime, &v.EndTime, &id, &buyer); err != nil {
			return nil, nil, err
		}
		if id.Valid {
			live[buyer.Int64] = model.OrderID(id.Int64)
		}
	}
	if rows.Err() == nil && v.Stock == nil {
		return nil, nil, model.ErrVoucherNotFound
	}
	return v, live, rows.Err()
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

// minJSONRows keeps small batches on VALUES: JSON_TABLE's temporary table pays off only for a crowd.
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
	added, err := s.tryAddStock(voucherID, units)
	if err == nil && !added {
		return fmt.Errorf("the stock of voucher %d cannot change by %d", voucherID, units)
	}
	return err
}

func (s *ShopTx) tryAddStock(voucherID int64, units int) (bool, error) {
	result := s.tx.Exec("UPDATE tb_seckill_voucher SET stock = stock + ? WHERE shop_id = ? AND voucher_id = ? AND stock + ? >= 0",
		units, s.shopID, voucherID, units)
	return result.RowsAffected == 1, result.Error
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
