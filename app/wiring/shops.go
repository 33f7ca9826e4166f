package wiring

import (
	salerepo "github.com/voucherd/voucherd/repository/sale"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/shop"
)

func (b *builder) wireShops() {
	stamps := shoprepo.NewStamps(b.Redis)
	b.Categories = shop.NewCategories(shoprepo.NewCategories(b.DB), b.changeLog)
	b.Shops = shop.NewShops(b.shops, b.Categories, stamps, b.changeLog, b.Clock)
	b.Staff = shop.NewStaff(b.staff, b.People, b.changeLog)
	b.Keys = shop.NewKeys(shoprepo.NewKeys(b.DB), b.staff, b.changeLog, b.Clock)
	b.Vouchers = shop.NewVouchers(b.vouchers, salerepo.NewDraws(b.DB), stamps, b.gate, b.changeLog, b.Config.Zone, b.Clock)
	b.Catalog = shop.NewCatalog(b.shops, b.vouchers, stamps, b.stages, b.Clock)
}
