package repository

import (
	"context"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/voucherd/voucherd/model"
)

var lockRows = clause.Locking{Strength: clause.LockingStrengthUpdate}

// ShopTypes lists the categories in their display order.
func (db *DB) ShopTypes(ctx context.Context) ([]model.ShopType, error) {
	return all[model.ShopType](db.read(ctx).Order("sort, id"))
}

// Shops returns those of the shops that exist, by ID.
func (db *DB) Shops(ctx context.Context, ids []int64) (map[int64]*model.Shop, error) {
	byID := make(map[int64]*model.Shop, len(ids))
	if len(ids) == 0 {
		return byID, nil
	}
	shops, err := all[model.Shop](db.read(ctx).Where("id IN ?", ids))
	for i := range shops {
		byID[shops[i].ID] = &shops[i]
	}
	return byID, err
}

// HasShops reports whether any shop exists.
func (db *DB) HasShops(ctx context.Context) (bool, error) {
	shops, err := all[model.Shop](db.read(ctx).Select("id").Limit(1))
	return len(shops) > 0, err
}

// AddShop stores a shop and sets its ID.
func (db *DB) AddShop(ctx context.Context, shop *model.Shop) error {
	return db.write(ctx).Create(shop).Error
}

// ChangeShop locks a shop, lets change edit it, and stores the result.
func (db *DB) ChangeShop(ctx context.Context, id int64, change func(*model.Shop) error) error {
	return db.transact(ctx, func(tx *gorm.DB) error {
		shop, err := lockShop(tx, id)
		if err != nil {
			return err
		}
		if err := change(shop); err != nil {
			return err
		}
		return tx.Model(shop).Select("*").Omit("id").Updates(shop).Error
	})
}

func lockShop(tx *gorm.DB, id int64) (*model.Shop, error) {
	return one[model.Shop](tx.Clauses(lockRows).Where("id = ?", id), model.ErrShopNotFound)
}

// FindShops lists shops by type, and by distance if the query has a point.
func (db *DB) FindShops(ctx context.Context, query model.ShopQuery) ([]model.Shop, error) {
	q := db.read(ctx).Model(&model.Shop{})
	if query.TypeID != 0 {
		q = q.Where("type_id = ?", query.TypeID)
	}
	var order clause.Expr
	switch query.SortBy {
	case "comments":
		order.SQL = "comments DESC, "
	case "score":
		order.SQL = "score DESC, "
	}
	if p := query.Near; p != nil {
		const squared = "((x - ?) * (x - ?) * ? + (y - ?) * (y - ?))"
		squeeze, reach := p.Squeeze(), float64(model.NearbyMetres)/model.MetresPerDegree
		order.SQL, order.Vars = order.SQL+squared+", ", []any{p.X, p.X, squeeze * squeeze, p.Y, p.Y}
		q = q.Where("y BETWEEN ? AND ? AND x BETWEEN ? AND ?", p.Y-reach, p.Y+reach, p.X-reach/squeeze, p.X+reach/squeeze).
			Where(squared+" <= ?", p.X, p.X, squeeze*squeeze, p.Y, p.Y, reach*reach)
	}
	order.SQL += "id"
	return db.shopPage(ctx, q.Order(clause.OrderBy{Expression: order}), query.Page)
}

var likeEscaper = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// SearchShops lists the shops whose name holds text, whatever its case.
func (db *DB) SearchShops(ctx context.Context, text string, page model.Page) ([]model.Shop, error) {
	q := db.read(ctx).Model(&model.Shop{}).Order("id")
	if text != "" {
		q = q.Where("LOWER(name) LIKE LOWER(?) ESCAPE '!'", "%"+likeEscaper.Replace(text)+"%")
	}
	return db.shopPage(ctx, q, page)
}

// shopPage picks the page's IDs first, which an index can do without reading whole rows.
func (db *DB) shopPage(ctx context.Context, q *gorm.DB, page model.Page) ([]model.Shop, error) {
	var ids []int64
	if err := q.Offset(page.Offset()).Limit(page.Size).Pluck("id", &ids).Error; err != nil {
		return nil, err
	}
	byID, err := db.Shops(ctx, ids)
	if err != nil {
		return nil, err
	}
	shops := make([]model.Shop, 0, len(ids))
	for _, id := range ids {
		if shop := byID[id]; shop != nil {
			shops = append(shops, *shop)
		}
	}
	return shops, nil
}
