package shop

import (
	"cmp"
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/stage"
)

// maxListed is how many of a shop's vouchers its page shows. Those that have ended are the first to be left out.
const maxListed = 200

// Catalog serves the reads of a waiting crowd from copies in memory. Every read checks
// the shop's edit stamp in Redis, so an edit on any instance shows on the next read. Without Redis,
// another instance's edit shows when the copy expires.
type Catalog struct {
	clock      model.Clock
	readStamp  *batch.Batcher[stage.None, int64, string]
	readShop   *batch.Batcher[stage.None, int64, *model.Shop]
	readList   *batch.Batcher[int64, stage.None, []model.Voucher]
	shopCopies copies[*model.Shop]
	listCopies copies[[]model.Voucher]
}

func NewCatalog(shops *shoprepo.Shops, vouchers *shoprepo.Vouchers, stamps *shoprepo.Stamps, stages *stage.Set, clock model.Clock) *Catalog {
	c := &Catalog{clock: clock}
	c.readStamp = stage.New(stages, "shop_stamp", func(ctx context.Context, _ stage.None, ids []int64, found []string) error {
		return stamps.Get(ctx, ids, found)
	})
	// One query for a whole batch keeps a scan of IDs that do not exist cheap.
	c.readShop = stage.New(stages, "shop_sql", func(ctx context.Context, _ stage.None, ids []int64, found []*model.Shop) error {
		byID, err := shops.ByID(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
		for i, id := range ids {
			found[i] = byID[id]
		}
		return err
	})
	c.readList = stage.New(stages, "voucher_sql", func(ctx context.Context, shopID int64, _ []stage.None, lists [][]model.Voucher) error {
		listed, err := vouchers.Listed(ctx, shopID, shoprepo.RunningVouchersFirst(clock.Now()), maxListed)
		slices.SortFunc(listed, func(a, b model.Voucher) int { return cmp.Compare(a.ID, b.ID) })
		for i := range lists {
			lists[i] = listed
		}
		return err
	})
	return c
}

// Shop returns a shop. The caller must not change it.
func (c *Catalog) Shop(ctx context.Context, id int64) (*model.Shop, error) {
	stamp, err := c.readStamp.Do(ctx, stage.None{}, id)
	if err != nil {
		return nil, err
	}
	shop, err := c.shop(ctx, id, stamp)
	if err == nil && shop == nil {
		return nil, model.ErrShopNotFound
	}
	return shop, err
}

func (c *Catalog) shop(ctx context.Context, id int64, stamp string) (*model.Shop, error) {
	return c.shopCopies.get(id, stamp, c.clock(), func() (*model.Shop, error) { return c.readShop.Do(ctx, stage.None{}, id) })
}

// Vouchers returns a shop's listed vouchers, oldest first. The caller must not change them.
func (c *Catalog) Vouchers(ctx context.Context, shopID int64) ([]model.Voucher, error) {
	stamp, err := c.readStamp.Do(ctx, stage.None{}, shopID)
	if err != nil {
		return nil, err
	}
	if shop, err := c.shop(ctx, shopID, stamp); err != nil || shop == nil {
		return nil, err
	}
	return c.listCopies.get(shopID, stamp, c.clock(), func() ([]model.Voucher, error) { return c.readList.Do(ctx, shopID, stage.None{}) })
}
