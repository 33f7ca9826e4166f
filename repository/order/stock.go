package order

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Holding returns a buyer's live orders of a flash sale, and how many they may have now: none, while others wait in line.
// The answer stands while the stock row is locked.
func (r *Writer) Holding(tx *sqldb.ShopTx, voucherID, userID int64) (held model.Holding, limit int64, err error) {
	err = tx.Query().Raw(`SELECT v.limit_per_buyer FROM tb_voucher v JOIN tb_seckill_voucher s ON s.voucher_id = v.id AND s.shop_id = v.shop_id
		WHERE v.shop_id = ? AND v.id = ? AND s.waiting = 0`, tx.ShopID(), voucherID).Scan(&limit).Error
	if err != nil {
		return nil, 0, err
	}
	held, err = sqldb.All[model.Holder](tx.ShopRows().Table(r.db.WithIndex("tb_voucher_order", "uk_order_live")).
		Select("id, user_id, live AS unit").Where("user_id = ? AND voucher_id = ? AND live IS NOT NULL", userID, voucherID))
	return held, limit, err
}

// LockStock is the read that locks the stock rows of those vouchers that are flash sales, and puts their units in stock.
func (r *Writer) LockStock(tx *sqldb.ShopsTx, voucherIDs []int64, stock map[int64]int64) sqldb.Read {
	query := "SELECT voucher_id, stock FROM " + r.db.WithPrimaryKey("tb_seckill_voucher") +
		" WHERE " + tx.OfShops() + " AND voucher_id IN " + sqldb.IDList(voucherIDs) + tx.ForUpdate()
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var voucherID, units int64
		err := rows.Scan(&voucherID, &units)
		stock[voucherID] = units
		return err
	})}
}

// AddStockAtCommit adds units to locked sales, by voucher, when the transaction commits. A negative number takes them.
func (r *Writer) AddStockAtCommit(tx *sqldb.ShopsTx, units map[int64]int64) {
	if len(units) == 0 {
		return
	}
	var cases []byte
	for voucherID, n := range units {
		cases = fmt.Appendf(cases, " WHEN %d THEN %d", voucherID, n)
	}
	tx.DeferToCommit(sqldb.Statement{SQL: "UPDATE " + r.db.WithPrimaryKey("tb_seckill_voucher") + " SET stock = stock + CASE voucher_id" + string(cases) +
		" END WHERE " + tx.OfShops() + " AND voucher_id IN " + sqldb.IDList(slices.Collect(maps.Keys(units)))})
}
