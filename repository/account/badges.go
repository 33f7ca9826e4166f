package account

import (
	"context"

	"github.com/voucherd/voucherd/model"
)

// BadgeNames returns the names that shops have given the actors, by the actor with only its UserID and ShopID.
func (r *Users) BadgeNames(ctx context.Context, actorIDs []int64) (map[model.Actor]string, error) {
	type badge struct {
		actor model.Actor
		name  string
	}
	badges, err := readIn(ctx, r.db, "SELECT actor_id, shop_id, name FROM tb_shop_actor WHERE name <> '' AND actor_id", actorIDs,
		func(b *badge) []any { return []any{&b.actor.UserID, &b.actor.ShopID, &b.name} })
	names := make(map[model.Actor]string, len(badges))
	for _, b := range badges {
		names[b.actor] = b.name
	}
	return names, err
}
