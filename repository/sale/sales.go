// Package sale holds the two sides of a flash sale: the gate in Redis, and the batch in SQL.
package sale

import (
	"context"
	"database/sql"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Sales is the SQL side of a flash sale's batches.
type Sales struct{ db *sqldb.DB }

func NewSales(db *sqldb.DB) *Sales { return &Sales{db} }

// InBatch runs fn in the transaction of one batch. See sqldb.DB.InPipeline.
func (r *Sales) InBatch(ctx context.Context, shopID int64, fn func(*sqldb.ShopTx) error) error {
	return r.db.InPipeline(ctx, shopID, fn)
}

// Reserve locks a sale's stock row by taking units from it, even below zero. If the caller
// guesses right how many it will sell, it needs no second UPDATE. If not, it must correct the stock or roll back.
//
// It returns the sale with the stock that it had before, and the live order of each buyer who has one.
// Leaving those repeat buyers to the unique key would waste an ID on each, and miss an imported second order.
func (r *Sales) Reserve(tx *sqldb.ShopTx, voucherID int64, units int, buyers []int64) (*model.Voucher, map[int64]model.OrderID, error) {
	// The hint, and "live + 0" keeping live out of the index ranges, spare MySQL
	// two index searches for each buyer while it plans the query.
	rows, err := tx.ExecThenQuery(orderrepo.AddStock(tx.ShopID(), voucherID, -units), sqldb.Statement{
		SQL: `SELECT /*+ SET_VAR(eq_range_index_dive_limit = 1) */ v.title, v.pay_value, v.actual_value, v.status,
		v.pay_within, v.use_by, s.stock, s.begin_time, s.end_time, o.id, o.user_id
		FROM tb_voucher v JOIN tb_seckill_voucher s ON s.voucher_id = v.id AND s.shop_id = v.shop_id
		LEFT JOIN ` + r.db.WithIndex("tb_voucher_order o", "uk_order_live") + `
			ON o.shop_id = v.shop_id AND o.voucher_id = ? AND o.user_id IN ? AND o.live + 0 > 0
		WHERE v.shop_id = ? AND v.id = ?`,
		Args: []any{voucherID, buyers, tx.ShopID(), voucherID},
	})
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = rows.Close() }()
	v := &model.Voucher{ID: voucherID, ShopID: tx.ShopID(), Type: model.VoucherSeckill}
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
	if err := rows.Err(); err != nil {
		return nil, nil, err
	}
	if v.Stock == nil {
		return nil, nil, model.ErrVoucherNotFound
	}
	*v.Stock += int64(units)
	return v, live, nil
}

// HoldersAfter lists a sale's live orders in ID order, starting after the given ID.
func (r *Sales) HoldersAfter(ctx context.Context, shopID, voucherID int64, after model.OrderID, limit int) ([]model.Holder, error) {
	return scanHolders(r.db.Read(ctx).Raw("SELECT id, user_id FROM "+r.db.WithIndex("tb_voucher_order", "ix_order_voucher")+
		" WHERE shop_id = ? AND voucher_id = ? AND id > ? AND status <= ? ORDER BY id LIMIT ?",
		shopID, voucherID, after, model.Redeemed, limit))
}

func scanHolders(q *gorm.DB) ([]model.Holder, error) {
	rows, err := q.Rows()
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var holders []model.Holder
	for rows.Next() {
		var h model.Holder
		if err := rows.Scan((*int64)(&h.ID), &h.UserID); err != nil {
			return nil, err
		}
		holders = append(holders, h)
	}
	return holders, rows.Err()
}
