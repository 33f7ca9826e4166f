package account

import (
	"context"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/turns"
)

const (
	// coresPerHasher leaves the other cores to purchases, however many logins arrive.
	coresPerHasher = 4
	// queuePerHasher is about a second of work; the client waits for two.
	queuePerHasher = 16
)

// hashers bounds how many passwords are hashed at once, and how many may wait.
type hashers struct{ queued, running *semaphore.Weighted }

func newHashers() hashers {
	n := int64(max(1, runtime.GOMAXPROCS(0)/coresPerHasher))
	return hashers{semaphore.NewWeighted(n * queuePerHasher), semaphore.NewWeighted(n)}
}

// inTurn runs hash once a hasher is free. It returns model.ErrBusy at once if the queue is full.
func (h hashers) inTurn(ctx context.Context, hash func() error) error {
	if !h.queued.TryAcquire(1) {
		return model.ErrBusy
	}
	defer h.queued.Release(1)
	turns.End(ctx) // this queue bounds the rest of the request
	if err := h.running.Acquire(ctx, 1); err != nil {
		return err
	}
	defer h.running.Release(1)
	return hash()
}
