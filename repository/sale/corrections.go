package sale

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/cache"
)

// Correction is what a transaction has to tell the gate about one sale.
type Correction struct {
	VoucherID int64
	Reload    bool    // the gate must load the sale from SQL again
	Unmark    []int64 // buyers who have no order
	// Mark is for buyers who may hold a unit. RestoreMarks would miss them until the next
	// load, or for good if an old order has taken a unit again, since it reads only those after its cursor.
	Mark []int64
}

// ARGV has whether to reload, the marks' life, the number of buyers to unmark, those buyers, and then the ones to mark.
var correctScript = redis.NewScript(`
if ARGV[1] == '1' then redis.call('DEL', KEYS[1]) end
local last = 3 + tonumber(ARGV[3])
for i = 4, last do redis.call('HDEL', KEYS[2], ARGV[i]) end
for i = last + 1, #ARGV do
  redis.call('HSET', KEYS[2], ARGV[i], '1')
  redis.call('PEXPIRE', KEYS[2], ARGV[2])
end
return 1`)

// Correct is best effort: the count expires within seconds anyway, and a stray mark is harmless.
func (r *Gate) Correct(ctx context.Context, corrections ...Correction) {
	if len(corrections) > 0 {
		r.redis.BestEffort(ctx, func(ctx context.Context) error { return r.apply(ctx, corrections) })
	}
}

// Mark gives marks to each sale's buyers, who go to the commit without the gate's word. It fails with ErrDown if they have none.
func (r *Gate) Mark(ctx context.Context, buyers map[int64][]int64) error {
	var corrections []Correction
	for voucherID, marked := range buyers {
		corrections = append(corrections, Correction{VoucherID: voucherID, Mark: marked})
	}
	return r.apply(ctx, corrections)
}

func (r *Gate) apply(ctx context.Context, corrections []Correction) error {
	if !r.redis.Up() {
		return ErrDown
	}
	calls := seq.Map(corrections, func(c Correction) cache.Call {
		args := []any{c.Reload, buyersLife.Milliseconds(), len(c.Unmark)}
		for _, buyer := range slices.Concat(c.Unmark, c.Mark) {
			args = append(args, buyer)
		}
		return cache.Call{Keys: gateKeys(c.VoucherID), Args: args}
	})
	return r.runAll(ctx, correctScript, calls)
}

// Reset makes the gate load sales from SQL again, as best it can.
func (r *Gate) Reset(ctx context.Context, voucherIDs ...int64) {
	r.Correct(ctx, seq.Map(voucherIDs, func(id int64) Correction { return Correction{VoucherID: id, Reload: true} })...)
}
