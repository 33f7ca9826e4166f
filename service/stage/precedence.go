package stage

import (
	"sync"
	"time"
)

const (
	// crowdOfBuyers is a batch that forms only when purchases come faster than they can be committed singly.
	crowdOfBuyers = 64
	// giveWayFor is hardly felt on a phone, and leaves the other requests ten rounds of batches a second.
	giveWayFor = 100 * time.Millisecond
)

// Precedence puts a crowd's purchases before other requests. A batch of two costs SQL nearly as much as one
// of twenty, so a trickle of other requests takes far more than its share unless it is gathered first.
type Precedence struct {
	mu        sync.Mutex
	lastCrowd time.Time
	gathering chan struct{} // closed when those who gave way go on
}

// NoteBuyers is told the size of each batch of purchases.
func (p *Precedence) NoteBuyers(buyers int) {
	if buyers >= crowdOfBuyers {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.lastCrowd = time.Now()
	}
}

// GiveWay returns at once, unless a crowd is buying. Then its callers gather for a moment, and go on together.
func (p *Precedence) GiveWay() {
	p.mu.Lock()
	if p.gathering == nil && time.Since(p.lastCrowd) < giveWayFor {
		p.gathering = make(chan struct{})
		time.AfterFunc(giveWayFor, p.release)
	}
	gathering := p.gathering
	p.mu.Unlock()
	if gathering != nil {
		<-gathering
	}
}

func (p *Precedence) release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.gathering)
	p.gathering = nil
}
