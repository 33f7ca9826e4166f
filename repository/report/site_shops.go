package report

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// ShopName is a shop, open or closed.
type ShopName struct {
	ID   int64
	Name string
}

func (ShopName) TableName() string { return "tb_shop" }

// Shops returns a page of all shops, in the order of their IDs.
func (r *Reports) Shops(ctx context.Context, page model.Page) (model.List[ShopName], error) {
	return sqldb.Paged[ShopName](r.db.Read(ctx), "id", page)
}

// WalkShops hands all shops to use, a page at a time, in the order of their IDs.
func (r *Reports) WalkShops(ctx context.Context, use func([]ShopName) error) error {
	for after := int64(0); ; {
		shops, err := sqldb.All[ShopName](r.db.Read(ctx).Select("id", "name").Where("id > ?", after).Order("id").Limit(shopsPerTurn))
		if err != nil {
			return err
		}
		if err := use(shops); err != nil || len(shops) < shopsPerTurn {
			return err
		}
		after = shops[len(shops)-1].ID
	}
}
