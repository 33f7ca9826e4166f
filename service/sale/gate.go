package sale

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/idworker"
	"github.com/voucherd/voucherd/pkg/seq"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/service/stage"
)

const (
	// maxGateLoads bounds how often one batch loads the sale, when edits keep resetting the gate.
	maxGateLoads = 2
	// holdersPerPage bounds the time that one batch spends restoring marks.
	holdersPerPage = 2000
	// clockSlack allows for Redis's clock, which dates the IDs, differing from this host's.
	clockSlack = time.Minute
)

var errNotFlashSale = model.Invalid("id", "是普通券，不是秒杀券", "is an ordinary voucher, not a flash sale")

// bidding is a buyer at the gate. The key's owner is the voucher.
type bidding = batch.Item[model.Bid, pass]

func voucherOf(crowd []*bidding) int64 { return crowd[0].Key.Owner }

// unloaded is the crowd of a sale that Redis does not have.
type unloaded struct {
	crowd []*bidding
	lease string
}

// errNotLoaded sends a buyer on to the stage that loads sales, so that SQL never delays the gate.
var errNotLoaded = errors.New("the gate does not have the sale")

// runGate gives each buyer a pass, a refusal or errNotLoaded.
func (s *Seckill) runGate(ctx context.Context, bids []*bidding, _ bool) error {
	for _, m := range s.admit(ctx, stage.Lanes(bids)) {
		stage.Fail(m.crowd, errNotLoaded)
	}
	return nil
}

// loadAndRunGate is runGate, but loads the sales that Redis does not have, and asks again.
func (s *Seckill) loadAndRunGate(ctx context.Context, bids []*bidding, _ bool) error {
	crowds := stage.Lanes(bids)
	for loads := 0; len(crowds) > 0; loads++ {
		missing := s.admit(ctx, crowds)
		if len(missing) == 0 {
			break
		}
		var err error
		if crowds, err = s.loadGate(ctx, missing); err != nil {
			for _, m := range missing {
				stage.Fail(m.crowd, err)
			}
		}
		if loads == maxGateLoads {
			break // they keep the passes of the load, and the commit decides alone
		}
	}
	return nil
}

// admit answers the crowds whose sales Redis has, and returns the others.
func (s *Seckill) admit(ctx context.Context, crowds [][]*bidding) (missing []unloaded) {
	replies, errs := s.gate.Admit(ctx, seq.Map(crowds, func(crowd []*bidding) salerepo.Crowd {
		return salerepo.Crowd{VoucherID: voucherOf(crowd), Bids: seq.Map(crowd, func(b *bidding) model.Bid { return b.In })}
	}), s.clock.Now(), s.notices.Outage())
	for i, crowd := range crowds {
		switch {
		case errs[i] != nil:
			stage.Fail(crowd, errs[i])
		case replies[i].Loaded:
			issuePasses(crowd, &replies[i])
		default:
			missing = append(missing, unloaded{crowd, replies[i].Lease})
		}
	}
	return missing
}

func issuePasses(crowd []*bidding, reply *salerepo.GateReply) {
	for i, b := range crowd {
		verdict := salerepo.Verdict(reply.Verdicts[i])
		b.Out = pass{Bid: b.In, shopID: reply.ShopID, tookUnit: verdict == salerepo.Admitted}
		if verdict == salerepo.Refused && reply.Unsure {
			b.Err = errUnsure
		} else if verdict == salerepo.Refused {
			b.Err = reply.Refusal
		}
		if reply.Behind {
			b.Out.behind = reply
		}
	}
}

// loadGate gives the gate sales from SQL, and returns their crowds, with passes that took no unit.
// It refuses the crowd of a voucher that is not a race, and leaves no key behind for it.
func (s *Seckill) loadGate(ctx context.Context, missing []unloaded) (crowds [][]*bidding, err error) {
	vouchers, err := s.vouchers.ByID(ctx, seq.Map(missing, func(m unloaded) int64 { return voucherOf(m.crowd) }))
	if err != nil {
		return nil, err
	}
	var sales []salerepo.Leased
	var strays []salerepo.Correction
	for _, m := range missing {
		id := voucherOf(m.crowd)
		if err := checkIsRace(vouchers[id]); err != nil {
			stage.Fail(m.crowd, err)
			strays = append(strays, salerepo.Correction{VoucherID: id, Reload: true})
			continue
		}
		passWithoutUnits(m.crowd, vouchers[id])
		crowds, sales = append(crowds, m.crowd), append(sales, salerepo.Leased{Voucher: vouchers[id], Lease: m.lease})
	}
	s.gate.Correct(ctx, strays...)
	if err := s.gate.Load(ctx, sales); err != nil {
		return nil, err
	}
	return crowds, nil
}

func checkIsSale(v *model.Voucher) error {
	switch {
	case v == nil:
		return model.ErrVoucherNotFound
	case v.Type != model.VoucherSeckill:
		return errNotFlashSale
	}
	return nil
}

func checkIsRace(v *model.Voucher) error {
	if err := checkIsSale(v); err != nil || !v.IsDraw() {
		return err
	}
	return model.ErrByDraw
}

func passWithoutUnits(crowd []*bidding, v *model.Voucher) {
	for _, b := range crowd {
		b.Out, b.Err = pass{Bid: b.In, shopID: v.ShopID}, nil
	}
}

// restoreMarks gives the gate one more page of a sale's holders. The newest reply knows best how far it has come.
func (s *Seckill) restoreMarks(ctx context.Context, voucherID int64, replies []*salerepo.GateReply, _ []stage.None) error {
	reply := *replies[len(replies)-1]
	s.gate.RestoreMarks(ctx, voucherID, reply, func(ctx context.Context) (salerepo.HolderPage, error) {
		return s.nextHolders(ctx, reply.ShopID, voucherID, reply.Cursor)
	})
	return nil
}

// nextHolders reads the next page of buyers who have orders. A sale's IDs are issued under
// its stock row's lock, so only a fallback ID can commit behind the cursor. Its buyer then has a mark, or an outage ends that cursor.
func (s *Seckill) nextHolders(ctx context.Context, shopID, voucherID int64, cursor model.OrderID) (salerepo.HolderPage, error) {
	page, err := s.sales.HoldersAfter(ctx, shopID, voucherID, cursor, holdersPerPage)
	if len(page) > 0 {
		cursor = page[len(page)-1].ID
	}
	isLast := len(page) < holdersPerPage
	// Imported IDs can lie hours ahead, and new orders would fall behind a cursor that stayed there.
	if now := s.clock.Now(); isLast && int64(cursor) > idworker.Floor(now.Add(clockSlack)) {
		cursor = model.OrderID(idworker.Floor(now.Add(-clockSlack)))
	}
	return salerepo.HolderPage{Items: page, Cursor: cursor, IsLast: isLast}, err
}
