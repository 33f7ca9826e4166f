package shop

import (
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/changelog"
)

// maxCategories keeps their list to one reply, and to a menu that a buyer can scroll.
const maxCategories = 200

var errNoCategory = model.Refuse(model.CodeNotFound, "店铺类型不存在", "No such shop type")

// Categories lists the types of shops, and lets an admin edit them.
type Categories struct {
	categories *shoprepo.Categories
	log        *changelog.Log
}

func NewCategories(categories *shoprepo.Categories, log *changelog.Log) *Categories {
	return &Categories{categories, log}
}

// List returns them in their display order.
func (s *Categories) List(ctx context.Context) ([]model.ShopType, error) {
	return s.categories.List(ctx)
}

// Add stores a category, by default at the end, and returns its ID. Names are unique, so a repeat adds no second one.
func (s *Categories) Add(ctx context.Context, adminID int64, in form.ShopType) (int64, error) {
	var added model.ShopType
	err := s.categories.Change(ctx, func(tx sqldb.GlobalTx, all []model.ShopType) error {
		if len(all) >= maxCategories {
			return model.Invalid("name", "无法添加：最多 %d 个店铺类型", "cannot be added: there are at most %d shop types", maxCategories)
		}
		added = model.ShopType{}
		for _, t := range all {
			added.Sort = max(added.Sort, t.Sort+1)
		}
		if err := applyUnique(in, &added, all); err != nil {
			return err
		}
		if err := s.categories.Add(tx, &added); err != nil {
			return err
		}
		return s.log.Global(tx, categoryChange(adminID, added, model.ActionAdd), nil, added)
	})
	return added.ID, err
}

// Update changes the fields that were sent.
func (s *Categories) Update(ctx context.Context, adminID, id int64, in form.ShopType) error {
	return s.change(ctx, id, func(tx sqldb.GlobalTx, was model.ShopType, all []model.ShopType) error {
		t := was
		if err := applyUnique(in, &t, all); err != nil {
			return err
		}
		if err := s.categories.Update(tx, t); err != nil {
			return err
		}
		return s.log.Global(tx, categoryChange(adminID, t, model.ActionEdit), was, t)
	})
}

// Remove deletes a category that no shop has.
func (s *Categories) Remove(ctx context.Context, adminID, id int64) error {
	return s.change(ctx, id, func(tx sqldb.GlobalTx, t model.ShopType, _ []model.ShopType) error {
		switch shops, err := s.categories.CountShops(tx, id); {
		case err != nil:
			return err
		case shops > 0:
			return model.Refuse(model.CodeInvalid, "还有 %d 家店铺属于这个类型：请先给它们换一个类型", "Shops still have this type (%d): give them another first", shops)
		}
		if err := s.categories.Remove(tx, id); err != nil {
			return err
		}
		return s.log.Global(tx, categoryChange(adminID, t, model.ActionRemove), t, nil)
	})
}

func (s *Categories) change(ctx context.Context, id int64, change func(tx sqldb.GlobalTx, t model.ShopType, all []model.ShopType) error) error {
	return s.categories.Change(ctx, func(tx sqldb.GlobalTx, all []model.ShopType) error {
		i := slices.IndexFunc(all, func(t model.ShopType) bool { return t.ID == id })
		if i < 0 {
			return errNoCategory
		}
		return change(tx, all[i], all)
	})
}

// hold refuses a shop's type that does not exist, and keeps one that does until the shop is stored.
func (s *Categories) hold(tx sqldb.GlobalTx, typeID form.Field[int64]) error {
	if !typeID.Given {
		return nil
	}
	exists, err := s.categories.Lock(tx, typeID.Value)
	if err == nil && !exists {
		return model.Invalid("typeId", "不是已有的店铺类型", "is not one of the shop types")
	}
	return err
}

// applyUnique edits t. It checks only a name that changes, since an import may have brought two alike.
func applyUnique(in form.ShopType, t *model.ShopType, all []model.ShopType) error {
	had := t.Name
	err := in.Apply(t)
	if err == nil && t.Name != had && slices.ContainsFunc(all, func(other model.ShopType) bool { return other.Name == t.Name }) {
		return model.Invalid("name", "已有同名的店铺类型", "is already a shop type's")
	}
	return err
}

func categoryChange(adminID int64, t model.ShopType, action model.ChangeAction) model.Change {
	return model.Change{ActorID: adminID, Subject: model.SubjectCategory, SubjectID: t.ID, Name: t.Name, Action: action}
}
