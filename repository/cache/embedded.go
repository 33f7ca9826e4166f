package cache

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"

	"github.com/voucherd/voucherd/config"
	"github.com/voucherd/voucherd/pkg/periodic"
)

// freeExpiredEvery can be long: a command never sees an expired key, whether or not it has been freed.
const freeExpiredEvery = 10 * time.Second

// Embedded is a Redis server inside this process.
type Embedded struct {
	Config config.Redis // how to connect to it
	front  *server.Server
	store  *expiringStore
}

// StartEmbedded listens on loopback, where a password keeps the machine's other users out.
func StartEmbedded() (*Embedded, error) {
	// Round(0) selects the wall clock, so that keys also age while a laptop sleeps.
	return startEmbedded(func() time.Time { return time.Now().Round(0) })
}

func startEmbedded(clock func() time.Time) (*Embedded, error) {
	data, password := miniredis.NewMiniRedis(), rand.Text()
	data.RequireAuth(password)
	store, err := newExpiringStore(data, clock)
	if err != nil {
		return nil, fmt.Errorf("start the embedded Redis: %w", err)
	}
	front, err := server.NewServer("127.0.0.1:0")
	if err != nil {
		data.Close()
		return nil, fmt.Errorf("start the embedded Redis: %w", err)
	}
	front.SetPreHook(func(client *server.Peer, command string, args ...string) (handled bool) {
		store.run(client, command, args)
		return true
	})
	return &Embedded{config.Redis{Addrs: []string{front.Addr().String()}, Password: password}, front, store}, nil
}

// ExpiryJob frees the memory of expired keys that no command has named since.
func (e *Embedded) ExpiryJob() periodic.Job {
	return periodic.Job{Name: "expire_keys", Every: freeExpiredEvery, Run: func(context.Context) error {
		e.store.freeExpired()
		return nil
	}}
}

// SetTime stops the server's clock, which dates the order IDs, at t.
func (e *Embedded) SetTime(t time.Time) { e.store.data.SetTime(t) }

// Close stops the server.
func (e *Embedded) Close() {
	e.front.Close()
	e.store.data.Close()
}
