package paycore

import (
	"context"
	"errors"
	"slices"
	"time"
)

// Fate is what happens to one notification. The zero value sends it at once, and again until it is acknowledged.
type Fate struct {
	Lose    bool // with all its retries
	Hold    bool // until Release
	Delay   time.Duration
	Repeats int // further copies, sent at the same time
}

type outbox struct {
	retryGap   time.Duration
	rule       func(Trade) Fate
	held       []Trade
	deliveries []Delivery
	underWay   int
	idle       chan struct{} // closed when underWay returns to 0
}

// maxRetryGaps caps the doubling, so that a test whose server was away does not wait long.
const maxRetryGaps = 64

// SetNotificationRule decides the fate of each notification from now on. Nil ends that.
func (g *Gateway) SetNotificationRule(rule func(Trade) Fate) {
	g.locked(func() { g.outbox.rule = rule })
}

// SetFate is the rule that treats all notifications alike.
func (g *Gateway) SetFate(fate Fate) { g.SetNotificationRule(func(Trade) Fate { return fate }) }

// Release sends the held notifications, oldest first. It returns when each has had its first attempt.
func (g *Gateway) Release() { g.release(g.takeHeld()) }

// ReleaseReversed is Release with the newest first.
func (g *Gateway) ReleaseReversed() {
	held := g.takeHeld()
	slices.Reverse(held)
	g.release(held)
}

// Deliveries lists every attempt that has ended.
func (g *Gateway) Deliveries() (all []Delivery) {
	g.locked(func() { all = slices.Clone(g.outbox.deliveries) })
	return all
}

// AwaitNotifications waits until each one that is not held has been acknowledged or given up.
func (g *Gateway) AwaitNotifications(ctx context.Context) error {
	var idle chan struct{}
	g.locked(func() { idle = g.outbox.idle })
	if idle == nil {
		return nil
	}
	select {
	case <-idle:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *Gateway) notify(t Trade) {
	if t.NotifyURL == "" {
		return
	}
	var rule func(Trade) Fate
	g.locked(func() { rule = g.outbox.rule })
	var fate Fate
	if rule != nil {
		fate = rule(t)
	}
	if fate.Lose {
		return
	}
	for range 1 + fate.Repeats {
		if fate.Hold {
			g.locked(func() { g.outbox.held = append(g.outbox.held, t) })
			continue
		}
		g.inBackground(func() {
			if g.pause(fate.Delay) && !g.attempt(t) {
				g.retry(t)
			}
		})
	}
}

func (g *Gateway) takeHeld() (held []Trade) {
	g.locked(func() { held, g.outbox.held = g.outbox.held, nil })
	return held
}

func (g *Gateway) release(held []Trade) {
	for _, t := range held {
		if !g.attempt(t) {
			g.inBackground(func() { g.retry(t) })
		}
	}
}

// attempt signs afresh, as the gateways do, and reports whether that was the end of it.
func (g *Gateway) attempt(t Trade) bool {
	d := g.send(g.Notification(t, Genuine), t.Number)
	return d.Acknowledged || errors.Is(d.Err, ErrNotLoopback)
}

func (g *Gateway) retry(t Trade) {
	for i := range g.protocol.Attempts - 1 {
		if !g.pause(g.outbox.retryGap*time.Duration(min(1<<i, maxRetryGaps))) || g.attempt(t) {
			return
		}
	}
}

func (g *Gateway) inBackground(deliver func()) {
	g.locked(func() {
		if g.outbox.underWay++; g.outbox.underWay == 1 {
			g.outbox.idle = make(chan struct{})
		}
	})
	go func() {
		deliver()
		g.locked(func() {
			if g.outbox.underWay--; g.outbox.underWay == 0 {
				close(g.outbox.idle)
			}
		})
	}()
}
