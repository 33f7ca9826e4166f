package order

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Holding returns a buyer's live orders of a flash sale, and its present limit. The answer stands while the stock row is locked.
func (r *Writer) Holding(tx *sqldb.ShopTx, voucherID, userID int64) (held model.Holding, limit int64, err error) {
	if err := tx.ShopRows().Table("tb_voucher").Select("limit_per_buyer").Where("id = ?", voucherID).Scan(&limit).Error; err != nil {
		return nil, 0, err
	}
	held, err = sqldb.All[model.Holder](tx.ShopRows().Table(r.db.WithIndex("tb_voucher_order", "uk_order_live")).
		Select("id, user_id, live AS unit").Where("user_id = ? AND voucher_id = ? AND live IS NOT NULL", userID, voucherID))
	return held, limit, err
}

// Stock is a sale's units, and how many buyers wait for them in its line.
type Stock struct{ Units, Waiting int64 }

// LockStock is the read that locks the stock rows of those vouchers that are flash sales, and puts them in stock.
func (r *Writer) LockStock(tx *sqldb.ShopsTx, voucherIDs []int64, stock map[int64]Stock) sqldb.Read {
	query := "SELECT voucher_id, stock, waiting FROM " + r.db.WithPrimaryKey("tb_seckill_voucher") +
		" WHERE " + tx.OfShops() + " AND voucher_id IN " + sqldb.IDList(voucherIDs) + tx.ForUpdate()
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var voucherID int64
		var row Stock
		err := rows.Scan(&voucherID, &row.Units, &row.Waiting)
		stock[voucherID] = row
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
