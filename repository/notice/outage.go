package notice

import (
	"context"
	"time"
)

const (
	outageSubject = "outage"
	// repostAfter is how often an instance says that it still sells without Redis.
	repostAfter = 2 * time.Second
	// noticeHolds is how long after a notice its instance may let buyers past the gate without waiting for a new one to spread.
	noticeHolds = 5 * time.Second
	// outageLasts outlasts that, those buyers' commits, and then the 3 s for which the gate believes what it has read.
	outageLasts = 2 * noticeHolds
)

// Outage is what is known of orders that Redis was not told about.
type Outage struct {
	Number  int64 // of the latest notice, or 0
	Ongoing bool  // such orders may still be coming
}

// Outage is the same on every instance, whether or not it has lost Redis itself.
func (b *Board) Outage() Outage {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return Outage{b.outage, b.now().Sub(b.outageAt) < outageLasts}
}

// AnnounceOutage returns once every instance knows that this one sells behind the gate's back.
func (b *Board) AnnounceOutage(ctx context.Context) error {
	select {
	case b.posting <- struct{}{}:
		defer func() { <-b.posting }()
	case <-ctx.Done():
		return ctx.Err()
	}
	began := b.now()
	age := began.Sub(b.postedAt)
	if age < repostAfter {
		return nil
	}
	err := b.post(ctx, []string{outageSubject})
	if err == nil && age > noticeHolds {
		err = b.AwaitSpread(ctx)
	}
	if err == nil {
		b.postedAt = began
	}
	return err
}

// announceIfDown covers what else Redis misses meanwhile, such as an old order that takes a unit again, and what a failover loses.
func (b *Board) announceIfDown(ctx context.Context) error {
	if b.redis.Up() {
		return nil
	}
	return b.AnnounceOutage(ctx)
}
