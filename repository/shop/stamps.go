package shop

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/voucherd/voucherd/repository/cache"
)

// stampLife only has to outlast the copies that instances keep of a shop.
const stampLife = time.Minute

// Stamps keeps a random edit stamp for each shop. An instance's copy of a shop is good only while the stamp is unchanged.
// While Redis is down, the number of this instance's own edits is every shop's stamp.
type Stamps struct {
	redis *cache.Redis
	edits atomic.Int64
}

func NewStamps(r *cache.Redis) *Stamps { return &Stamps{redis: r} }

// AnyShop has a stamp too, which every edit renews.
const AnyShop = 0

func stampKey(shopID int64) string { return "shop:stamp:" + strconv.FormatInt(shopID, 10) }

// Renew tells every instance, as best it can, that the shop or its vouchers were edited.
func (r *Stamps) Renew(ctx context.Context, shopID int64) {
	r.edits.Add(1)
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		renew := func(id int64) error { return r.redis.Client().Set(ctx, stampKey(id), rand.Text(), stampLife).Err() }
		return errors.Join(renew(shopID), renew(AnyShop))
	})
}

// Get puts each shop's edit stamp in stamps. A crowd asks for few shops, so each is read once.
func (r *Stamps) Get(ctx context.Context, shopIDs []int64, stamps []string) error {
	indexOf := map[int64]int{}
	var keys []string
	for _, id := range shopIDs {
		if _, ok := indexOf[id]; !ok {
			indexOf[id], keys = len(keys), append(keys, stampKey(id))
		}
	}
	values := make([]string, len(keys))
	if err := r.redis.GetAll(ctx, keys, values); errors.Is(err, cache.ErrDown) {
		values = slices.Repeat([]string{strconv.FormatInt(r.edits.Load(), 10)}, len(keys))
	} else if err != nil {
		return err
	}
	for i, id := range shopIDs {
		stamps[i] = values[indexOf[id]]
	}
	return nil
}
