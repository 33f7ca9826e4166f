package idworker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/voucherd/voucherd/pkg/batch"
)

const (
	maxPrefixBytes = 128
	minKeyBytes    = 16
	// maxN bounds one call's slice, at 8 MB.
	maxN = 1_000_000
	// maxBatch callers share a round trip; beyond that the trip is no longer the cost.
	maxBatch = 4096
	// maxWaiting refuses callers when Redis stalls, before they use up memory.
	maxWaiting = 1 << 20
	// maxRestarts ends a call whose counter vanishes as fast as it is restarted.
	maxRestarts = 8
)

// ErrOverflow means that the time, or the day's count, does not fit in an ID.
var ErrOverflow = errors.New("idworker: does not fit in an ID")

// Options configure a Worker. All Workers that share a prefix must have the
// same Zone and Key.
type Options struct {
	// Zone says when the business day begins. The default is UTC.
	Zone *time.Location

	// Key, 16 or more random bytes, hides the day's count from those who see
	// IDs. With nil, an ID is exactly seconds<<32 | counter.
	Key []byte

	// Recount, if set, says how many IDs were stored for the day [from, to), to
	// start a counter that is missing. Callers wait for it, and its error is
	// theirs. It runs in its own goroutine; when its context ends, after 30 s,
	// the counter starts without it.
	Recount func(ctx context.Context, prefix string, from, to time.Time) (int64, error)

	// Timeout bounds one round trip to Redis; the default is 1 s. It reaches
	// the socket only if the client has ContextTimeoutEnabled.
	Timeout time.Duration

	// Fallback, if set, serves a call when Redis fails it, and when a counter's
	// start fails or takes more than Timeout. It needs a Key.
	Fallback *Fallback
}

// Worker issues IDs. It is safe for concurrent use, and needs no closing. It
// keeps a few hundred bytes for each prefix that it has served.
type Worker struct {
	client       redis.UniversalClient
	opts         Options
	now          func() time.Time
	maxCounter   int64
	recountLimit time.Duration
	batches      *batch.Batcher[string, int, int64]
	series       sync.Map // prefix → *series
}

// New returns a Worker on a single server, Sentinel or Cluster client. It does
// not contact Redis.
func New(client redis.UniversalClient, opts Options) (*Worker, error) {
	switch {
	case client == nil:
		return nil, errors.New("idworker: the Redis client is nil")
	case opts.Key != nil && len(opts.Key) < minKeyBytes:
		return nil, fmt.Errorf("idworker: Key has %d bytes; it must be nil, or have at least %d", len(opts.Key), minKeyBytes)
	case opts.Timeout < 0:
		return nil, fmt.Errorf("idworker: Timeout %v is negative", opts.Timeout)
	}
	opts.Zone = cmp.Or(opts.Zone, time.UTC)
	opts.Timeout = cmp.Or(opts.Timeout, time.Second)
	opts.Key = bytes.Clone(opts.Key)

	w := &Worker{client: client, opts: opts, now: time.Now, maxCounter: maxBareCounter, recountLimit: 30 * time.Second}
	if opts.Key != nil {
		w.maxCounter = maxKeyedCounter
	}
	if f := opts.Fallback; f != nil {
		if err := f.check(opts.Key); err != nil {
			return nil, err
		}
		if w.opts.Fallback = new(*f); f.Now != nil {
			w.now = f.Now
		}
	}
	w.batches = batch.New(batch.Limits{Batch: maxBatch, Lane: maxWaiting, Total: maxWaiting, Timeout: opts.Timeout}, w.issueBatch)
	return w, nil
}

// Next returns a new ID. Each prefix is a series of its own, so IDs of two
// prefixes may be equal. A prefix is 1 to 128 bytes, without braces.
func (w *Worker) Next(ctx context.Context, prefix string) (int64, error) {
	return w.nextRange(ctx, prefix, 1)
}

// NextN returns n consecutive new IDs, for n from 0 to 1,000,000.
func (w *Worker) NextN(ctx context.Context, prefix string, n int) ([]int64, error) {
	if n < 0 || n > maxN {
		return nil, fmt.Errorf("idworker: n is %d; it must be from 0 to %d", n, maxN)
	}
	if n == 0 {
		return nil, checkPrefix(prefix)
	}
	first, err := w.nextRange(ctx, prefix, n)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, n)
	for i := range ids {
		ids[i] = first + int64(i)
	}
	return ids, nil
}

// Skip makes the Worker's next ID fall in a later second than its last. Call it
// when a primary key has refused an ID: its source has then forgotten some IDs,
// and the IDs that follow in that second may be taken too.
func (w *Worker) Skip(prefix string) {
	if s, ok := w.knownSeries(prefix); ok {
		s.skip.Store(true)
		s.reserve.replace(block{})
	}
}

// Count returns the counter of the business day that holds day, or 0 if Redis
// has none. It includes IDs that were issued but never stored, and fallback IDs after CatchUp.
func (w *Worker) Count(ctx context.Context, prefix string, day time.Time) (int64, error) {
	if err := checkPrefix(prefix); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithTimeout(ctx, w.opts.Timeout)
	defer cancel()
	key := dayOf(day.Unix(), w.opts.Zone).counterKey(prefix)
	n, err := w.client.Get(ctx, key).Int64()
	if err != nil && !errors.Is(err, redis.Nil) {
		return 0, fmt.Errorf("idworker: read %q: %w", key, err)
	}
	return n, nil
}

// nextRange returns the first of n consecutive IDs. A caller waits for a restart
// here, under its own context, since that may outlast many batches.
func (w *Worker) nextRange(ctx context.Context, prefix string, n int) (int64, error) {
	if err := checkPrefix(prefix); err != nil {
		return 0, err
	}
	for range maxRestarts {
		first, err := w.nextOrReserve(ctx, prefix, n)
		if err == nil {
			return first, nil
		}
		pending, ok := errors.AsType[*restartError](err)
		if !ok {
			return 0, err
		}
		if err := pending.wait(ctx); err != nil {
			return 0, fmt.Errorf("idworker: start the counter of %q: %w", prefix, err)
		}
	}
	return 0, fmt.Errorf("idworker: the counter of %q keeps vanishing; is Redis evicting keys?", prefix)
}

// nextOrReserve reserves blocks under the caller's context, since a silent Redis has used up the batch's.
func (w *Worker) nextOrReserve(ctx context.Context, prefix string, n int) (int64, error) {
	for {
		first, err := w.batches.Do(ctx, prefix, n)
		if !errors.Is(err, ErrNoBlock) || w.opts.Fallback.Manual {
			return first, err
		}
		if err := w.Reserve(ctx, prefix); err != nil {
			return 0, err
		}
	}
}

func checkPrefix(prefix string) error {
	if prefix == "" || len(prefix) > maxPrefixBytes {
		return fmt.Errorf("idworker: the prefix has %d bytes; it must have 1 to %d", len(prefix), maxPrefixBytes)
	}
	if strings.Contains(prefix, "{") || strings.Contains(prefix, "}") {
		return fmt.Errorf("idworker: prefix %q has a brace, which would put its keys in two Cluster slots", prefix)
	}
	return nil
}
