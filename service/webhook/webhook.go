// Package webhook delivers the messages that moves of orders have left in the outbox.
package webhook

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/provider/webhook"
	"github.com/voucherd/voucherd/service/outbox"
)

const (
	// spacing keeps an instance to 1,600 posts a second, so that a sale's backlog leaves SQL to the buyers.
	spacing = 10 * time.Millisecond
	// timeout is the least that the specification advises.
	timeout = 15 * time.Second
	// shopRest keeps a backlog from being tried at full speed against a receiver that is down.
	shopRest = time.Second
)

// Kind has workers of its own, so a slow receiver delays no other work.
func Kind(receiver *webhook.Receiver) outbox.Kind {
	deliver := func(ctx context.Context, w model.Work) (time.Duration, error) {
		err := receiver.Post(ctx, w.Subject, w.Body)
		refusal, _ := errors.AsType[webhook.Refusal](err)
		if refusal.Gone() {
			return 0, outbox.GiveUp(err)
		}
		return min(refusal.RetryAfter, outbox.MaxPause), err
	}
	return outbox.Kind{Name: model.WorkWebhook, Workers: webhook.Connections, Spacing: spacing, Timeout: timeout, ShopRest: shopRest, Do: deliver}
}
