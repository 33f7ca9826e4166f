package stage

import (
	"sync"
	"time"
)

const (
	// crowdOfBuyers is the usual size of a sale's batches once they keep the instance busy.
	crowdOfBuyers = 64
	// enoughGathered is no trickle any more, so it need not wait.
	enoughGathered = 48
	// giveWayFor is hardly felt on a phone, and leaves the other requests ten rounds of batches a second.
	giveWayFor = 100 * time.Millisecond
)

// Precedence puts a crowd's purchases before other requests. A batch of two costs SQL nearly as much as one
// of twenty, so a trickle of other requests takes far more than its share unless it is gathered first.
type Precedence struct {
	mu        sync.Mutex
	usual     float64 // buyers in recent batches
	lastCrowd time.Time
	gathered  int
	goOn      chan struct{}
}

// NoteBuyers is told the size of each batch of purchases.
func (p *Precedence) NoteBuyers(buyers int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.usual += (float64(buyers) - p.usual) / 8; p.usual >= crowdOfBuyers {
		p.lastCrowd = time.Now()
	}
}

// GiveWay returns at once, unless a crowd is buying. Then its callers gather for a moment, and go on together.
func (p *Precedence) GiveWay() {
	goOn, enough := p.join()
	if enough {
		p.release(goOn)
	}
	if goOn != nil {
		<-goOn
	}
}

func (p *Precedence) join() (goOn chan struct{}, enough bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.lastCrowd) >= giveWayFor {
		return nil, false
	}
	if p.goOn == nil {
		gathering := make(chan struct{})
		p.goOn, p.gathered = gathering, 0
		time.AfterFunc(giveWayFor, func() { p.release(gathering) })
	}
	p.gathered++
	return p.goOn, p.gathered == enoughGathered
}

// release ends a gathering, unless it has ended.
func (p *Precedence) release(goOn chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.goOn == goOn {
		close(goOn)
		p.goOn = nil
	}
}
