package cache

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/alicebob/miniredis/v2"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/pkg/periodic"
)

// ttlTick is how often the embedded Redis is told that time has passed.
const ttlTick = 200 * time.Millisecond

// Embedded is a Redis server inside this process.
type Embedded struct {
	Config config.Redis // how to connect to it
	server *miniredis.Miniredis
}

// StartEmbedded listens on loopback, where a password keeps the machine's other users out.
func StartEmbedded() (*Embedded, error) {
	server, password := miniredis.NewMiniRedis(), rand.Text()
	server.RequireAuth(password)
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("start the embedded Redis: %w", err)
	}
	return &Embedded{config.Redis{Addrs: []string{server.Addr()}, Password: password}, server}, nil
}

// ExpiryJob counts down the keys' times to live, which miniredis does not do by itself.
func (e *Embedded) ExpiryJob() periodic.Job {
	// Round(0) selects the wall clock, so that keys also age while a laptop sleeps.
	last := time.Now().Round(0)
	return periodic.Job{Name: "expire_keys", Every: ttlTick, Run: func(context.Context) error {
		now := time.Now().Round(0)
		e.server.FastForward(max(now.Sub(last), ttlTick))
		last = now
		return nil
	}}
}

// SetTime stops the server's clock, which dates the order IDs, at t.
func (e *Embedded) SetTime(t time.Time) { e.server.SetTime(t) }

// Close stops the server.
func (e *Embedded) Close() { e.server.Close() }
