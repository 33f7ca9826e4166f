package sale

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/service/stage"
)

// undecidedFor is how long after a sale's close one of its transactions may still commit.
const undecidedFor = 5 * time.Second

// errUnsure takes the place of the gate's refusal while Redis may lack the marks of winners.
var errUnsure = errors.New("the gate cannot be sure")

// runSQLGate does the gate's work for the buyers whom Redis could not judge. It refuses a
// crowd with a few reads that take no lock, and remembers nothing, so its refusals are never stale.
func (s *Seckill) runSQLGate(ctx context.Context, bids []*bidding, _ bool) error {
	crowds := stage.Lanes(bids)
	vouchers, err := s.vouchers.ByID(ctx, seq.Map(crowds, voucherOf))
	if err != nil {
		return err
	}
	var open, closed [][]*bidding
	for _, crowd := range crowds {
		v := vouchers[voucherOf(crowd)]
		if err := checkIsRace(v); err != nil {
			stage.Fail(crowd, err)
		} else if refusal := refusalOf(v, s.clock.Now()); refusal != nil {
			stage.Fail(crowd, refusal)
			closed = append(closed, crowd)
		} else {
			passWithoutUnits(crowd, v)
			open = append(open, crowd)
		}
	}
	if len(closed) > 0 {
		err = s.tellHolders(ctx, closed, vouchers)
	}
	if err == nil && len(open) > 0 {
		err = s.gate.Mark(ctx, buyersOf(open))
	}
	if errors.Is(err, salerepo.ErrDown) { // other instances may still reach Redis, and take these buyers for strangers
		return s.notices.AnnounceOutage(ctx)
	}
	return err
}

// buyersOf lists the buyers by sale.
func buyersOf(crowds [][]*bidding) map[int64][]int64 {
	buyers := make(map[int64][]int64, len(crowds))
	for _, crowd := range crowds {
		buyers[voucherOf(crowd)] = seq.Map(crowd, func(b *bidding) int64 { return b.In.UserID })
	}
	return buyers
}

// refusalOf returns why nobody can get a unit, or nil. No order is then under way either: its unit would still show as stock.
func refusalOf(v *model.Voucher, now time.Time) *model.Error {
	refusal := v.OnSale(now)
	if refusal != nil && (refusal.Code != model.CodeEnded || now.Sub(v.Closes()) > undecidedFor) {
		return refusal
	}
	if v.ForRace() > 0 {
		return nil
	}
	return cmp.Or(refusal, model.ErrSoldOut)
}

// tellHolders changes the refusal of each buyer who has the unit, or may not have it. It must read after the sales were read.
func (s *Seckill) tellHolders(ctx context.Context, crowds [][]*bidding, vouchers map[int64]*model.Voucher) error {
	shopIDs := seq.Map(crowds, func(crowd []*bidding) int64 { return vouchers[voucherOf(crowd)].ShopID })
	orders, err := s.sales.OrdersOf(ctx, shopIDs, buyersOf(crowds))
	for _, crowd := range crowds {
		for _, b := range crowd {
			held, limit := orders[voucherOf(crowd)][b.In.UserID], vouchers[voucherOf(crowd)].LimitPerBuyer
			if refusal := held.Refusal(b.In.Unit, limit); refusal != nil {
				b.Err = refusal
			}
		}
	}
	return err
}
