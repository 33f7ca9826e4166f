package wiring

import (
	orderrepo "github.com/voucherd/voucherd/repository/order"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/service/order"
	"github.com/voucherd/voucherd/service/sale"
)

// wirePurchases builds the Placer, and the services that place orders through it.
func (b *builder) wirePurchases() {
	placer := order.NewPlacer(orderrepo.NewWriter(b.DB), b.ids, b.Config.Zone, b.Metrics)
	b.Seckill = sale.NewSeckill(b.gate, salerepo.NewSales(b.DB), b.vouchers, b.notices, placer, b.stages, b.Clock, b.Log, b.Metrics)
	b.Purchases = order.NewPurchases(b.vouchers, placer, b.limiter, b.stages, b.Clock)
	b.wireLines(placer)
}

func (b *builder) wireLines(placer *order.Placer) {
	sales, lines, pages, draws := salerepo.NewSales(b.DB), salerepo.NewLines(b.DB), salerepo.NewPages(b.DB), salerepo.NewDraws(b.DB)
	b.Places = sale.NewPlaces(b.vouchers, lines, pages, draws, b.stages)
	b.Lines = sale.NewLines(sales, lines, pages, b.gate, b.Places, b.limiter, b.stages, b.Clock)
	b.Draws = sale.NewDraws(draws, pages, b.Places, b.stages)
	b.LineServer = sale.NewLineServer(sales, lines, pages, b.gate, outboxrepo.NewOutbox(b.DB), placer, b.Courier.Sends, b.Clock)
	b.Drawer = sale.NewDrawer(sales, lines, pages, draws, b.LineServer, b.Clock)
}
