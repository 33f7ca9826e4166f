package account

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/pkg/periodic"
)

const (
	// cleanupEvery can be long: an expired token is refused whether or not its row is there.
	cleanupEvery = 5 * time.Minute
	// cleanupFor bounds one run's load on SQL; what is left goes next time.
	cleanupFor = 2 * time.Second
	// cleanupBatch keeps each DELETE short.
	cleanupBatch = 250
)

// CleanupJob deletes expired tokens in the background.
func (s *Sessions) CleanupJob() periodic.Job {
	return periodic.Job{Name: "delete_tokens", Every: cleanupEvery, AtStart: true, Run: s.deleteExpired}
}

func (s *Sessions) deleteExpired(ctx context.Context) error {
	for deadline := time.Now().Add(cleanupFor); time.Now().Before(deadline); {
		if n, err := s.tokens.DeleteExpired(ctx, s.clock.Now(), cleanupBatch); err != nil || n < cleanupBatch {
			return err
		}
	}
	return nil
}
