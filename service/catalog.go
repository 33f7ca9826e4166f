package service

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
)

const (
	// copyLife keeps the stock that a list shows under a second old.
	copyLife = 800 * time.Millisecond
	// maxCopies bounds the memory of each kind of copy.
	maxCopies = 2048
	// maxListed is how many of a shop's vouchers its page shows, newest first.
	maxListed = 200
)

// Catalog serves the reads of a waiting crowd from copies in memory. A copy
// holds while it is young and the shop's edit stamp in Redis is the one under
// which it was read, so an edit on any instance shows on the next read.
type Catalog struct {
	*core
	stamps   *batch.Batcher[only, int64, string]
	shops    *batch.Batcher[only, int64, *model.Shop]
	lists    *batch.Batcher[int64, only, []model.Voucher]
	shopCopy copies[*model.Shop]
	listCopy copies[[]model.Voucher]
}

func newCatalog(c *core) *Catalog {
	cat := &Catalog{core: c}
	cat.stamps = newStage(c, "shop_stamp", func(ctx context.Context, _ only, ids []int64, stamps []string) error {
		return c.redis.Stamps(ctx, ids, stamps)
	})
	// One query for a whole batch keeps a scan of IDs that do not exist cheap.
	cat.shops = newStage(c, "shop_sql", func(ctx context.Context, _ only, ids []int64, shops []*model.Shop) error {
		byID, err := c.db.Shops(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
		for i, id := range ids {
			shops[i] = byID[id]
		}
		return err
	})
	cat.lists = newStage(c, "voucher_sql", func(ctx context.Context, shopID int64, _ []only, lists [][]model.Voucher) error {
		vouchers, err := c.db.ListedVouchers(ctx, shopID, maxListed)
		slices.Reverse(vouchers)
		for i := range lists {
			lists[i] = vouchers
		}
		return err
	})
	return cat
}

// Shop returns a shop. The caller must not change it.
func (c *Catalog) Shop(ctx context.Context, id int64) (*model.Shop, error) {
	stamp, err := c.stamps.Do(ctx, only{}, id)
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
	return c.shopCopy.get(id, stamp, c.clock(), func() (*model.Shop, error) { return c.shops.Do(ctx, only{}, id) })
}

// Vouchers returns a shop's listed vouchers, oldest first. The caller must not change them.
func (c *Catalog) Vouchers(ctx context.Context, shopID int64) ([]model.Voucher, error) {
	stamp, err := c.stamps.Do(ctx, only{}, shopID)
	if err != nil {
		return nil, err
	}
	if shop, err := c.shop(ctx, shopID, stamp); err != nil || shop == nil {
		return nil, err
	}
	return c.listCopy.get(shopID, stamp, c.clock(), func() ([]model.Voucher, error) { return c.lists.Do(ctx, shopID, only{}) })
}

// shopChanged outdates every instance's copies of the shop and its vouchers.
func (c *core) shopChanged(ctx context.Context, shopID int64) {
	c.tellRedis(ctx, func(ctx context.Context) error { return c.redis.Restamp(ctx, shopID) })
}

// copies keeps a value for each of a bounded number of shops.
type copies[T any] struct {
	mu     sync.RWMutex
	byShop map[int64]stamped[T]
}

type stamped[T any] struct {
	value T
	stamp string
	read  time.Time
}

func (c *copies[T]) get(shopID int64, stamp string, now time.Time, load func() (T, error)) (T, error) {
	c.mu.RLock()
	held, ok := c.byShop[shopID]
	c.mu.RUnlock()
	if ok && held.stamp == stamp && now.Sub(held.read).Abs() < copyLife {
		return held.value, nil
	}
	value, err := load()
	if err != nil {
		return value, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// Copies are so short-lived that starting afresh costs less than keeping an eviction order.
	if c.byShop == nil || len(c.byShop) >= maxCopies {
		c.byShop = map[int64]stamped[T]{}
	}
	c.byShop[shopID] = stamped[T]{value, stamp, now}
	return value, nil
}
