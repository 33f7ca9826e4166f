package order

import (
	"context"
	"time"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// LastRedemption returns the event of an order's latest redemption, or an empty one.
func (r *Orders) LastRedemption(ctx context.Context, order model.Order) (model.Event, error) {
	return r.lastRedemption(r.db.Read(ctx), order)
}

// LastRedemptionIn is LastRedemption for a locked order.
func (r *Orders) LastRedemptionIn(tx *sqldb.ShopTx, order model.Order) (model.Event, error) {
	return r.lastRedemption(tx.Query(), order)
}

func (r *Orders) lastRedemption(q *gorm.DB, order model.Order) (model.Event, error) {
	event, err := sqldb.One[model.Event](q.Table(r.db.WithIndex("tb_order_event", "ix_event_order")).
		Where("shop_id = ? AND order_id = ? AND move = ?", order.ShopID, order.ID, model.MoveRedeem).Order("id DESC"), nil)
	if event == nil {
		return model.Event{}, err
	}
	return *event, nil
}

// RedemptionsSince lists the events of the shop's latest redemptions, newest first. Some may have been undone.
func (r *Orders) RedemptionsSince(ctx context.Context, shopID int64, since time.Time, limit int) ([]model.Event, error) {
	return sqldb.All[model.Event](r.db.Read(ctx).Table(r.db.WithIndex("tb_order_event", "ix_event_time")).
		Where("shop_id = ? AND create_time >= ? AND to_status = ? AND move = ?", shopID, since, model.Redeemed, model.MoveRedeem).
		Order(sqldb.NewestFirst).Limit(limit))
}

// RedeemedAmong returns those of the shop's orders that are redeemed.
func (r *Orders) RedeemedAmong(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]model.Order, error) {
	orders, err := sqldb.All[model.Order](r.db.Read(ctx).Table(r.db.WithPrimaryKey("tb_voucher_order")).
		Where("shop_id = ? AND id IN ? AND status = ?", shopID, ids, model.Redeemed))
	byID := make(map[model.OrderID]model.Order, len(orders))
	for _, o := range orders {
		byID[o.ID] = o
	}
	return byID, err
}
