package idworker

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"
)

const (
	// blockSize is about a second of the hottest sale. A day has room for 53,000 blocks.
	blockSize = 10_000
	// maxFallbackBatch leaves a batch's IDs an even chance to fit in a second's range without wrapping.
	maxFallbackBatch = fallbackRange / 2
)

// ErrNoBlock means that Redis has failed and the Worker's block is used up.
// Only with Fallback.Manual does a caller see it: call Reserve, and ask again.
var ErrNoBlock = errors.New("idworker: no block of the fallback sequence is reserved")

// Fallback is a second source of IDs, for the calls that Redis fails. A silent Redis holds calls up for one
// Options.Timeout in every two, so keep that short, or use a client that refuses at once while Redis is down.
type Fallback struct {
	// DB and Table hold a row for each prefix and day on which Redis failed. All Workers
	// of a prefix must share the table. Its statements use ? for values, as MySQL and SQLite do:
	//
	//	CREATE TABLE tb_sequence (name VARCHAR(160) NOT NULL PRIMARY KEY, value BIGINT NOT NULL)
	DB    *sql.DB
	Table string

	// Recount, if set, is Options.Recount for those of the stored IDs that came
	// from the fallback: the ones with id&FallbackMask == FallbackBits. CatchUp needs it.
	Recount func(ctx context.Context, prefix string, from, to time.Time) (int64, error)

	// Now dates the IDs. The default is time.Now.
	Now func() time.Time

	// Used, if set, hears how many IDs the fallback has issued, and why Redis did not. It must not block.
	Used func(prefix string, n int64, cause error)

	// Manual keeps Next and NextN from using DB, for callers that hold locks or a pool's last connection.
	Manual bool
}

var tableName = regexp.MustCompile(`^\w+(\.\w+)?$`)

func (f *Fallback) check(key []byte) error {
	switch {
	case key == nil:
		return errors.New("idworker: Fallback needs a Key; without one, Redis's IDs may take any sequence")
	case f.DB == nil:
		return errors.New("idworker: Fallback.DB is nil")
	case !tableName.MatchString(f.Table):
		return fmt.Errorf("idworker: Fallback.Table %q is not a table's name", f.Table)
	}
	return nil
}

// block is the numbers [next, end) of one day's sequence. No other Worker has them.
type block struct {
	day       day
	next, end int64
}

// reserve is a Worker's block of one prefix.
type reserve struct {
	filling chan struct{} // held while SQL is asked; mu never is, so that issuing waits for no I/O

	mu        sync.Mutex
	block     block
	wantedDay day
	wanted    int64 // how many numbers the last batch lacked, or 0
}

// take removes n numbers of the day from the block, and returns the first.
func (r *reserve) take(d day, n int64) (first int64, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.block.day != d || r.block.end-r.block.next < n {
		r.wantedDay, r.wanted = d, n
		return 0, false
	}
	r.block.next += n
	return r.block.next - n, true
}

func (r *reserve) lacks() (day, int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wantedDay, r.wanted
}

func (r *reserve) replace(b block) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.block, r.wanted = b, 0
}

// issueFallback returns the first of n consecutive IDs, in no second before floor.
func (w *Worker) issueFallback(s *series, n, floor int64) (int64, error) {
	if n > maxFallbackBatch {
		return 0, fmt.Errorf("%w: %d fallback IDs are wanted at once", ErrOverflow, n)
	}
	for second := max(w.now().Unix(), floor); ; {
		if second < firstSecond || second > lastSecond {
			return 0, fmt.Errorf("%w: the time is %s", ErrOverflow, time.Unix(second, 0).UTC().Format(time.RFC3339))
		}
		if !s.fallbackDay.holds(second) {
			s.fallbackDay = dayOf(second, w.opts.Zone)
		}
		number, ok := s.reserve.take(s.fallbackDay, n)
		if !ok {
			return 0, ErrNoBlock
		}
		// A second in which the range would wrap is passed over.
		for ; s.fallbackDay.holds(second) && second <= lastSecond; second++ {
			if sequence := fallbackSequence(w.opts.Key, s.prefix, second, number); sequence+n <= FallbackBits+fallbackRange {
				s.uncounted.note(s.fallbackDay)
				return compose(second, sequence), nil
			}
		}
		s.second = second // so that a try after ErrNoBlock wants the next day's block too
	}
}

// Reserve gets the block whose lack made a call fail with ErrNoBlock. It does nothing if another call has done so since.
func (w *Worker) Reserve(ctx context.Context, prefix string) error {
	s, ok := w.knownSeries(prefix)
	if !ok {
		return nil
	}
	select {
	case s.reserve.filling <- struct{}{}:
		defer func() { <-s.reserve.filling }()
	case <-ctx.Done():
		return ctx.Err()
	}
	d, n := s.reserve.lacks()
	if n == 0 {
		return nil
	}
	name := d.counterKey(prefix)
	first, end, err := w.opts.Fallback.advance(ctx, name, max(n, blockSize))
	if err != nil {
		return fmt.Errorf("idworker: reserve a block of %q: %w", name, err)
	}
	s.reserve.replace(block{d, first, end})
	return nil
}
