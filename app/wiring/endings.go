package wiring

import (
	endingrepo "github.com/voucherd/voucherd/repository/ending"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	"github.com/voucherd/voucherd/service/ending"
	"github.com/voucherd/voucherd/service/order"
)

func (b *builder) wireEndings() {
	orders := order.NewEnder(b.orders, b.mover, b.stages)
	b.Endings = ending.NewEndings(endingrepo.NewEndings(b.DB), outboxrepo.NewOutbox(b.DB), b.Shops, b.Vouchers, orders, b.Clock)
	b.kinds = append(b.kinds, b.Endings.Kinds()...)
}
