package sale

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
	salerepo "github.com/voucherd/voucherd/repository/sale"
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

// runGate gives each buyer a pass. If Redis does not have the sale, it loads it and asks again.
func (s *Seckill) runGate(ctx context.Context, voucherID int64, bids []model.Bid, passes []pass) error {
	giveEveryone := func(p pass) error {
		for i, bid := range bids {
			p.Bid = bid
			passes[i] = p
		}
		return nil
	}
	for loads := 0; ; loads++ {
		reply, err := s.gate.Admit(ctx, voucherID, bids, s.clock.Now())
		if err != nil {
			return err
		}
		if reply.Loaded {
			s.issuePasses(ctx, voucherID, reply, bids, passes)
			return nil
		}
		v, err := s.loadGate(ctx, voucherID, reply.Lease)
		if refusal := model.AsError(err); refusal != nil {
			return giveEveryone(pass{refusal: refusal})
		}
		if err != nil {
			return err
		}
		if loads == maxGateLoads {
			return giveEveryone(pass{shopID: v.ShopID}) // the commit can decide alone
		}
	}
}

func (s *Seckill) issuePasses(ctx context.Context, voucherID int64, reply salerepo.GateReply, bids []model.Bid, passes []pass) {
	for i, bid := range bids {
		verdict := salerepo.Verdict(reply.Verdicts[i])
		passes[i] = pass{Bid: bid, shopID: reply.ShopID, tookUnit: verdict == salerepo.Admitted}
		if verdict == salerepo.Refused {
			passes[i].refusal = reply.Refusal
		}
	}
	if reply.Behind {
		// Until this succeeds the gate refers buyers to SQL, which is slower but right.
		s.gate.RestoreMarks(ctx, voucherID, reply, func(ctx context.Context) (salerepo.HolderPage, error) {
			return s.nextHolders(ctx, reply.ShopID, voucherID, reply.Cursor)
		})
	}
}

// loadGate gives the gate a sale from SQL. It leaves no key behind for a voucher that is not one.
func (s *Seckill) loadGate(ctx context.Context, voucherID int64, lease string) (*model.Voucher, error) {
	v, err := s.vouchers.Get(ctx, voucherID)
	if err == nil && v.Type != model.VoucherSeckill {
		err = errNotFlashSale
	}
	if model.AsError(err) != nil {
		s.gate.Reset(ctx, voucherID)
	}
	if err != nil {
		return nil, err
	}
	return v, s.gate.Load(ctx, lease, v)
}

// nextHolders reads the next page of buyers who have orders. A sale's IDs are
// issued under its stock row's lock, so no order can commit behind the cursor.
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
