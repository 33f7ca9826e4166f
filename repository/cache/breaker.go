package cache

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// ErrDown means that Redis did not serve a call, which may still have taken effect. The caller has time left to do without.
var ErrDown = errors.New("no answer from Redis")

// callTimeout covers all tries of one call, and leaves more than half of a request's time for going on without Redis.
const callTimeout = 600 * time.Millisecond

// outageReply matches the replies of a Redis that is loading, full or failing over. Redis 6 wraps those that a script met.
var outageReply = regexp.MustCompile(`^(ERR Error running script .* -)?` +
	`(LOADING|READONLY|CLUSTERDOWN|MASTERDOWN|TRYAGAIN|MOVED|ASK|BUSY|NOREPLICAS|OOM|MISCONF|ERR max number of clients)\b`)

// isOutage reports whether err means that Redis is out of service, rather than that it has refused this call.
func isOutage(err error) bool {
	if reply, ok := errors.AsType[redis.Error](err); ok {
		return outageReply.MatchString(reply.Error())
	}
	return err != nil
}

// breaker is a hook on every call of the client. It refuses at once while Redis is down, and reports a call that go-redis gave up on.
type breaker struct{ *health }

// passKey marks the context of a probe, and of the commands with which a call sets its connection up.
type passKey struct{}

func pastBreaker(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithValue(ctx, passKey{}, true), callTimeout)
}

func (breaker) DialHook(next redis.DialHook) redis.DialHook { return next }

func (b breaker) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return b.guard(ctx, func(ctx context.Context) error { return next(ctx, cmd) })
	}
}

// ProcessPipelineHook fails a pipeline as a whole if any of its commands met an outage.
func (b breaker) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		err := b.guard(ctx, func(ctx context.Context) error {
			err := next(ctx, cmds)
			if i := slices.IndexFunc(cmds, func(cmd redis.Cmder) bool { return isOutage(cmd.Err()) }); i >= 0 {
				return cmds[i].Err()
			}
			return err
		})
		if isOutage(err) {
			for _, cmd := range cmds {
				cmd.SetErr(err)
			}
		}
		return err
	}
}

func (b breaker) guard(ctx context.Context, call func(context.Context) error) error {
	if ctx.Value(passKey{}) != nil {
		return call(ctx)
	}
	if !b.Up() {
		return ErrDown
	}
	bounded, cancel := pastBreaker(ctx)
	defer cancel()
	err := call(bounded)
	if !isOutage(err) {
		return err
	}
	// A caller who could not wait says nothing about Redis. The socket's deadline can fire before the context's.
	if deadline, ok := ctx.Deadline(); ctx.Err() != nil || ok && !time.Now().Before(deadline) {
		return fmt.Errorf("%w: %w", context.DeadlineExceeded, err)
	}
	b.markDown(err)
	return fmt.Errorf("%w: %w", ErrDown, err)
}
