package shop

import (
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/stage"
)

// maxDeals of each phase are further than anyone scrolls, and few enough to read again every second.
const maxDeals = 500

// deals is the sales of all shops: those that are running, and from firstComing on those that have yet to open.
type deals struct {
	all         []model.Deal
	firstComing int
}

// Deals returns a page of the sales of all shops. phase is "running", "coming", or "" for both. The caller must not change them.
func (c *Catalog) Deals(ctx context.Context, phase string, page model.Page) (list model.List[model.Deal], err error) {
	if !slices.Contains([]string{"", "running", "coming"}, phase) {
		return list, model.Invalid("phase", "必须是 running 或 coming", "must be running or coming")
	}
	stamp, err := c.readStamp.Do(ctx, stage.None{}, shoprepo.AnyShop)
	if err != nil {
		return list, err
	}
	found, err := c.dealCopies.get(shoprepo.AnyShop, stamp, c.clock(), func() (deals, error) {
		return c.readDeals.Do(ctx, stage.None{}, stage.None{})
	})
	wanted := found.all
	switch phase {
	case "running":
		wanted = wanted[:found.firstComing]
	case "coming":
		wanted = wanted[found.firstComing:]
	}
	list.Total, wanted = int64(len(wanted)), wanted[min(page.Offset(), len(wanted)):]
	list.Items = wanted[:min(page.Size, len(wanted))]
	return list, err
}

func (c *Catalog) loadDeals(ctx context.Context, _ stage.None, _ []stage.None, found []deals) error {
	running, coming, err := c.vouchers.Deals(ctx, c.clock.Now(), maxDeals)
	if err != nil {
		return err
	}
	sales := slices.Concat(running, coming)
	names, err := c.shops.NamesByID(ctx, seq.Map(sales, func(v model.Voucher) int64 { return v.ShopID }))
	all := seq.Map(sales, func(v model.Voucher) model.Deal { return model.Deal{Voucher: v, ShopName: names[v.ShopID]} })
	for i := range found {
		found[i] = deals{all, len(running)}
	}
	return err
}
