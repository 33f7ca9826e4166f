package report

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

const (
	// maxTransactions bounds the payments that one ID finds. Only an adapter gives several shops the same.
	maxTransactions = 100
	// maxBalances bounds the balances that a search lists.
	maxBalances = 1000
)

// OrdersPaidBy lists the orders, at any shop, that have a payment with one of the transaction IDs.
func (r *Reports) OrdersPaidBy(ctx context.Context, transactionIDs []string) ([]model.OrderID, error) {
	return sqldb.Column[model.OrderID](r.db.Read(ctx).Table(r.db.WithIndex("tb_payment", "ix_payment_transaction")).
		Where("transaction_id IN ?", transactionIDs).Order("order_id DESC").Limit(maxTransactions), "order_id")
}

// HasCheckout reports whether the order has a checkout with the merchant order number.
func (r *Reports) HasCheckout(ctx context.Context, id model.OrderID, number string) (bool, error) {
	return sqldb.Exists(r.db.Read(ctx).Table("tb_checkout").Where("order_id = ? AND number = ?", id, number))
}

// OrdersOfBuyers counts the buyers' orders at all shops but for those in except, and lists some of them, newest first.
func (r *Reports) OrdersOfBuyers(ctx context.Context, userIDs []int64, except []model.OrderID, skip, limit int) (list model.List[model.Order], err error) {
	q := r.db.Read(ctx).Table(r.db.WithIndex("tb_voucher_order", "uk_order_live")).Where("user_id IN " + sqldb.IDList(userIDs))
	if len(except) > 0 {
		q = q.Where("id NOT IN " + sqldb.IDList(except))
	}
	q = q.Session(&gorm.Session{})
	if err := q.Count(&list.Total).Error; err != nil || limit == 0 {
		return list, err
	}
	list.Items, err = sqldb.All[model.Order](q.Order(sqldb.NewestFirst).Offset(skip).Limit(limit))
	return list, err
}

// BalancesOfBuyers lists the buyers' balances at all shops, largest first, without the shops' names.
func (r *Reports) BalancesOfBuyers(ctx context.Context, userIDs []int64) ([]model.ShopBalance, error) {
	return sqldb.All[model.ShopBalance](r.db.Read(ctx).Table(r.db.WithIndex("tb_balance", "ix_balance_user")).Select("shop_id, user_id, amount").
		Where("user_id IN " + sqldb.IDList(userIDs)).Order("amount DESC, shop_id, user_id").Limit(maxBalances))
}
