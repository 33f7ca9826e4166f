package idempotency

import (
	"encoding/json"

	"github.com/voucherd/voucherd/pkg/batch"
	idempotencyrepo "github.com/voucherd/voucherd/repository/idempotency"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Claim is a request's key at a shop, checked and ready for a Batch. That of a request with no key is empty.
type Claim struct{ record idempotencyrepo.Record }

// ClaimAt checks the request's key.
func (r Request) ClaimAt(shopID int64) (Claim, error) {
	if r.Key == "" {
		return Claim{}, nil
	}
	record, err := r.record()
	record.ShopID = shopID
	return Claim{record}, err
}

func (c Claim) isEmpty() bool { return c.record.Route == "" }

// Batch is Once for the requests that share a transaction. Run its Reads, ask Replay for each request,
// tell Use of those that took effect, and then Store.
type Batch[T any] struct {
	tx     *sqldb.ShopsTx
	stored map[idempotencyrepo.Name]idempotencyrepo.Record
	asked  map[idempotencyrepo.Name]bool
	used   []idempotencyrepo.Record
}

// NewBatch also returns the reads that look the claims up.
func NewBatch[T any](tx *sqldb.ShopsTx, claims []Claim) (*Batch[T], []sqldb.Read) {
	b := &Batch[T]{tx: tx, stored: map[idempotencyrepo.Name]idempotencyrepo.Record{}, asked: map[idempotencyrepo.Name]bool{}}
	var names []idempotencyrepo.Name
	for _, c := range claims {
		if !c.isEmpty() {
			names = append(names, c.record.Name())
		}
	}
	if len(names) == 0 {
		return b, nil
	}
	return b, []sqldb.Read{idempotencyrepo.Find(tx, names, b.stored)}
}

// Replay reports whether an earlier request has the claim's key, and if so sets reply to that one's.
// If that request is in this very batch, the error is batch.ErrHeld, since its outcome is still open.
func (b *Batch[T]) Replay(c Claim, reply *T) (repeated bool, err error) {
	name := c.record.Name()
	if first, ok := b.stored[name]; ok {
		return true, replay(first, c.record, reply)
	}
	if b.asked[name] {
		return true, batch.ErrHeld
	}
	b.asked[name] = !c.isEmpty()
	return false, nil
}

// Use notes the reply to a request that takes effect.
func (b *Batch[T]) Use(c Claim, reply T) error {
	if c.isEmpty() {
		return nil
	}
	encoded, err := json.Marshal(reply)
	c.record.Reply = string(encoded)
	b.used = append(b.used, c.record)
	return err
}

// Store writes the keys that were used.
func (b *Batch[T]) Store() error {
	if len(b.used) == 0 {
		return nil
	}
	return idempotencyrepo.Add(b.tx, b.used)
}
