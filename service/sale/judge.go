package sale

import (
	"cmp"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/service/order"
)

// verdict is what the commit has decided for one sale's crowd.
type verdict struct {
	crowd   []*buying
	sale    *salerepo.Locked
	winners []*buying
	closed  *model.Error // why nobody else could have had a unit, or nil
}

// judge takes the first buyers who may have the unit that they ask for and accept the price.
// A buyer may be in a crowd more than once, so each win counts as held at once.
func judge(crowd []*buying, sale *salerepo.Locked, now time.Time) *verdict {
	v := &verdict{crowd: crowd, sale: sale, closed: sale.OnSale(now)}
	for _, b := range crowd {
		b.Out, b.Err = 0, nil // a transaction may run more than once
		if v.closed == nil && int64(len(v.winners)) < sale.ForRace() && b.In.Accepts(sale.PayValue) && sale.Refusal(b.In.UserID, b.In.Unit) == nil {
			v.winners, sale.HeldBy[b.In.UserID] = append(v.winners, b), append(sale.HeldBy[b.In.UserID], model.Holder{Unit: b.In.Unit})
		}
	}
	if v.closed == nil && int64(len(v.winners)) >= sale.ForRace() {
		v.closed = model.ErrSoldOut
	}
	return v
}

func (v *verdict) placement() order.Placement {
	return order.Placement{Voucher: &v.sale.Voucher, Bids: seq.Map(v.winners, func(b *buying) model.Bid { return b.In.Bid })}
}

// announce tells the winners the orders that were placed for them, and the others why they got none. It returns what the gate must learn.
func (v *verdict) announce(placed []model.Holder) salerepo.Correction {
	for i, h := range placed {
		held := v.sale.HeldBy[h.UserID]
		v.winners[i].Out, held[held.Index(h.Unit)] = h.ID, h
	}
	correction := salerepo.Correction{VoucherID: v.sale.ID}
	if v.closed != nil { // the gate refuses from now on, and Redis may have lost these marks since it gave them
		correction.Mark = buyersAt(v.winners)
	}
	for _, b := range v.crowd {
		if b.Out != 0 {
			continue
		}
		if refusal := cmp.Or(v.sale.Refusal(b.In.UserID, b.In.Unit), v.closed); refusal != nil {
			b.Err = refusal
		} else {
			b.Err = model.PriceChanged(v.sale.PayValue)
		}
		// If the gate gave a unit to someone whom SQL refused, its count is wrong.
		correction.Reload = correction.Reload || b.In.tookUnit
		// While units are on sale, another bid of this buyer may be winning one under the same mark.
		if len(v.sale.HeldBy[b.In.UserID]) == 0 && v.closed != nil {
			correction.Unmark = append(correction.Unmark, b.In.UserID)
		}
	}
	return correction
}
