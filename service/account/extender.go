package account

import (
	"context"
	"log/slog"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	accountrepo "github.com/voucherd/voucherd/repository/account"
)

const (
	// extendAfter keeps a busy token from being written more than once an hour.
	extendAfter = time.Hour
	// extendAtOnceWithin is for tokens that are about to expire. A crash loses the queue, and must not log
	// out someone who comes every day.
	extendAtOnceWithin = 2 * 24 * time.Hour
	// extendEvery paces the writes to 500 tokens a second, a few hundredths of one of MySQL's cores.
	extendEvery = extensionBatch * time.Second / 500
	// drainWithin bounds what a stop spends on the queue, after the last request.
	drainWithin = 8 * time.Second
)

// Extender keeps the tokens that are in use from expiring. Writing a token costs more than reading it, and a sale's
// crowd brings all of its tokens at once. So their uses are queued, and written at a steady pace.
type Extender struct {
	tokens *accountrepo.Tokens
	queue  *extensionQueue
	log    *slog.Logger
}

func NewExtender(tokens *accountrepo.Tokens, log *slog.Logger) *Extender {
	return &Extender{tokens, newExtensionQueue(maxQueuedExtensions), log}
}

// noteUse gives the tokens a full life from now. It waits for SQL only for those that cannot be queued.
func (e *Extender) noteUse(ctx context.Context, tokens []model.Token, now time.Time) error {
	until := now.Add(tokenLife)
	var atOnce []string
	for _, t := range tokens {
		left := t.ExpireTime.Sub(now)
		if left < extendAtOnceWithin || left < tokenLife-extendAfter && !e.queue.add(t.Hash, until) {
			atOnce = append(atOnce, t.Hash)
		}
	}
	if len(atOnce) == 0 {
		return nil
	}
	return e.tokens.Extend(ctx, atOnce, until)
}

// Job writes the queued extensions in the background.
func (e *Extender) Job() periodic.Job {
	return periodic.Job{Name: "extend_tokens", Every: extendEvery, Run: func(ctx context.Context) error {
		_, err := e.writeOldest(ctx)
		return err
	}}
}

// Close writes what is still queued. The job must have stopped.
func (e *Extender) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), drainWithin)
	defer cancel()
	for {
		wrote, err := e.writeOldest(ctx)
		if err != nil {
			e.log.Warn("some logins were not extended, and will be at their next use", "err", err)
		}
		if !wrote {
			return
		}
	}
}

// writeOldest writes one batch. A batch that fails stays in the queue.
func (e *Extender) writeOldest(ctx context.Context) (wrote bool, err error) {
	hashes, until := e.queue.oldest()
	if len(hashes) == 0 {
		return false, nil
	}
	if err := e.tokens.Extend(ctx, hashes, until); err != nil {
		return false, err
	}
	e.queue.dropOldest()
	return true, nil
}
