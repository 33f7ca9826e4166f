package shop

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Withdraw takes a voucher off sale for good, unless it is withdrawn already. also runs in the same transaction either way.
// It leaves the voucher's orders alone. Its line ends by itself.
func (s *Vouchers) Withdraw(ctx context.Context, e model.Ending, also func(*sqldb.ShopTx) error) error {
	defer s.dropCopies(ctx, e.ShopID, e.VoucherID) // after an error too: a failed COMMIT may have taken effect
	return s.vouchers.InShop(ctx, e.ShopID, func(tx *sqldb.ShopTx) error {
		v, err := s.vouchers.Lock(tx, e.VoucherID)
		if err == nil && v.Status != model.VoucherWithdrawn {
			err = s.withdraw(tx, v, e)
		}
		if err != nil {
			return err
		}
		return also(tx)
	})
}

func (s *Vouchers) withdraw(tx *sqldb.ShopTx, v *model.Voucher, e model.Ending) error {
	before, now := *v, s.clock.Now()
	v.Status, v.UpdateTime = model.VoucherWithdrawn, now
	// Those who entered a draw hear at once that they get nothing: it is made now, and has no winners.
	if v.TakesEntries(now) && v.Waiting > 0 {
		v.EndTime = &now
	}
	if err := s.vouchers.Update(tx, v, v.Terms); err != nil {
		return err
	}
	change := model.Change{ActorID: e.ActorID, Subject: model.SubjectVoucher, SubjectID: v.ID, Name: v.Title, Action: model.ActionWithdraw}
	return s.log.InShop(tx, change, before, struct {
		*model.Voucher
		Reason string `json:"reason"`
	}{v, e.Reason})
}

// NotWithdrawn lists the first vouchers of a stretch that closing their shop has yet to withdraw.
func (s *Vouchers) NotWithdrawn(ctx context.Context, stretch model.Stretch, limit int) ([]int64, error) {
	return s.vouchers.NotWithdrawn(ctx, stretch, limit)
}

// MarkClosed copies a shop's ending to the shop's own row, unless that has it.
func (s *Shops) MarkClosed(ctx context.Context, e model.Ending) error {
	defer s.stamps.Renew(ctx, e.ShopID)
	return s.shops.Change(ctx, e.ShopID, func(tx sqldb.GlobalTx, shop *model.Shop, _ model.Accounts) error {
		if shop.CloseTime != nil {
			return nil
		}
		before := *shop
		shop.CloseTime, shop.UpdateTime = &e.CreateTime, s.clock.Now()
		change := model.Change{ShopID: shop.ID, ActorID: e.ActorID, Subject: model.SubjectShop, SubjectID: shop.ID, Name: shop.Name, Action: model.ActionClose}
		return s.log.Global(tx, change, before, struct {
			*model.Shop
			Reason string `json:"reason"`
		}{shop, e.Reason})
	})
}
