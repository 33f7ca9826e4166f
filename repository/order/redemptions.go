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

// RedemptionsSince lists the events of one counter's latest redemptions of the shop's orders, newest first. Some may have been undone.
func (r *Orders) RedemptionsSince(ctx context.Context, shopID, branchID int64, since time.Time, limit int) ([]model.Event, error) {
	return sqldb.All[model.Event](r.db.Read(ctx).Table(r.db.WithIndex("tb_order_event", "ix_event_time")).
		Where("shop_id = ? AND create_time >= ? AND to_status = ? AND move = ? AND branch_id = ?", shopID, since, model.Redeemed, model.MoveRedeem, branchID).
		Order(sqldb.NewestFirst).Limit(limit))
}
