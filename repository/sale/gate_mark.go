package sale

import (
	"context"

	"github.com/redis/go-redis/v9"
)

var newHolderScript = redis.NewScript(`
redis.call('DEL', KEYS[1])
redis.call('HSET', KEYS[2], ARGV[1], '1')
return redis.call('PEXPIRE', KEYS[2], ARGV[2])`)

// Mark tells the gate, as best it can, of a buyer whose old order has taken a unit again.
// RestoreMarks would miss them, since it reads only the orders after its cursor.
func (r *Gate) Mark(ctx context.Context, voucherID, buyer int64) {
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		return newHolderScript.Run(ctx, r.redis.Client(), gateKeys(voucherID), buyer, buyersLife.Milliseconds()).Err()
	})
}
