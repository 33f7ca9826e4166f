package report

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// LastRefunds returns for each of a page of orders the event by which it last stopped being paid, which the statement counts as its refund.
func (r *Reports) LastRefunds(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]model.Event, error) {
	return r.lastEvents(ctx, shopID, ids, "from_status = ? AND to_status IN (?, ?)", model.Paid, model.Refunding, model.Refunded)
}

// LastRedemptions returns for each of a page of orders the event that last redeemed it.
func (r *Reports) LastRedemptions(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]model.Event, error) {
	return r.lastEvents(ctx, shopID, ids, "move = ?", model.MoveRedeem)
}

// lastEvents picks the IDs first, since redeeming and undoing can give an order any number of events.
func (r *Reports) lastEvents(ctx context.Context, shopID int64, ids []model.OrderID, condition string, args ...any) (map[model.OrderID]model.Event, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	events, err := readShop(ctx, r.db, shopID, func(shop shopReader) ([]model.Event, error) {
		last, err := sqldb.Column[int64](shop.q.Table(r.db.WithIndex("tb_order_event", "ix_event_order")).
			Where("shop_id = ? AND order_id IN "+sqldb.IDList(ids), shopID).Where(condition, args...).Group("order_id"), "MAX(id)")
		if err != nil {
			return nil, err
		}
		return sqldb.All[model.Event](shop.q.Table(r.db.WithPrimaryKey("tb_order_event")).Select("shop_id, order_id, move, actor_id, branch_id, create_time").
			Where("shop_id = ? AND id IN "+sqldb.IDList(last), shopID))
	})
	byOrder := make(map[model.OrderID]model.Event, len(events))
	for _, e := range events {
		byOrder[e.OrderID] = e
	}
	return byOrder, err
}

// BuyersOf returns who placed each of a page of orders.
func (r *Reports) BuyersOf(ctx context.Context, shopID int64, ids []model.OrderID) (map[model.OrderID]int64, error) {
	buyers := make(map[model.OrderID]int64, len(ids))
	if len(ids) == 0 {
		return buyers, nil
	}
	var id, userID int64
	q := r.db.Read(ctx).Table(r.db.WithPrimaryKey("tb_voucher_order")).Select("id, user_id").Where("shop_id = ? AND id IN "+sqldb.IDList(ids), shopID)
	return buyers, sqldb.EachRow(q, []any{&id, &userID}, func() { buyers[model.OrderID(id)] = userID })
}
