package order

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
)

// Webhooks turns moves into the outbox's work of telling of them. The body is made once, so every try says the same.
type Webhooks struct {
	orders   *orderrepo.Orders
	encoding json.Options
}

func NewWebhooks(orders *orderrepo.Orders, zone *time.Location) *Webhooks {
	return &Webhooks{orders, model.JSONIn(zone)}
}

// webhooks lists what there is to tell of the change, for an order that had the status from.
func (tx *Tx) webhooks(from model.OrderStatus) (told []model.Webhook) {
	for _, order := range tx.trail {
		if name := model.WebhookType(from, order.Status); name != "" {
			told = append(told, model.Webhook{Type: name, Timestamp: tx.Now, Data: order})
		}
		from = order.Status
	}
	return told
}

func (s *Webhooks) work(ctx context.Context, told []model.Webhook) ([]model.Work, error) {
	orders := seq.Map(told, func(w model.Webhook) model.Order { return w.Data })
	if slices.ContainsFunc(orders, func(o model.Order) bool { return o.Terms == nil }) { // a job knows its orders only by their IDs
		if err := s.orders.AddTerms(ctx, orders); err != nil {
			return nil, err
		}
	}
	work := make([]model.Work, len(told))
	for i, w := range told {
		w.Data = orders[i]
		body, err := json.Marshal(&w, s.encoding)
		if err != nil {
			return nil, err
		}
		key := model.WorkKey{ShopID: w.Data.ShopID, Kind: model.WorkWebhook, Subject: "msg_" + w.Data.ID.String() + "_" + rand.Text()}
		work[i] = key.DueAt(w.Timestamp, w.Timestamp)
		work[i].Body = string(body)
	}
	return work, nil
}
