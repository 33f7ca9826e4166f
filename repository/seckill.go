package repository

import (
	"context"
	"database/sql"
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

// SaleTx is the transaction of one batch of a flash sale. Each round trip under the stock row's lock
// holds up the whole sale, so on MySQL it is a pipeline that makes two: Lock, and Sell with COMMIT.
type SaleTx struct {
	shop      ShopTx
	voucherID int64
	taken     int
}

// InSale is InShop for a sale's batch. It is outside the shop's share of the
// connections, since batches run one at a time and must not wait for other vouchers.
func (db *DB) InSale(ctx context.Context, shopID, voucherID int64, fn func(*SaleTx) error) error {
	return transactOn(ctx, db.sales, func(tx *gorm.DB) error {
		return fn(&SaleTx{shop: ShopTx{db, tx, shopID}, voucherID: voucherID})
	})
}

// Lock returns the sale as it stands, and the live order of each buyer who has one. It locks the stock
// row by taking the expected units, even below zero, so that a right guess needs no second UPDATE.
func (s *SaleTx) Lock(buyers []int64, expected int) (*model.Voucher, map[int64]model.OrderID, error) {
	if err := s.shop.AddStock(s.voucherID, -expected); err != nil {
		return nil, nil, err
	}
	s.taken = expected
	v, live, err := s.shop.saleFor(s.voucherID, buyers)
	if err == nil {
		*v.Stock += int64(expected)
	}
	return v, live, err
}

// Sell gives each winner a copy of the order, and leaves the stock lower by their number.
// A transaction that has called Lock must call Sell or fail.
func (s *SaleTx) Sell(o model.Order, winners []Holder) error {
	if s.taken != len(winners) {
		if err := s.shop.AddStock(s.voucherID, s.taken-len(winners)); err != nil {
			return err
		}
	}
	return s.shop.AddOrders(o, winners)
}

// Stands waits out whoever holds the stock row, and then reports whether the holder's order exists.
func (s *SaleTx) Stands(h Holder) (bool, error) {
	if _, err := s.shop.LockVoucher(s.voucherID); err != nil {
		return false, err
	}
	orders, err := s.shop.LockOrders(h.ID)
	return len(orders) == 1 && orders[0].UserID == h.UserID && orders[0].VoucherID == s.voucherID, err
}

// saleFor reads what a locked sale's orders copy and depend on, and the buyers' live orders.
// Leaving repeat buyers to the unique key would waste their IDs, and miss an imported second order.
func (s *ShopTx) saleFor(voucherID int64, buyers []int64) (*model.Voucher, map[int64]model.OrderID, error) {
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

// AddStock changes a sale's stock as orders take units or give them back.
func (s *ShopTx) AddStock(voucherID int64, units int) error {
	return s.tx.Exec("UPDATE tb_seckill_voucher SET stock = stock + ? WHERE shop_id = ? AND voucher_id = ?", units, s.shopID, voucherID).Error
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
