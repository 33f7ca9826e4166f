package shop

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/stage"
)

// maxListed is how many of a shop's vouchers its page shows. Those that have ended are the first to be left out.
const maxListed = 200

// Shared is an answer that a crowd shares, so nobody may change its data.
type Shared[T any] struct {
	Data  T
	Reply atomic.Pointer[[]byte] // for whoever encodes it, since that is most of a read's work
}

// Listing is a shop's listed vouchers, oldest first.
type Listing = Shared[[]model.Voucher]

// Catalog serves the reads of a waiting crowd from copies in memory. Every read checks
// the shop's edit stamp in Redis, so an edit on any instance shows on the next read. Without Redis,
// another instance's edit shows when the copy expires.
type Catalog struct {
	shops       *shoprepo.Shops
	vouchers    *shoprepo.Vouchers
	clock       model.Clock
	readStamp   *batch.Batcher[stage.None, int64, string]
	readShop    *batch.Batcher[stage.None, int64, *model.Shop]
	readList    *batch.Batcher[int64, stage.None, *Listing]
	readVoucher *batch.Batcher[stage.None, int64, *model.Voucher]
	readDeals   *batch.Batcher[stage.None, stage.None, *deals]
	dealCopies  copies[*deals]
	shopCopies  copies[*model.Shop]
	listCopies  copies[*Listing]
}

func NewCatalog(shops *shoprepo.Shops, vouchers *shoprepo.Vouchers, stamps *shoprepo.Stamps, stages *stage.Set, clock model.Clock) *Catalog {
	c := &Catalog{shops: shops, vouchers: vouchers, clock: clock}
	c.readStamp = stage.New(stages, "shop_stamp", func(ctx context.Context, _ stage.None, ids []int64, found []string) error {
		return stamps.Get(ctx, ids, found)
	})
	c.readShop = stage.New(stages, "shop_sql", stage.ByID(shops.ByID))
	c.readList = stage.New(stages, "voucher_sql", stage.Shared(func(ctx context.Context, shopID int64) (*Listing, error) {
		listed, err := vouchers.Listed(ctx, shopID, shoprepo.RunningVouchersFirst(clock.Now()), maxListed)
		slices.SortFunc(listed, oldestFirst)
		return &Listing{Data: listed}, err
	}))
	c.readVoucher = stage.New(stages, "voucher", stage.ByID(vouchers.ByID))
	c.readDeals = stage.New(stages, "deals_sql", stage.Shared(c.loadDeals))
	return c
}

func oldestFirst(a, b model.Voucher) int { return cmp.Compare(a.ID, b.ID) }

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

// Vouchers lists a shop's vouchers, and its head's that are for all branches.
func (c *Catalog) Vouchers(ctx context.Context, shopID int64) (*Listing, error) {
	own, headID, err := c.ownVouchers(ctx, shopID)
	if err != nil || headID == 0 {
		return own, err
	}
	heads, _, err := c.ownVouchers(ctx, headID)
	if err != nil {
		return nil, err
	}
	all := slices.DeleteFunc(slices.Concat(own.Data, heads.Data), func(v model.Voucher) bool { return v.ShopID == headID && !v.AllBranches })
	slices.SortFunc(all, oldestFirst)
	return &Listing{Data: all}, nil
}

func (c *Catalog) ownVouchers(ctx context.Context, shopID int64) (listing *Listing, headID int64, err error) {
	stamp, err := c.readStamp.Do(ctx, stage.None{}, shopID)
	if err != nil {
		return nil, 0, err
	}
	shop, err := c.shop(ctx, shopID, stamp)
	if err != nil || shop == nil || shop.CloseTime != nil {
		return &Listing{}, 0, err
	}
	listing, err = c.listCopies.get(shopID, stamp, c.clock(), func() (*Listing, error) { return c.readList.Do(ctx, shopID, stage.None{}) })
	return listing, shop.HeadID, err
}

// Voucher returns a voucher of any status. It is no copy, since its stock is exact, but a crowd shares the reads. The caller must not change it.
func (c *Catalog) Voucher(ctx context.Context, id int64) (*model.Voucher, error) {
	v, err := c.readVoucher.Do(ctx, stage.None{}, id)
	if err == nil && v == nil {
		return nil, model.ErrVoucherNotFound
	}
	return v, err
}

// ListedVoucher is Voucher for one that is neither paused nor withdrawn.
func (c *Catalog) ListedVoucher(ctx context.Context, id int64) (*model.Voucher, error) {
	v, err := c.Voucher(ctx, id)
	if err == nil && v.Status != model.VoucherListed {
		return nil, model.ErrVoucherNotFound
	}
	return v, err
}
