package repository

import (
	"context"
	"crypto/rand"
	"strconv"
	"time"
)

// stampLife only has to outlast the copies that instances keep of a shop.
const stampLife = time.Minute

func stampKey(shopID int64) string { return "shop:stamp:" + strconv.FormatInt(shopID, 10) }

// Restamp tells every instance that the shop or its vouchers were edited.
func (r *Redis) Restamp(ctx context.Context, shopID int64) error {
	return r.client.Set(ctx, stampKey(shopID), rand.Text(), stampLife).Err()
}

// Stamps puts each shop's edit stamp in stamps. A crowd asks for few shops, so each is read once.
func (r *Redis) Stamps(ctx context.Context, shopIDs []int64, stamps []string) error {
	places := map[int64]int{}
	var keys []string
	for _, id := range shopIDs {
		if _, ok := places[id]; !ok {
			places[id], keys = len(keys), append(keys, stampKey(id))
		}
	}
	values := make([]string, len(keys))
	if err := r.getAll(ctx, keys, values); err != nil {
		return err
	}
	for i, id := range shopIDs {
		stamps[i] = values[places[id]]
	}
	return nil
}
