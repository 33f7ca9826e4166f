// Package sale holds the two sides of a flash sale: the gate in Redis, and the batch in SQL.
package sale

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Sales is the SQL side of a flash sale's batches.
type Sales struct{ db *sqldb.DB }

func NewSales(db *sqldb.DB) *Sales { return &Sales{db} }

// InBatch runs fn in the transaction of one batch. See sqldb.DB.InBatch.
func (r *Sales) InBatch(ctx context.Context, shopIDs []int64, wait bool, fn func(*sqldb.ShopsTx) error) error {
	return r.db.InBatch(ctx, shopIDs, wait, fn)
}

// Locked is a sale whose stock row the transaction holds. Of its terms it has those that placing an order needs.
type Locked struct {
	model.Voucher
	HeldBy map[int64]model.Holding // by buyer
}

// Lock locks the sales that are the keys of buyers, and looks up those buyers' orders. It leaves out any sale that it did not get.
// Leaving repeat buyers to the unique key would waste an ID on each, and miss a unit above the limit.
func (r *Sales) Lock(tx *sqldb.ShopsTx, buyers map[int64][]int64) (map[int64]*Locked, error) {
	sales := make(map[int64]*Locked, len(buyers))
	lock := `SELECT v.id, v.shop_id, v.title, v.pay_value, v.actual_value, v.status, v.pay_within, v.use_by,
		v.terms_version, v.limit_per_buyer, v.valid_days, s.stock, s.begin_time, s.end_time
		FROM ` + r.db.WithPrimaryKey("tb_voucher v") + " JOIN " + r.db.WithPrimaryKey("tb_seckill_voucher s") + `
		ON s.voucher_id = v.id AND s.shop_id = v.shop_id
		WHERE v.` + tx.OfShops() + " AND v.id IN " + sqldb.IDList(slices.Collect(maps.Keys(buyers))) + tx.ForUpdate()
	return sales, tx.ReadAll(
		sqldb.Read{Statement: sqldb.Statement{SQL: lock}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
			v := &Locked{Voucher: model.Voucher{Type: model.VoucherSeckill}}
			err := rows.Scan(&v.ID, &v.ShopID, &v.Title, &v.PayValue, &v.ActualValue, &v.Status, &v.PayWithin, &v.UseBy,
				&v.TermsVersion, &v.LimitPerBuyer, &v.ValidDays, &v.Stock, &v.BeginTime, &v.EndTime)
			sales[v.ID], v.HeldBy = v, make(map[int64]model.Holding, len(buyers[v.ID]))
			return err
		})},
		r.readHolders(tx.OfShops(), buyers, func(voucherID int64, h model.Holder) {
			if sale := sales[voucherID]; sale != nil {
				sale.HeldBy[h.UserID] = append(sale.HeldBy[h.UserID], h)
			}
		}))
}

// OrdersOf looks up the same orders as Lock, by sale and buyer, but outside any transaction.
func (r *Sales) OrdersOf(ctx context.Context, shopIDs []int64, buyers map[int64][]int64) (map[int64]map[int64]model.Holding, error) {
	orders := make(map[int64]map[int64]model.Holding, len(buyers))
	for voucherID := range buyers {
		orders[voucherID] = map[int64]model.Holding{}
	}
	read := r.readHolders(sqldb.OfShops(shopIDs), buyers, func(voucherID int64, h model.Holder) {
		orders[voucherID][h.UserID] = append(orders[voucherID][h.UserID], h)
	})
	return orders, read.From(r.db.Read(ctx))
}

// readHolders is the read that finds the live orders of each sale's buyers.
func (r *Sales) readHolders(ofShops string, buyers map[int64][]int64, found func(voucherID int64, h model.Holder)) sqldb.Read {
	// "live + 0" keeps live out of the index ranges, which would undo the hint.
	query := sqldb.SelectMany + "voucher_id, user_id, id, live FROM " + r.db.WithIndex("tb_voucher_order", "uk_order_live") +
		" WHERE " + ofShops + " AND " + sqldb.Pairs("voucher_id", "user_id", buyers) + " AND live + 0 > 0"
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var row struct{ voucherID, userID, id, unit int64 }
		if err := rows.Scan(&row.voucherID, &row.userID, &row.id, &row.unit); err != nil {
			return err
		}
		found(row.voucherID, model.Holder{ID: model.OrderID(row.id), UserID: row.userID, Unit: int(row.unit)})
		return nil
	})}
}

// HasOrder reports whether the holder's order of the sale exists, live or not.
func (r *Sales) HasOrder(tx *sqldb.ShopsTx, voucherID int64, h model.Holder) (bool, error) {
	return sqldb.Exists(tx.Query().Table("tb_voucher_order").Where(tx.OfShops()+" AND id = ? AND user_id = ? AND voucher_id = ?", h.ID, h.UserID, voucherID))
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
