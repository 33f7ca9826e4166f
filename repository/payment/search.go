package payment

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// walkPage is how many payments a walk holds in memory.
const walkPage = 2000

// Search returns a page of the shop's payments, newest first.
func (r *Payments) Search(ctx context.Context, shopID int64, query model.PaymentQuery, page model.Page) (model.List[model.Payment], error) {
	return sqldb.InReport(ctx, r.db, shopID, func(q *gorm.DB) (model.List[model.Payment], error) {
		return sqldb.Paged[model.Payment](sqldb.During(r.matching(q, shopID, query.TransactionIDs), query.Period), sqldb.NewestFirst, page)
	})
}

// Walk hands all that Search would find to use, a page at a time, oldest first.
func (r *Payments) Walk(ctx context.Context, shopID int64, query model.PaymentQuery, use func([]model.Payment) error) error {
	matching := func(q *gorm.DB) *gorm.DB { return r.matching(q, shopID, query.TransactionIDs) }
	return r.walk(ctx, shopID, matching, "create_time", query.Period, func(p model.Payment) time.Time { return p.CreateTime }, use)
}

// WalkSentBack is Walk for the payments of all shops that went back in the period.
func (r *Payments) WalkSentBack(ctx context.Context, period model.Period, use func([]model.Payment) error) error {
	sent := func(q *gorm.DB) *gorm.DB {
		return q.Table(r.db.WithIndex("tb_payment", "ix_payment_refund")).Where("status = ?", model.PaymentSent)
	}
	return r.walk(ctx, sqldb.NoShop, sent, "refund_time", period, func(p model.Payment) time.Time { return *p.RefundTime }, use)
}

func (r *Payments) matching(q *gorm.DB, shopID int64, transactionIDs []string) *gorm.DB {
	if len(transactionIDs) == 0 {
		return q.Table(r.db.WithIndex("tb_payment", "ix_payment_time")).Where("shop_id = ?", shopID)
	}
	return q.Table(r.db.WithIndex("tb_payment", "uk_payment_transaction")).
		Where("shop_id = ? AND pay_type IN ? AND transaction_id IN ?", shopID, append(model.Gateways(), model.PayOther), transactionIDs)
}

// walk pages by a column that holds a time, and then by ID. Each page takes a turn among the shop's reports.
func (r *Payments) walk(ctx context.Context, shopID int64, matching func(*gorm.DB) *gorm.DB, column string, period model.Period,
	timeOf func(model.Payment) time.Time, use func([]model.Payment) error,
) error {
	for afterID := int64(0); ; {
		page, err := sqldb.InReport(ctx, r.db, shopID, func(q *gorm.DB) ([]model.Payment, error) {
			if q = matching(q); !period.From.IsZero() {
				q = q.Where(column+" >= ? AND ("+column+" > ? OR id > ?)", period.From, period.From, afterID)
			}
			if !period.To.IsZero() {
				q = q.Where(column+" < ?", period.To)
			}
			return sqldb.All[model.Payment](q.Order(column + ", id").Limit(walkPage))
		})
		if err != nil {
			return err
		}
		if err := use(page); err != nil || len(page) < walkPage {
			return err
		}
		period.From, afterID = timeOf(page[walkPage-1]), page[walkPage-1].ID
	}
}

// OwedAtAnyShop returns a page of all the payments that have still to go back, oldest first.
func (r *Payments) OwedAtAnyShop(ctx context.Context, page model.Page) (model.List[model.Payment], error) {
	q := r.db.Read(ctx).Table(r.db.WithIndex("tb_payment", "ix_payment_refund")).Where("status = ?", model.PaymentOwed)
	return sqldb.Paged[model.Payment](q, "create_time, id", page)
}

// OfOrders lists the payments of a page of orders, whatever their shops.
func (r *Payments) OfOrders(ctx context.Context, ids []model.OrderID) ([]model.Payment, error) {
	return sqldb.All[model.Payment](r.db.Read(ctx).Table(r.db.WithIndex("tb_payment", "ix_payment_order")).Where("order_id IN " + sqldb.IDList(ids)))
}

// maxShown bounds the payments on an order's page. A real order has one or two.
const maxShown = 100

// Shown lists the payments of orders of any shops, oldest first, as their buyers and their shops' owners see them.
func (r *Payments) Shown(ctx context.Context, ids []model.OrderID) (map[model.OrderID][]model.OrderPayment, error) {
	var id model.OrderID
	var p model.OrderPayment
	row := []any{(*int64)(&id), (*int)(&p.PayType), &p.TransactionID, &p.Amount, (*int)(&p.Status), (*string)(&p.Reason), &p.CreateTime, &p.RefundTime}
	return sqldb.FirstOfEach(ids, maxShown, func(ids, limit string) *gorm.DB {
		return r.db.Read(ctx).Raw(sqldb.SelectMany + "order_id, pay_type, transaction_id, amount, status, reason, create_time, refund_time FROM " +
			r.db.WithIndex("tb_payment", "ix_payment_order") + " WHERE order_id IN " + ids + " ORDER BY order_id, id" + limit)
	}, row, func() (model.OrderID, model.OrderPayment) { return id, p })
}
