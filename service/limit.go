package service

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// take counts one use of a limit, and returns refusal once it is used up.
func (c *core) take(ctx context.Context, limit repository.Limit, subject string, refusal *model.Error) error {
	allowed, err := c.redis.Take(ctx, limit, subject)
	if err == nil && !allowed {
		return refusal
	}
	return err
}

// quota is one subject's share of a limit.
type quota struct {
	limit   repository.Limit
	subject string
	refusal *model.Error
}

// takeAll counts a use of every quota, or of none.
func (c *core) takeAll(ctx context.Context, quotas []quota) error {
	for i, q := range quotas {
		if err := c.take(ctx, q.limit, q.subject, q.refusal); err != nil {
			c.giveBack(ctx, quotas[:i])
			return err
		}
	}
	return nil
}

func (c *core) giveBack(ctx context.Context, quotas []quota) {
	c.tellRedis(ctx, func(ctx context.Context) error {
		for _, q := range quotas {
			if err := c.redis.GiveBack(ctx, q.limit, q.subject); err != nil {
				return err
			}
		}
		return nil
	})
}
