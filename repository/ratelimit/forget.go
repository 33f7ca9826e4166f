package ratelimit

import "context"

// Forget removes the quotas' counters from Redis, as best it can. The receipts of their latest uses expire by themselves.
func (r *Limiter) Forget(ctx context.Context, quotas ...Quota) {
	r.redis.BestEffort(ctx, func(ctx context.Context) error {
		for _, q := range quotas { // one at a time, since they lie in different Cluster slots
			if err := r.redis.Client().Del(ctx, q.key).Err(); err != nil {
				return err
			}
		}
		return nil
	})
}
