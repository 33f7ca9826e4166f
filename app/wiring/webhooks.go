package wiring

import (
	receiver "github.com/voucherd/voucherd/provider/webhook"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/webhook"
)

// wireWebhooks does nothing without webhook.url. Moves then leave no work, and what is queued waits for an instance that has one.
func (b *builder) wireWebhooks() error {
	if b.Config.Webhook.URL == "" {
		return nil
	}
	to, err := receiver.NewReceiver(b.Config.Webhook)
	if err != nil {
		return err
	}
	b.webhooks, b.kinds = order.NewWebhooks(b.orders, b.Config.Zone), append(b.kinds, webhook.Kind(to))
	return nil
}
