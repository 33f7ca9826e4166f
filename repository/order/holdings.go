package order

import (
	"context"
	"maps"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// holdingsPerRead bounds a result. It is more shops than one buyer has money at.
const holdingsPerRead = 1000

// Holdings reads what one buyer has at all shops.
type Holdings struct{ db *sqldb.DB }

func NewHoldings(db *sqldb.DB) *Holdings { return &Holdings{db} }

// buyersOrders is a table named o, for a query that names o.user_id.
func (r *Holdings) buyersOrders() string {
	return r.db.WithIndex("tb_voucher_order o", "uk_order_live")
}

// withOrders joins the buyer's orders to a table x that has an order_id. Its one argument is the buyer.
func (r *Holdings) withOrders(table string) string {
	return r.db.JoinInOrder(r.buyersOrders(), table+" x") + " ON x.shop_id = o.shop_id AND x.order_id = o.id WHERE o.user_id = ?"
}

// Ties returns the buyer's open orders, refunds and balances, the last without their shops' names.
// They are read in the order in which a refund passes through them, so that one under way is not missed.
func (r *Holdings) Ties(ctx context.Context, userID int64) (ties model.Ties, err error) {
	const orders = " WHERE o.user_id = ? AND o.status = ?"
	for _, read := range []struct {
		into   *model.Sum
		query  string
		status any
	}{
		{&ties.Unpaid, "COALESCE(SUM(o.pay_value), 0) AS amount FROM " + r.buyersOrders() + orders, model.Unpaid},
		{&ties.Unused, "COALESCE(SUM(o.pay_value), 0) AS amount FROM " + r.buyersOrders() + orders, model.Paid},
		{&ties.Refunding, "COALESCE(SUM(x.amount), 0) AS amount FROM " + r.withOrders("tb_payment") + " AND x.status = ?", model.PaymentOwed},
	} {
		if err := r.db.Read(ctx).Raw("SELECT COUNT(*) AS count, "+read.query, userID, read.status).Scan(read.into).Error; err != nil {
			return ties, err
		}
	}
	var b model.TiedBalance
	q := r.db.Read(ctx).Raw("SELECT shop_id, amount FROM tb_balance WHERE user_id = ? AND amount > 0 ORDER BY shop_id LIMIT ?", userID, holdingsPerRead)
	err = sqldb.EachRow(q, []any{&b.ShopID, &b.Amount}, func() { ties.Balances = append(ties.Balances, b) })
	return ties, err
}

// Cancellable returns some of the buyer's orders that hold no money: the unpaid and the free.
func (r *Holdings) Cancellable(ctx context.Context, userID int64) ([]model.OrderID, error) {
	return sqldb.Column[model.OrderID](r.db.Read(ctx).Table(r.buyersOrders()).
		Where("o.user_id = ? AND (o.status = ? OR o.status = ? AND o.pay_type = ?)", userID, model.Unpaid, model.Paid, model.PayFree).
		Limit(holdingsPerRead), "o.id")
}

// ServedBy lists who has topped up, redeemed or undone for the buyer, each at the shop whose books have it.
func (r *Holdings) ServedBy(ctx context.Context, userID int64) ([]model.Actor, error) {
	var a model.Actor
	actors := map[model.Actor]bool{}
	for _, query := range []string{
		"SELECT DISTINCT x.shop_id, x.actor_id FROM " + r.withOrders("tb_order_event") + " AND x.move IN ('redeem', 'undo')",
		"SELECT DISTINCT x.shop_id, x.actor_id FROM " + r.db.JoinInOrder("tb_balance b", r.db.WithIndex("tb_balance_entry x", "ix_entry_user")) +
			" ON x.shop_id = b.shop_id AND x.user_id = b.user_id WHERE b.user_id = ? AND x.kind = 'top_up'",
	} {
		if err := sqldb.EachRow(r.db.Read(ctx).Raw(query, userID), []any{&a.ShopID, &a.UserID}, func() { actors[a] = true }); err != nil {
			return nil, err
		}
	}
	return slices.Collect(maps.Keys(actors)), nil
}

// ForgetPayer takes the buyer's network address and WeChat ID out of their checkouts. Only opening one needs them.
func (r *Holdings) ForgetPayer(ctx context.Context, userID int64) error {
	for {
		var shopID, orderID int64
		orders := map[int64][]int64{}
		q := r.db.Read(ctx).Raw("SELECT x.shop_id, x.order_id FROM "+r.withOrders("tb_checkout")+" AND x.payer <> '' LIMIT ?", userID, model.MaxPageSize)
		err := sqldb.EachRow(q, []any{&shopID, &orderID}, func() { orders[shopID] = append(orders[shopID], orderID) })
		if err != nil || len(orders) == 0 {
			return err
		}
		for shopID, ids := range orders {
			if err := r.db.Write(ctx).Exec("UPDATE tb_checkout SET payer = '' WHERE shop_id = ? AND order_id IN "+sqldb.IDList(ids), shopID).Error; err != nil {
				return err
			}
		}
	}
}
