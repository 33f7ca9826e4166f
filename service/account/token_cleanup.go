package account

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/pkg/periodic"
)

const (
	// tokenSweepEvery can be long: an expired token is refused whether or not its row is there.
	tokenSweepEvery = time.Hour
	// tokenSweepFor bounds one sweep's load on SQL; what is left goes next time.
	tokenSweepFor = 2 * time.Second
	// tokenSweepBatch keeps each DELETE short.
	tokenSweepBatch = 250
)

// SweepJob deletes expired tokens in the background.
func (s *Sessions) SweepJob() periodic.Job {
	return periodic.Job{Name: "delete_tokens", Every: tokenSweepEvery, Run: s.deleteExpired}
}

func (s *Sessions) deleteExpired(ctx context.Context) error {
	for deadline := time.Now().Add(tokenSweepFor); time.Now().Before(deadline); {
		if n, err := s.tokens.DeleteExpired(ctx, s.clock.Now(), tokenSweepBatch); err != nil || n < tokenSweepBatch {
			return err
		}
	}
	return nil
}
