package cache

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/pkg/periodic"
)

const (
	// probeEvery finds a frozen Redis within 1.5 s, even if no request does.
	probeEvery = 250 * time.Millisecond
	// clusterProbeKeys fall in every twentieth of the slots. The client's own list of primaries will not do: it keeps the replaced ones.
	clusterProbeKeys = 128
)

// ProbeJob watches Redis, and brings the instance back to it after an outage.
func (r *Redis) ProbeJob() periodic.Job {
	return periodic.Job{Name: "probe_redis", Every: probeEvery, Run: func(ctx context.Context) error {
		if err := r.probe(ctx, !r.Up()); ctx.Err() == nil {
			r.noteProbe(err)
		}
		return nil
	}}
}

// probe fails unless Redis takes writes.
func (r *Redis) probe(ctx context.Context, withVersion bool) error {
	ctx, cancel := pastBreaker(ctx)
	defer cancel()
	keys := 1
	if r.cluster {
		keys = clusterProbeKeys
	}
	// No such key exists, so nothing is written. But a server that refuses writes refuses these too.
	_, err := r.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for i := range keys {
			pipe.SetXX(ctx, "limit:probe:"+strconv.Itoa(i), "", 0)
		}
		return nil
	})
	if err == nil && withVersion {
		err = r.checkVersion(ctx)
	}
	return err
}

// oldVersion matches a Redis whose scripts may not write once they have read the clock, as the ID counter's does.
var oldVersion = regexp.MustCompile(`(?m)^redis_version:([0-4]\.[\d.]+)`)

// checkVersion lets a server pass that does not say, since an ACL or a proxy may refuse INFO.
func (r *Redis) checkVersion(ctx context.Context) error {
	if old := oldVersion.FindStringSubmatch(r.client.Info(ctx, "server").Val()); old != nil {
		return fmt.Errorf("its version is %s, and %w", old[1], errTooOld)
	}
	return nil
}

var errTooOld = errors.New("voucherd needs Redis 5 or later")

// handshakeFault goes by the text, since go-redis does not always keep an error's type.
var handshakeFault = regexp.MustCompile(`\b(tls|x509): `)

// isWrongSetup reports whether a probe failed for a reason that will not pass by itself.
func isWrongSetup(err error) bool {
	return !isOutage(err) || errors.Is(err, errTooOld) || handshakeFault.MatchString(err.Error())
}
