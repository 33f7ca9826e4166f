package service

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/idworker"
	"github.com/voucherd/voucherd/repository"
)

const (
	// maxGateLoads ends a batch's race with changes that keep dropping the sale from the gate.
	maxGateLoads = 2
	// holdersPerPage bounds the time that one batch spends restoring marks.
	holdersPerPage = 2000
	// clockSlack allows for Redis's clock, which dates the IDs, differing from this host's.
	clockSlack = time.Minute
)

var errNotFlashSale = model.Invalid("id", "是普通券，不是秒杀券", "is an ordinary voucher, not a flash sale")

func (s *Seckill) runGate(ctx context.Context, voucherID int64, buyers []int64, passes []pass) error {
	everyone := func(p pass) error {
		for i, buyer := range buyers {
			p.userID = buyer
			passes[i] = p
		}
		return nil
	}
	for loads := 0; ; loads++ {
		reply, err := s.redis.Gate(ctx, voucherID, buyers, s.Now())
		if err != nil {
			return err
		}
		if reply.Loaded {
			s.handOut(ctx, voucherID, reply, buyers, passes)
			return nil
		}
		v, err := s.loadGate(ctx, voucherID, reply.Lease)
		if refusal := model.AsError(err); refusal != nil {
			return everyone(pass{refusal: refusal})
		}
		if err != nil {
			return err
		}
		if loads == maxGateLoads {
			return everyone(pass{shopID: v.ShopID}) // the commit can decide alone
		}
	}
}

func (s *Seckill) handOut(ctx context.Context, voucherID int64, reply repository.GateReply, buyers []int64, passes []pass) {
	for i, buyer := range buyers {
		verdict := repository.Verdict(reply.Verdicts[i])
		passes[i] = pass{userID: buyer, shopID: reply.ShopID, tookUnit: verdict == repository.Admitted}
		if verdict == repository.Refused {
			passes[i].refusal = reply.Refusal
		}
	}
	if reply.Behind {
		// Until this succeeds the gate refers buyers to SQL, which is slower but right.
		s.tellRedis(ctx, func(ctx context.Context) error { return s.catchUp(ctx, voucherID, reply) })
	}
}

// loadGate gives the gate a sale from SQL. It leaves no key behind for a voucher that is not one.
func (s *Seckill) loadGate(ctx context.Context, voucherID int64, lease string) (*model.Voucher, error) {
	v, err := s.db.Voucher(ctx, voucherID)
	if err == nil && v.Type != model.VoucherSeckill {
		err = errNotFlashSale
	}
	if model.AsError(err) != nil {
		return nil, errors.Join(err, s.redis.ForgetGate(ctx, voucherID, true))
	}
	if err != nil {
		return nil, err
	}
	return v, s.redis.LoadGate(ctx, lease, v)
}

// catchUp marks the next page of buyers who have orders. A sale's IDs are
// drawn under its stock lock, so no order can commit behind the cursor.
func (s *Seckill) catchUp(ctx context.Context, voucherID int64, reply repository.GateReply) error {
	holders, err := s.db.HoldersAfter(ctx, reply.ShopID, voucherID, reply.Cursor, holdersPerPage)
	if err != nil {
		return err
	}
	cursor, done := reply.Cursor, ""
	if len(holders) > 0 {
		cursor = holders[len(holders)-1].ID
	}
	if len(holders) < holdersPerPage {
		done = reply.Lease
		// Imported IDs can lie hours ahead, and new orders would fall behind a cursor that stayed there.
		if now := s.Now(); int64(cursor) > idworker.Floor(now.Add(clockSlack)) {
			cursor = model.OrderID(idworker.Floor(now.Add(-clockSlack)))
		}
	}
	return s.redis.MarkHolders(ctx, voucherID, holders, reply.Cursor, cursor, done)
}
