package cache

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// Call is one run of a script.
type Call struct {
	Keys []string
	Args []any
}

// RunAll runs a script once for each call, in one round trip. Each call has its own reply or error.
func (r *Redis) RunAll(ctx context.Context, script *redis.Script, calls []Call) []*redis.Cmd {
	replies := make([]*redis.Cmd, len(calls))
	pipe := r.client.Pipeline()
	for i, call := range calls {
		replies[i] = script.EvalSha(ctx, pipe, call.Keys, call.Args...)
	}
	if _, err := pipe.Exec(ctx); err == nil {
		return replies
	}
	for i, call := range calls {
		if redis.HasErrorPrefix(replies[i].Err(), "NOSCRIPT") { // a server that has restarted, or taken over
			replies[i] = script.Eval(ctx, pipe, call.Keys, call.Args...)
		}
	}
	_, _ = pipe.Exec(ctx) // the replies hold the errors
	return replies
}
