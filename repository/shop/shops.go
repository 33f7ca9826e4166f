// Package shop stores shops, their staff and their vouchers.
package shop

import (
	"context"
	"maps"
	"time"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Shops is the shops, with their own accounts at the gateways.
type Shops struct{ db *sqldb.DB }

func NewShops(db *sqldb.DB) *Shops { return &Shops{db} }

// ByID returns those of the shops that exist, by ID.
func (r *Shops) ByID(ctx context.Context, ids []int64) (map[int64]*model.Shop, error) {
	byID := make(map[int64]*model.Shop, len(ids))
	if len(ids) == 0 {
		return byID, nil
	}
	shops, err := sqldb.All[model.Shop](r.db.Read(ctx).Where("id IN ?", ids))
	for i := range shops {
		byID[shops[i].ID] = &shops[i]
	}
	return byID, err
}

// NamesByID returns the names of those of the shops that exist.
func (r *Shops) NamesByID(ctx context.Context, ids []int64) (map[int64]string, error) {
	return sqldb.TextByID(r.db.Read(ctx), "tb_shop", "name", ids)
}

// IDsAfter lists at most limit shops in order, from after one ID.
func (r *Shops) IDsAfter(ctx context.Context, after int64, limit int) ([]int64, error) {
	return sqldb.Column[int64](r.db.Read(ctx).Model(&model.Shop{}).Where("id > ?", after).Order("id").Limit(limit), "id")
}

// Any reports whether any shop exists.
func (r *Shops) Any(ctx context.Context) (bool, error) {
	return sqldb.Exists(r.db.Read(ctx).Model(&model.Shop{}))
}

// InGlobal runs fn in a transaction. See sqldb.DB.InGlobalTx.
func (r *Shops) InGlobal(ctx context.Context, fn func(sqldb.GlobalTx) error) error {
	return r.db.InGlobalTx(ctx, fn)
}

// Add stores a shop with its own accounts, and sets its ID.
func (r *Shops) Add(tx sqldb.GlobalTx, shop *model.Shop, accounts model.Accounts) error {
	if err := tx.Query().Create(shop).Error; err != nil {
		return err
	}
	return putAccounts(tx.Query(), shop.ID, accounts)
}

// Change locks a shop, lets change edit it and its own accounts, and stores the result.
func (r *Shops) Change(ctx context.Context, id int64, change func(sqldb.GlobalTx, *model.Shop, model.Accounts) error) error {
	return r.db.InGlobalTx(ctx, func(tx sqldb.GlobalTx) error {
		shop, err := lockShop(tx.Query(), id)
		if err != nil {
			return err
		}
		stored, err := accountsOf(tx.Query(), []int64{id})
		if err != nil {
			return err
		}
		accounts := model.Accounts{}
		maps.Copy(accounts, stored[id])
		if err := change(tx, shop, accounts); err != nil {
			return err
		}
		if err := putAccounts(tx.Query(), id, accounts); err != nil {
			return err
		}
		return tx.Query().Model(shop).Select("*").Omit("id").Updates(shop).Error
	})
}

func lockShop(tx *gorm.DB, id int64) (*model.Shop, error) {
	return sqldb.One[model.Shop](tx.Clauses(sqldb.LockRows).Where("id = ?", id), model.ErrShopNotFound)
}

// Find lists shops by type, and by distance if the query has a point.
func (r *Shops) Find(ctx context.Context, query model.ShopQuery) ([]model.Shop, error) {
	q := r.db.Read(ctx).Model(&model.Shop{})
	if !query.WithClosed {
		q = q.Where(r.stillOpen())
	}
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
	return r.page(ctx, q.Order(clause.OrderBy{Expression: order}), query.Page)
}

// Name is what a shop is called.
type Name struct {
	ID     int64
	Name   string
	Closed bool
}

// NameChange selects the shops that were updated since a time, and those whose ID is above another.
type NameChange struct {
	Since   time.Time
	AboveID int64
}

// Names returns at most limit of the selected shops' names, in order of ID, from after one ID.
func (r *Shops) Names(ctx context.Context, change NameChange, after int64, limit int) ([]Name, error) {
	return sqldb.All[Name](r.db.Read(ctx).Table("tb_shop").Select("id, name, close_time IS NOT NULL AS closed").
		Where("id > ? AND (id > ? OR update_time >= ?)", after, change.AboveID, change.Since).Order("id").Limit(limit))
}

// page picks the page's IDs first, which an index can do without reading whole rows.
func (r *Shops) page(ctx context.Context, q *gorm.DB, page model.Page) ([]model.Shop, error) {
	var ids []int64
	if err := q.Offset(page.Offset()).Limit(page.Size).Pluck("id", &ids).Error; err != nil {
		return nil, err
	}
	return r.InOrder(ctx, ids)
}

// InOrder returns those of the shops that exist, in the order of ids.
func (r *Shops) InOrder(ctx context.Context, ids []int64) ([]model.Shop, error) {
	byID, err := r.ByID(ctx, ids)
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
