package payment

import (
	"context"
	"database/sql"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Checkouts is the attempts to pay orders at gateways.
type Checkouts struct{ db *sqldb.DB }

func NewCheckouts(db *sqldb.DB) *Checkouts { return &Checkouts{db} }

const checkoutColumns = "order_id, number, shop_id, pay_type, channel, account, payer, status, openings, transaction_id, closed_refunds, " +
	"create_time, expire_time, pay_time, refund_time"

// ordersPerRead keeps a result within Vitess's limit, even if each order has as many checkouts as it may.
const ordersPerRead = 256

func readCheckouts(where string, ids []model.OrderID, byOrder map[model.OrderID][]model.Checkout) sqldb.Read {
	query := sqldb.SelectMany + checkoutColumns + " FROM tb_checkout WHERE " + where + "order_id IN " + sqldb.IDList(ids)
	return sqldb.Read{Statement: sqldb.Statement{SQL: query}, Scan: sqldb.ByRow(func(rows *sql.Rows) error {
		var c model.Checkout
		err := rows.Scan(&c.OrderID, &c.Number, &c.ShopID, &c.PayType, &c.Channel, &c.Account, &c.Payer, &c.Status, &c.Openings,
			&c.TransactionID, &c.ClosedRefunds, &c.CreateTime, &c.ExpireTime, &c.PayTime, &c.RefundTime)
		byOrder[c.OrderID] = append(byOrder[c.OrderID], c)
		return err
	})}
}

// OfLockedOrders is the read that puts locked orders' checkouts in byOrder. An order's lock guards them too.
func (r *Checkouts) OfLockedOrders(tx *sqldb.ShopsTx, ids []model.OrderID, byOrder map[model.OrderID][]model.Checkout) sqldb.Read {
	return readCheckouts(tx.OfShops()+" AND ", ids, byOrder)
}

// OfOrders returns the checkouts of orders of any shops. ids may have repeats.
func (r *Checkouts) OfOrders(ctx context.Context, ids []model.OrderID) (map[model.OrderID][]model.Checkout, error) {
	byOrder := map[model.OrderID][]model.Checkout{}
	for page := range slices.Chunk(seq.Distinct(ids), ordersPerRead) {
		if err := readCheckouts("", page, byOrder).From(r.db.Read(ctx)); err != nil {
			return nil, err
		}
	}
	return byOrder, nil
}

// PutAtCommit stores new and changed checkouts of locked orders when the transaction commits.
func (r *Checkouts) PutAtCommit(tx *sqldb.ShopsTx, checkouts []model.Checkout) {
	if len(checkouts) == 0 {
		return
	}
	put := sqldb.Insert("tb_checkout", checkoutColumns, checkouts, func(args []any, c *model.Checkout) []any {
		return append(args, int64(c.OrderID), c.Number, c.ShopID, int64(c.PayType), c.Channel, c.Account, c.Payer, int64(c.Status), c.Openings,
			c.TransactionID, c.ClosedRefunds, c.CreateTime, c.ExpireTime, c.PayTime, c.RefundTime)
	})
	put.SQL += r.db.OrUpdate("status", "openings", "transaction_id", "closed_refunds", "pay_time", "refund_time")
	tx.DeferToCommit(put)
}
