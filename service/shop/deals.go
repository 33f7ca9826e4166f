package shop

import (
	"context"
	"slices"
	"sync"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/stage"
)

// maxDeals of each phase are further than anyone scrolls, and few enough to read again every second.
const maxDeals = 500

// DealsPage is one page of the sales of all shops.
type DealsPage = Shared[model.List[model.Deal]]

// deals is the sales of all shops at one moment.
type deals struct {
	byPhase    map[string][]model.Deal
	firstPages sync.Map // by firstPage; a crowd asks for those, and there are few
}

type firstPage struct {
	phase string
	size  int
}

// Deals returns a page of the sales of all shops. phase is "running", "coming", or "" for both.
func (c *Catalog) Deals(ctx context.Context, phase string, page model.Page) (*DealsPage, error) {
	stamp, err := c.readStamp.Do(ctx, stage.None{}, shoprepo.AnyShop)
	if err != nil {
		return nil, err
	}
	found, err := c.dealCopies.get(shoprepo.AnyShop, stamp, c.clock(), func() (*deals, error) {
		return c.readDeals.Do(ctx, stage.None{}, stage.None{})
	})
	if err != nil {
		return nil, err
	}
	all, known := found.byPhase[phase]
	if !known {
		return nil, model.Invalid("phase", "必须是 running 或 coming", "must be running or coming")
	}
	rest := all[min(page.Offset(), len(all)):]
	wanted := &DealsPage{Data: model.List[model.Deal]{Items: rest[:min(page.Size, len(rest))], Total: int64(len(all))}}
	if page.Current > 1 {
		return wanted, nil
	}
	shared, _ := found.firstPages.LoadOrStore(firstPage{phase, page.Size}, wanted)
	return shared.(*DealsPage), nil
}

func (c *Catalog) loadDeals(ctx context.Context, _ stage.None) (*deals, error) {
	running, coming, err := c.vouchers.Deals(ctx, c.clock.Now(), maxDeals)
	if err != nil {
		return nil, err
	}
	sales := slices.Concat(running, coming)
	names, err := c.shops.NamesByID(ctx, seq.Map(sales, func(v model.Voucher) int64 { return v.ShopID }))
	all := seq.Map(sales, func(v model.Voucher) model.Deal { return model.Deal{Voucher: v, ShopName: names[v.ShopID]} })
	return &deals{byPhase: map[string][]model.Deal{"": all, "running": all[:len(running)], "coming": all[len(running):]}}, err
}
