package notice

import (
	"context"
	"time"

	"gorm.io/gorm"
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
func (b *Board) AnnounceOutage(ctx context.Context) error { return b.announce(ctx, noticeHolds) }

// announceIfDown renews the notice before buyers have to wait for it. It also covers what else Redis misses
// meanwhile, such as an old order that takes a unit again, and what a failover loses.
func (b *Board) announceIfDown(ctx context.Context) error {
	if b.redis.Up() {
		return nil
	}
	return b.announce(ctx, repostAfter)
}

// announce posts a notice, unless this instance's last one is younger than maxAge.
func (b *Board) announce(ctx context.Context, maxAge time.Duration) error {
	if b.noticeAge() < maxAge {
		return nil
	}
	select {
	case b.posting <- struct{}{}:
		defer func() { <-b.posting }()
	case <-ctx.Done():
		return ctx.Err()
	}
	began, age := b.now(), b.noticeAge()
	if age < maxAge {
		return nil
	}
	err := b.db.InGlobal(ctx, func(tx *gorm.DB) error { return b.post(tx, []string{outageSubject}) })
	if err == nil && age >= noticeHolds {
		err = b.AwaitSpread(ctx)
	}
	if err == nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.postedAt = began
	}
	return err
}

func (b *Board) noticeAge() time.Duration {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.now().Sub(b.postedAt)
}
