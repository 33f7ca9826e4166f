package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/periodic"
	reportrepo "github.com/voucherd/voucherd/repository/report"
)

const (
	// settlingTime is how old a row must be to be summed up. It is far more than a transaction takes and than the
	// instances' clocks may differ, and it keeps this work out of a sale's first minutes.
	settlingTime = 5 * time.Minute
	// stepWithin frees the job from a store that hangs. A step usually takes milliseconds.
	stepWithin = time.Minute
	// maxViewed is more shops than one run catches up on. One that is left out is noted at its next report.
	maxViewed = 1024
)

// Summarizer keeps the summaries that make reports quick. A report is exact without them.
type Summarizer struct {
	summaries *reportrepo.Summaries
	imported  func(context.Context) error
	zone      *time.Location
	clock     model.Clock

	mu     sync.Mutex
	viewed map[int64]bool
}

// NewSummarizer takes imported, which fails while an import is still adding rows to the past.
func NewSummarizer(summaries *reportrepo.Summaries, imported func(context.Context) error, zone *time.Location, clock model.Clock) *Summarizer {
	return &Summarizer{summaries: summaries, imported: imported, zone: zone, clock: clock, viewed: map[int64]bool{}}
}

// Jobs catch up at once on the shops whose reports are being read, and now and then on all.
func (s *Summarizer) Jobs() []periodic.Job {
	return []periodic.Job{
		{Name: "summarize_viewed_shops", Every: time.Second, Run: s.summarizeViewed},
		{Name: "summarize_all_shops", Every: time.Hour, Run: s.SummarizeAll},
	}
}

func (s *Summarizer) noteViewed(shopID int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.viewed) < maxViewed {
		s.viewed[shopID] = true
	}
}

func (s *Summarizer) summarizeViewed(ctx context.Context) error {
	s.mu.Lock()
	shops := slices.Collect(maps.Keys(s.viewed))
	clear(s.viewed)
	s.mu.Unlock()
	return s.summarize(ctx, shops)
}

// SummarizeAll brings every shop's summary up to date.
func (s *Summarizer) SummarizeAll(ctx context.Context) (failure error) {
	for after := int64(0); ; {
		shops, err := s.summaries.ShopsAfter(ctx, after)
		if err != nil || len(shops) == 0 {
			return errors.Join(failure, err)
		}
		failure, after = cmp.Or(failure, s.summarize(ctx, shops)), shops[len(shops)-1]
	}
}

// summarize goes on after a shop that fails, and returns the first failure.
func (s *Summarizer) summarize(ctx context.Context, shops []int64) (failure error) {
	if len(shops) == 0 {
		return nil
	}
	if err := s.imported(ctx); err != nil {
		return err
	}
	for _, shopID := range shops {
		if err := s.catchUp(ctx, shopID); err != nil && failure == nil {
			failure = fmt.Errorf("shop %d: %w", shopID, err)
		}
	}
	return failure
}

// catchUp rests as long as it works, to leave the store to the sales.
func (s *Summarizer) catchUp(ctx context.Context, shopID int64) error {
	for {
		began := time.Now()
		more, err := s.step(ctx, shopID)
		if err != nil || !more {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Since(began)):
		}
	}
}

func (s *Summarizer) step(ctx context.Context, shopID int64) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepWithin)
	defer cancel()
	end, grown, err := s.summaries.AddSpan(ctx, shopID, s.clock.Now().Add(-settlingTime), s.zone)
	if err == nil && end.After(s.clock.Now()) {
		// A clock was far ahead, so new rows are landing in spans that have been summed up.
		return true, s.summaries.Discard(ctx, shopID)
	}
	return grown, err
}
