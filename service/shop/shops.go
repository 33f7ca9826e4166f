// Package shop keeps shops, their staff and their vouchers, and serves the cached catalog.
package shop

import (
	"context"
	"math"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/access"
)

// Shops creates, edits and finds shops.
type Shops struct {
	shops  *shoprepo.Shops
	stamps *shoprepo.Stamps
	clock  model.Clock
}

func NewShops(shops *shoprepo.Shops, stamps *shoprepo.Stamps, clock model.Clock) *Shops {
	return &Shops{shops, stamps, clock}
}

// Types lists the categories of shops.
func (s *Shops) Types(ctx context.Context) ([]model.ShopType, error) { return s.shops.Types(ctx) }

// Create stores a new shop and returns its ID.
func (s *Shops) Create(ctx context.Context, in form.Shop) (int64, error) {
	now := s.clock.Now()
	shop := model.Shop{CreateTime: now, UpdateTime: now}
	if err := in.Apply(&shop); err != nil {
		return 0, err
	}
	if err := s.checkType(ctx, in.TypeID); err != nil {
		return 0, err
	}
	if err := s.shops.Add(ctx, &shop); err != nil {
		return 0, err
	}
	s.stamps.Renew(ctx, shop.ID) // someone may have asked for this ID a moment ago
	return shop.ID, nil
}

// Update changes the fields of the actor's shop that were sent.
func (s *Shops) Update(ctx context.Context, actor model.Actor, in form.Shop) error {
	if err := s.checkType(ctx, in.TypeID); err != nil {
		return err
	}
	defer s.stamps.Renew(ctx, actor.ShopID)
	return s.shops.Change(ctx, actor.ShopID, func(shop *model.Shop) error {
		was := *shop
		if err := in.Apply(shop); err != nil {
			return err
		}
		shop.UpdateTime = s.clock.Now()
		// Clients send back all that they read, so only a different value counts as a change.
		if shop.Score != was.Score || shop.Sold != was.Sold || shop.Comments != was.Comments {
			return access.ChangeRatings.Check(actor)
		}
		return nil
	})
}

func (s *Shops) checkType(ctx context.Context, typeID form.Field[int64]) error {
	if !typeID.Given {
		return nil
	}
	types, err := s.shops.Types(ctx)
	if err == nil && !slices.ContainsFunc(types, func(t model.ShopType) bool { return t.ID == typeID.Value }) {
		return model.Invalid("typeId", "不是已有的店铺类型", "is not one of the shop types")
	}
	return err
}

// Find lists shops by type, with their distance if the query has a point.
func (s *Shops) Find(ctx context.Context, query model.ShopQuery) ([]model.Shop, error) {
	if query.SortBy != "" && query.SortBy != "comments" && query.SortBy != "score" {
		return nil, model.Invalid("sortBy", "必须是 comments 或 score", "must be comments or score")
	}
	shops, err := s.shops.Find(ctx, query)
	if query.Near != nil {
		for i, shop := range shops {
			shops[i].Distance = new(math.Round(query.Near.MetresTo(model.Point{X: shop.X, Y: shop.Y})*10) / 10)
		}
	}
	return shops, err
}

// Search lists the shops whose name holds the text.
func (s *Shops) Search(ctx context.Context, text string, page model.Page) ([]model.Shop, error) {
	var f form.Form
	if f.Text("name", form.Give(text), &text, 128); f.Err() != nil {
		return nil, f.Err()
	}
	return s.shops.Search(ctx, text, page)
}
