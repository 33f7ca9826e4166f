package sale

import (
	"context"
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/ratelimit"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// leavesPerHour keeps one account from using up a line's places, none of which is given twice.
var leavesPerHour = ratelimit.Limit{
	Name: "leave_line", Max: 30, Window: time.Hour,
	Refusal: model.Refuse(model.CodeRateLimited, "退出过于频繁，请一小时后再试", "You have left lines too often; try again in an hour"),
}

// Leave takes a buyer out of a line, if they are in it. If their turn came first, it changes nothing and returns what they won.
func (s *Lines) Leave(ctx context.Context, userID, voucherID int64) (won *model.Place, err error) {
	return s.takeOut(ctx, userID, voucherID, leavesPerHour.ForUser(userID))
}

// LeaveAll takes a buyer out of every line that gave them nothing. A draw that is being made fails it, but holds up no other line.
func (s *Lines) LeaveAll(ctx context.Context, userID int64) error {
	var failures error
	for after := int64(0); ; {
		sales, err := s.lines.Unserved(ctx, userID, after)
		if err != nil || len(sales) == 0 {
			return errors.Join(failures, err)
		}
		for _, after = range sales {
			if _, err := s.takeOut(ctx, userID, after); err != nil {
				failures = err
			}
		}
	}
}

// takeOut counts against the quotas if there is a place to give up.
func (s *Lines) takeOut(ctx context.Context, userID, voucherID int64, quotas ...ratelimit.Quota) (won *model.Place, err error) {
	v, err := s.places.sale(ctx, voucherID)
	if err != nil {
		return nil, err
	}
	seen, err := s.places.in(ctx, v, userID)
	if seen == nil || seen.State == model.Won {
		return seen, err
	}
	use, err := s.limiter.Reserve(ctx, quotas...)
	if err != nil {
		return nil, err
	}
	var sale *salerepo.Locked
	err = s.sales.InShop(ctx, v.ShopID, func(tx *sqldb.ShopTx) (err error) {
		if sale, err = s.sales.LockOne(tx, voucherID); err == nil {
			won, err = s.leave(tx.ShopsTx, sale, userID, seen)
		}
		return err
	})
	if err != nil {
		s.limiter.GiveBack(ctx, use)
	} else if sale.ForRace() > 0 {
		s.gate.Reset(ctx, voucherID)
	}
	return won, err
}

// leave needs the place as it was seen just before, since a draw does not store it.
func (s *Lines) leave(tx *sqldb.ShopsTx, sale *salerepo.Locked, userID int64, seen *model.Place) (won *model.Place, err error) {
	entries, err := s.lines.LockedEntries(tx, map[int64][]int64{sale.ID: {userID}})
	e, key := entries[salerepo.EntryKey{VoucherID: sale.ID, UserID: userID}], sale.Key()
	switch {
	case err != nil || e == nil:
		return nil, err
	case e.OrderID != 0:
		return sale.PlaceOf(e, nil), nil
	case seen.State == model.Entered && !sale.TakesEntries(s.clock.Now()): // taking a ticket out now would change the lot
		return nil, model.ErrDrawing
	case sale.IsDraw():
		e.Place = seen.Number
	}
	s.lines.LeaveAtCommit(tx, key, userID)
	state := sale.StateOf(e)
	if state == model.Waiting {
		page, err := s.pages.Locked(tx, key, e.Place)
		if err != nil {
			return nil, err
		}
		page.Leave(e.Place)
		s.pages.PutAtCommit(tx, page)
	}
	if state != model.Lost {
		sale.Waiting--
		s.lines.StoreAtCommit(tx, &sale.Voucher)
	}
	return nil, nil
}
