package shop

import (
	"context"
	"errors"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// maxBranches keeps a chain's list to one reply, and its statement to a width that a spreadsheet opens.
const maxBranches = 200

// Branches lists the open branches of a head shop.
func (s *Shops) Branches(ctx context.Context, headID int64) ([]model.Shop, error) {
	return s.shops.Branches(ctx, headID)
}

// checkHead keeps a chain one level deep, for a shop that is new or has got another head.
func (s *Shops) checkHead(tx sqldb.GlobalTx, shop *model.Shop) error {
	if shop.HeadID == 0 {
		return nil
	}
	head, branches, err := s.shops.LockChain(tx, shop.HeadID)
	if errors.Is(err, model.ErrNotFound) {
		return model.Invalid("headId", "不是已有的店铺", "is not a shop")
	}
	var own int64
	if err == nil && shop.ID != 0 {
		_, own, err = s.shops.LockChain(tx, shop.ID)
	}
	if err != nil {
		return err
	}
	var f form.Form
	f.Check(head.ID != shop.ID, "headId", "不能是本店", "must be another shop")
	f.Check(head.HeadID == 0, "headId", "是一家分店：请选它的总店", "is a branch itself: name its head")
	f.Check(head.CloseTime == nil, "headId", "是一家已关闭的店铺", "is a shop that has closed")
	f.Check(own == 0, "headId", "无法设置：本店自己有分店", "cannot be set: this shop has branches of its own")
	f.Check(branches < maxBranches, "headId", "已有 %d 家分店，不能再多", "already has %d branches, which is the limit", maxBranches)
	return f.Err()
}
