package sqldb

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"time"
)

const (
	// sharesOfPool is how many shops must stall at once to take all connections.
	sharesOfPool = 4
	// shareWait leaves a transaction half of its request's time. A request that started at its last moment would
	// time out waiting for a lock, and each such request leaves a connection behind in MySQL.
	shareWait = 700 * time.Millisecond
)

// sharedPool is a pool of which one shop's transactions get only a share, so
// that those which wait for one stalled row leave connections for other shops.
type sharedPool struct {
	*sql.DB
	size int // of a share

	mu     sync.Mutex
	shares map[int64]*share
}

type share struct {
	running chan struct{}
	users   int // running or waiting
}

func newSharedPool(pool *sql.DB, conns int) *sharedPool {
	return &sharedPool{DB: pool, size: max(1, conns/sharesOfPool), shares: map[int64]*share{}}
}

// GetDBConn is how GORM finds the pool inside.
func (p *sharedPool) GetDBConn() (*sql.DB, error) { return p.DB, nil }

// withinShare runs fn when the shop's share has room.
func (p *sharedPool) withinShare(ctx context.Context, shopID int64, fn func() error) error {
	s := p.join(shopID)
	defer p.leave(shopID, s)
	ctx, cancel := context.WithTimeout(ctx, shareWait)
	defer cancel()
	select {
	case s.running <- struct{}{}:
		defer func() { <-s.running }()
		return fn()
	case <-ctx.Done():
		return fmt.Errorf("shop %d has %d transactions open: %w", shopID, p.size, ctx.Err())
	}
}

func (p *sharedPool) join(shopID int64) *share {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.shares[shopID]
	if s == nil {
		s = &share{running: make(chan struct{}, p.size)}
		p.shares[shopID] = s
	}
	s.users++
	return s
}

func (p *sharedPool) leave(shopID int64, s *share) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.users--; s.users == 0 {
		delete(p.shares, shopID)
	}
}
