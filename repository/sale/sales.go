// Package sale holds a flash sale's gate in Redis, and its batches and its line in SQL.
package sale

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"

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

// InShop runs fn in a transaction on one shop's rows. See sqldb.DB.InShop.
func (r *Sales) InShop(ctx context.Context, shopID int64, fn func(*sqldb.ShopTx) error) error {
	return r.db.InShop(ctx, shopID, fn)
}

// Lock locks the sales that are the keys of buyers, and looks up those buyers' orders. It leaves out any sale that it did not get.
// Leaving repeat buyers to the unique key would waste an ID on each, and miss a unit above the limit.
func (r *Sales) Lock(tx *sqldb.ShopsTx, buyers map[int64][]int64) (map[int64]*Locked, error) {
	sales := make(map[int64]*Locked, len(buyers))
	return sales, r.lookUp(tx, sales, buyers, r.lock(tx, slices.Collect(maps.Keys(buyers)), sales))
}

// LockOne locks a sale, and looks up no orders.
func (r *Sales) LockOne(tx *sqldb.ShopTx, voucherID int64) (*Locked, error) {
	sales := map[int64]*Locked{}
	if err := tx.ReadAll(r.lock(tx.ShopsTx, []int64{voucherID}, sales)); err != nil || len(sales) == 0 {
		return nil, cmp.Or(err, error(model.ErrVoucherNotFound))
	}
	return sales[voucherID], nil
}

// LookUp adds the orders of some buyers to a sale that is locked.
func (r *Sales) LookUp(tx *sqldb.ShopsTx, sale *Locked, buyers []int64) error {
	return r.lookUp(tx, map[int64]*Locked{sale.ID: sale}, map[int64][]int64{sale.ID: buyers})
}

func (r *Sales) lock(tx *sqldb.ShopsTx, voucherIDs []int64, sales map[int64]*Locked) sqldb.Read {
	query := `SELECT v.id, v.shop_id, v.title, v.pay_value, v.actual_value, v.status, v.pay_within, v.use_by,
		v.terms_version, v.limit_per_buyer, v.valid_days, s.stock, s.begin_time, s.end_time,
		s.max_cancels, s.waitlist, s.waiting, s.draw_step, s.places, s.front
		FROM ` + r.db.WithPrimaryKey("tb_voucher v") + " JOIN " + r.db.WithPrimaryKey("tb_seckill_voucher s") + `
		ON s.voucher_id = v.id AND s.shop_id = v.shop_id
		WHERE v.` + tx.OfShops() + " AND v.id IN " + sqldb.IDList(voucherIDs) + tx.ForUpdate()
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		v := &Locked{Voucher: model.Voucher{Type: model.VoucherSeckill}}
		err := rows.Scan(&v.ID, &v.ShopID, &v.Title, &v.PayValue, &v.ActualValue, &v.Status, &v.PayWithin, &v.UseBy,
			&v.TermsVersion, &v.LimitPerBuyer, &v.ValidDays, &v.Stock, &v.BeginTime, &v.EndTime,
			&v.MaxCancels, &v.Waitlist, &v.Waiting, (*int)(&v.DrawStep), &v.Places, &v.Front)
		sales[v.ID] = v
		return err
	})}
}

// lookUp sends its first read together with those that fill in sales. Only a sale with MaxCancels costs a second round trip.
func (r *Sales) lookUp(tx *sqldb.ShopsTx, sales map[int64]*Locked, buyers map[int64][]int64, first ...sqldb.Read) error {
	read, held := r.readHolders(tx.OfShops(), buyers)
	if err := tx.ReadAll(append(first, read)...); err != nil {
		return err
	}
	limited := map[int64][]int64{}
	for voucherID, sale := range sales {
		sale.HeldBy = held[voucherID]
		if sale.MaxCancels != nil && sale.DrawStep != model.TakingEntries { // which has no orders yet
			limited[voucherID], sale.goneBack = buyers[voucherID], map[int64]int64{}
		}
	}
	if len(limited) == 0 {
		return nil
	}
	return tx.ReadAll(r.countGoneBack(tx, limited, sales))
}

// countGoneBack is the read that counts the orders of each sale's buyers that no longer hold a unit.
func (r *Sales) countGoneBack(tx *sqldb.ShopsTx, buyers map[int64][]int64, sales map[int64]*Locked) sqldb.Read {
	query := sqldb.SelectMany + "voucher_id, user_id, COUNT(*) FROM " + r.db.WithIndex("tb_voucher_order", "uk_order_live") +
		" WHERE " + tx.OfShops() + " AND " + sqldb.Pairs("voucher_id", "user_id", buyers) + " AND live + 0 IS NULL GROUP BY user_id, voucher_id"
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var voucherID, userID, orders int64
		if err := rows.Scan(&voucherID, &userID, &orders); err != nil {
			return err
		}
		sales[voucherID].goneBack[userID] = orders
		return nil
	})}
}

// OrdersOf looks up the same orders as Lock, by sale and buyer, but outside any transaction.
func (r *Sales) OrdersOf(ctx context.Context, shopIDs []int64, buyers map[int64][]int64) (map[int64]map[int64]model.Holding, error) {
	read, held := r.readHolders(sqldb.OfShops(shopIDs), buyers)
	return held, read.From(r.db.Read(ctx))
}

// readHolders is the read that puts the live orders of each sale's buyers in held, by sale and buyer.
func (r *Sales) readHolders(ofShops string, buyers map[int64][]int64) (_ sqldb.Read, held map[int64]map[int64]model.Holding) {
	held = make(map[int64]map[int64]model.Holding, len(buyers))
	for voucherID, crowd := range buyers {
		held[voucherID] = make(map[int64]model.Holding, len(crowd))
	}
	// "live + 0" keeps live out of the index ranges, which would undo the hint.
	query := sqldb.SelectMany + "voucher_id, user_id, id, live FROM " + r.db.WithIndex("tb_voucher_order", "uk_order_live") +
		" WHERE " + ofShops + " AND " + sqldb.Pairs("voucher_id", "user_id", buyers) + " AND live + 0 > 0"
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var row struct{ voucherID, userID, id, unit int64 }
		if err := rows.Scan(&row.voucherID, &row.userID, &row.id, &row.unit); err != nil {
			return err
		}
		byBuyer := held[row.voucherID]
		byBuyer[row.userID] = append(byBuyer[row.userID], model.Holder{ID: model.OrderID(row.id), UserID: row.userID, Unit: int(row.unit)})
		return nil
	})}, held
}

// HasOrder reports whether the holder's order of the sale exists, live or not.
func (r *Sales) HasOrder(tx *sqldb.ShopsTx, voucherID int64, h model.Holder) (bool, error) {
	return sqldb.Exists(tx.Query().Table("tb_voucher_order").Where(tx.OfShops()+" AND id = ? AND user_id = ? AND voucher_id = ?", h.ID, h.UserID, voucherID))
}

// HoldersAfter lists a sale's live orders in ID order, starting after the given ID.
func (r *Sales) HoldersAfter(ctx context.Context, shopID, voucherID int64, after model.OrderID, limit int) (holders []model.Holder, err error) {
	q := r.db.Read(ctx).Raw("SELECT id, user_id FROM "+r.db.WithIndex("tb_voucher_order", "ix_order_voucher")+
		" WHERE shop_id = ? AND voucher_id = ? AND id > ? AND status <= ? ORDER BY id LIMIT ?",
		shopID, voucherID, after, model.Redeemed, limit)
	var h model.Holder
	err = sqldb.EachRow(q, []any{(*int64)(&h.ID), &h.UserID}, func() { holders = append(holders, h) })
	return holders, err
}
