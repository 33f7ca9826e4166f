package service

import (
	"context"
	"math"
	"slices"

	"github.com/voucherd/voucherd/model"
)

// Shops creates, edits and finds shops.
type Shops struct{ *core }

// Types lists the categories of shops.
func (s *Shops) Types(ctx context.Context) ([]model.ShopType, error) { return s.db.ShopTypes(ctx) }

// Create stores a new shop and returns its ID.
func (s *Shops) Create(ctx context.Context, in model.ShopInput) (int64, error) {
	now := s.Now()
	shop := model.Shop{CreateTime: now, UpdateTime: now}
	if err := in.Apply(&shop); err != nil {
		return 0, err
	}
	if err := s.checkType(ctx, in.TypeID); err != nil {
		return 0, err
	}
	if err := s.db.AddShop(ctx, &shop); err != nil {
		return 0, err
	}
	s.shopChanged(ctx, shop.ID) // someone may have asked for this ID a moment ago
	return shop.ID, nil
}

// Update changes the fields that were sent, for an owner of the shop.
func (s *Shops) Update(ctx context.Context, userID int64, in model.ShopInput) error {
	if !in.ID.Given {
		return model.Invalid("id", "不能为空", "is required")
	}
	actor, err := s.actor(ctx, userID, in.ID.Value, model.RoleOwner)
	if err != nil {
		return err
	}
	if err := s.checkType(ctx, in.TypeID); err != nil {
		return err
	}
	defer s.shopChanged(ctx, actor.ShopID)
	return s.db.ChangeShop(ctx, actor.ShopID, func(shop *model.Shop) error {
		was := *shop
		if err := in.Apply(shop); err != nil {
			return err
		}
		// Sending back what was read is fine; raising one's own rating is not.
		if actor.Role != model.RoleAdmin && (shop.Score != was.Score || shop.Sold != was.Sold || shop.Comments != was.Comments) {
			return model.Refuse(model.CodeForbidden, "score、sold 和 comments 只能由管理员修改", "Only an admin may change score, sold and comments")
		}
		shop.UpdateTime = s.Now()
		return nil
	})
}

func (s *Shops) checkType(ctx context.Context, typeID model.Field[int64]) error {
	if !typeID.Given {
		return nil
	}
	types, err := s.db.ShopTypes(ctx)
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
	shops, err := s.db.FindShops(ctx, query)
	if query.Near != nil {
		for i, shop := range shops {
			shops[i].Distance = new(math.Round(query.Near.MetresTo(model.Point{X: shop.X, Y: shop.Y})*10) / 10)
		}
	}
	return shops, err
}

// Search lists the shops whose name holds the text.
func (s *Shops) Search(ctx context.Context, text string, page model.Page) ([]model.Shop, error) {
	var f model.Form
	if f.Text("name", model.Give(text), &text, 128); f.Err() != nil {
		return nil, f.Err()
	}
	return s.db.SearchShops(ctx, text, page)
}
