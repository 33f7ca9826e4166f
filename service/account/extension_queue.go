package account

import (
	"encoding/hex"
	"sync"
	"time"

	"github.com/voucherd/voucherd/pkg/seq"
)

const (
	// maxQueuedExtensions holds a large sale's crowd in under 10 MiB, and is about what a stop has time to write.
	maxQueuedExtensions = 150_000
	// extensionBatch keeps each UPDATE short.
	extensionBatch = 250
	// shareExpiryWithin is how far apart two uses may be and still share an UPDATE, and so the later one's expiry.
	shareExpiryWithin = time.Minute
)

// packedHash is a token's hash at a third of its size as a string.
type packedHash [hashBytes]byte

// extensionQueue holds the tokens whose life is yet to be extended, oldest use first. It has one reader.
type extensionQueue struct {
	limit int

	mu      sync.Mutex
	queued  map[packedHash]struct{}
	batches []*extensions
}

// extensions is what one UPDATE writes.
type extensions struct {
	hashes       []packedHash
	first, until time.Time // the earliest and the latest expiry that was asked for
	taken        bool
}

func newExtensionQueue(limit int) *extensionQueue { return &extensionQueue{limit: limit} }

// add reports whether the token is in the queue now. One that was there already keeps its place and its expiry.
func (q *extensionQueue) add(hash string, until time.Time) bool {
	var packed packedHash
	_, _ = hex.Decode(packed[:], []byte(hash)) // hashToken made it
	q.mu.Lock()
	defer q.mu.Unlock()
	if _, queued := q.queued[packed]; queued || len(q.queued) >= q.limit {
		return queued
	}
	if q.queued == nil {
		q.queued = map[packedHash]struct{}{}
	}
	q.queued[packed] = struct{}{}
	b := q.batchFor(until)
	b.hashes = append(b.hashes, packed)
	if until.After(b.until) {
		b.until = until
	}
	return true
}

func (q *extensionQueue) batchFor(until time.Time) *extensions {
	if n := len(q.batches); n > 0 {
		if last := q.batches[n-1]; !last.taken && len(last.hashes) < extensionBatch && until.Sub(last.first) < shareExpiryWithin {
			return last
		}
	}
	b := &extensions{first: until}
	q.batches = append(q.batches, b)
	return b
}

// oldest returns the next batch to write, if there is one. It stays in the queue until dropOldest.
func (q *extensionQueue) oldest() (hashes []string, until time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.batches) == 0 {
		return nil, until
	}
	b := q.batches[0]
	b.taken = true
	return seq.Map(b.hashes, func(h packedHash) string { return hex.EncodeToString(h[:]) }), b.until
}

func (q *extensionQueue) dropOldest() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, hash := range q.batches[0].hashes {
		delete(q.queued, hash)
	}
	q.batches[0], q.batches = nil, q.batches[1:]
	if len(q.batches) == 0 {
		q.queued = nil // a map keeps its largest size
	}
}
