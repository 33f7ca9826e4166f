package account

import (
	"cmp"
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
)

// ActorNames returns what each actor is called: the name that their shop or else its head gave them, or else their nickname.
// One with no ShopID gets their nickname.
func (s *Directory) ActorNames(ctx context.Context, actors []model.Actor) (map[model.Actor]string, error) {
	ids := func(actors []model.Actor) []int64 {
		return slices.Compact(slices.Sorted(slices.Values(seq.Map(actors, func(a model.Actor) int64 { return a.UserID }))))
	}
	atShops := slices.DeleteFunc(slices.Clone(actors), func(a model.Actor) bool { return a.ShopID == 0 })
	badges, err := s.users.BadgeNames(ctx, ids(atShops))
	if err != nil {
		return nil, err
	}
	nickNames, err := s.users.NickNames(ctx, ids(actors))
	names := make(map[model.Actor]string, len(actors))
	for _, a := range actors {
		names[a] = cmp.Or(badges[model.Actor{UserID: a.UserID, ShopID: a.ShopID}], badges[model.Actor{UserID: a.UserID, ShopID: a.HeadID}], nickNames[a.UserID])
	}
	return names, err
}
