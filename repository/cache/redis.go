// Package cache holds the connection to Redis, and knows no subject.
package cache

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"

	"github.com/voucherd/voucherd/config"
)

const (
	// redisTimeout is short enough for a lost reply to be asked for again within callTimeout.
	redisTimeout = 400 * time.Millisecond
	// retryPause is short, since SQL can serve the request that waits. Behind a proxy that accepts
	// connections for a dead Redis, go-redis's own pauses would use up most of callTimeout.
	retryPause = 5 * time.Millisecond
	// slotMapLife makes a Cluster client follow a failover. A primary that has gone
	// silent sends no redirect, and go-redis would keep calling it for a minute.
	slotMapLife = time.Second
	// sentinelDialTimeout lets go-redis give a silent Sentinel up and ask the others, which it does inside a dial, apart from any call.
	sentinelDialTimeout = 10 * time.Second
)

func init() { redis.SetLogger(redisLog{}) }

// redisLog demotes go-redis's chatter: every error that matters is also returned.
type redisLog struct{}

func (redisLog) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, "redis client", "detail", fmt.Sprintf(format, args...))
}

// Redis can be emptied at any moment. Only login codes, rate limits and earlier days' ID counters cannot be rebuilt from SQL.
// While it is down, every call fails at once with ErrDown.
type Redis struct {
	*health
	client        redis.UniversalClient
	cluster       bool
	missedUpdates prometheus.Counter
}

// Open connects to a single server, through Sentinel, or to a Cluster. A Redis that is
// down is no error: ProbeJob waits for it. An error names the setting at fault.
func Open(ctx context.Context, cfg config.Redis, log *slog.Logger, metrics prometheus.Registerer) (*Redis, error) {
	secure, err := cfg.TLSConfig()
	if err != nil {
		return nil, err
	}
	options := &redis.UniversalOptions{
		Addrs: cfg.Addrs, Username: cfg.Username, Password: cfg.Password, DB: cfg.DB,
		MasterName: cfg.MasterName, SentinelPassword: cfg.SentinelPassword, IsClusterMode: cfg.Cluster,
		DialTimeout: redisTimeout, ReadTimeout: redisTimeout, WriteTimeout: redisTimeout, DialerRetries: 1,
		MinRetryBackoff: retryPause, MaxRetryBackoff: retryPause,
		ContextTimeoutEnabled: true, DisableIdentity: true, Protocol: 2, TLSConfig: secure,
		MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	}
	r := &Redis{health: newHealth(time.Now, log, metrics), client: newRedisClient(options), cluster: cfg.Cluster}
	r.client.AddHook(breaker{r.health})
	r.missedUpdates = promauto.With(metrics).NewCounter(prometheus.CounterOpts{
		Name: "voucherd_stale_caches_total", Help: "Times that a copy in Redis could not be brought up to date.",
	})
	if err = r.probe(ctx, true); err != nil && !isWrongSetup(err) {
		err = r.probe(ctx, true) // the first one also had to connect
	}
	if err == nil {
		return r, nil
	}
	blamed := config.Blame("redis.addrs", fmt.Errorf("cannot use Redis at %s: %w", strings.Join(cfg.Addrs, ","), err))
	if isWrongSetup(err) || ctx.Err() != nil {
		_ = r.Close()
		return nil, blamed
	}
	r.markDown(blamed)
	return r, nil
}

func newRedisClient(options *redis.UniversalOptions) redis.UniversalClient {
	if options.MasterName != "" {
		options.Dialer = redis.NewDialer(&redis.Options{DialTimeout: options.DialTimeout, TLSConfig: options.TLSConfig})
		options.DialTimeout = sentinelDialTimeout
	}
	if !options.IsClusterMode {
		return redis.NewUniversalClient(options)
	}
	cluster := options.Cluster()
	cluster.ClusterStateReloadInterval = slotMapLife
	return redis.NewClusterClient(cluster)
}

// Client sends commands. Only repositories use it.
func (r *Redis) Client() redis.UniversalClient { return r.client }

// Close closes the connections.
func (r *Redis) Close() error { return r.client.Close() }

// GetAll reads string keys into values in one round trip. A missing key reads as "".
func (r *Redis) GetAll(ctx context.Context, keys, values []string) error {
	if !r.cluster {
		replies, err := r.client.MGet(ctx, keys...).Result()
		for i, reply := range replies {
			values[i], _ = reply.(string)
		}
		return err
	}
	// A Cluster refuses MGET across slots.
	pipe := r.client.Pipeline()
	gets := make([]*redis.StringCmd, len(keys))
	for i, key := range keys {
		gets[i] = pipe.Get(ctx, key)
	}
	if _, err := pipe.Exec(ctx); err != nil && !errors.Is(err, redis.Nil) {
		return err
	}
	for i, get := range gets {
		if err := get.Err(); err != nil && !errors.Is(err, redis.Nil) {
			return err
		}
		values[i] = get.Val()
	}
	return nil
}

// GetNumbers is GetAll for keys that hold integers, and allocates nothing for each key. A missing key reads as 0.
func (r *Redis) GetNumbers(ctx context.Context, keys []string, numbers []int64) error {
	if r.cluster {
		values := make([]string, len(keys))
		err := r.GetAll(ctx, keys, values)
		for i, value := range values {
			if value != "" {
				numbers[i], _ = strconv.ParseInt(value, 10, 64)
			}
		}
		return err
	}
	args := append(make([]any, 0, 1+len(keys)), "mget")
	for i := range keys {
		args = append(args, &keys[i])
	}
	get := redis.NewIntSliceCmd(ctx, args...)
	err := r.client.Process(ctx, get)
	copy(numbers, get.Val())
	return err
}
