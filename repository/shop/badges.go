package shop

import (
	"context"

	"gorm.io/gorm"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Badge returns an actor's at their shop, which is empty if the shop gave them none.
func (r *Staff) Badge(ctx context.Context, actor model.Actor) (model.Badge, error) {
	return badgeOf(r.db.Read(ctx), actor.ShopID, actor.UserID)
}

// BadgeIn is Badge in a transaction.
func (r *Staff) BadgeIn(tx sqldb.GlobalTx, shopID, actorID int64) (model.Badge, error) {
	return badgeOf(tx.Query(), shopID, actorID)
}

func badgeOf(q *gorm.DB, shopID, actorID int64) (badge model.Badge, err error) {
	err = q.Raw("SELECT name, top_up_limit FROM tb_shop_actor WHERE actor_id = ? AND shop_id = ?", actorID, shopID).Scan(&badge).Error
	return badge, err
}

// PutBadge stores an actor's.
func (r *Staff) PutBadge(tx sqldb.GlobalTx, shopID, actorID int64, badge model.Badge) error {
	return tx.Query().Exec("INSERT INTO tb_shop_actor (shop_id, actor_id, name, top_up_limit) VALUES (?, ?, ?, ?)"+r.db.OrUpdate("name", "top_up_limit"),
		shopID, actorID, badge.Name, badge.TopUpLimit).Error
}

// RemoveBadges deletes what any shop has called the user.
func (r *Staff) RemoveBadges(tx sqldb.GlobalTx, userID int64) error {
	return tx.Query().Exec("DELETE FROM tb_shop_actor WHERE actor_id = ?", userID).Error
}
