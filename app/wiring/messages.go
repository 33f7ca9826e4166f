package wiring

import (
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/provider/sms"
	messagerepo "github.com/voucherd/voucherd/repository/message"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/service/message"
	"github.com/voucherd/voucherd/service/order"
)

// wireMessages builds the Courier, which lines and the outbox use, and the reminders.
func (b *builder) wireMessages() {
	reminders, site := messagerepo.NewReminders(b.DB), message.Site{URL: b.Config.PublicURL, Zone: b.Config.Zone}
	composer := message.NewComposer(order.NewFinder(b.orders, b.stages, "message_order"), b.Catalog, reminders, salerepo.NewLines(b.DB),
		b.People, site, b.stages, b.Clock)
	b.Courier = message.NewCourier(composer, sms.NewNotices(b.Config.SMS), b.Clock, b.Log, b.Metrics)
	b.kinds = append(b.kinds, b.Courier.Kinds()...)
	sent := b.Courier.Sends(model.MessageReminder)
	b.Reminders = message.NewReminders(reminders, b.Catalog, sent, b.limiter, b.stages, b.Clock)
	if sent {
		b.jobs = append(b.jobs, message.NewScheduler(reminders, outboxrepo.NewOutbox(b.DB), b.Clock).Job())
	}
}
