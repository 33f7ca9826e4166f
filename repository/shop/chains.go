package shop

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Heads returns the head's ID, or 0, for those of the shops that exist. There may be a batch of IDs.
func (r *Shops) Heads(ctx context.Context, ids []int64) (map[int64]int64, error) {
	heads := make(map[int64]int64, len(ids))
	var id, headID int64
	return heads, sqldb.EachRow(r.db.Read(ctx).Raw("SELECT id, head_id FROM tb_shop WHERE id IN "+sqldb.IDList(ids)),
		[]any{&id, &headID}, func() { heads[id] = headID })
}

// HeadOf is Heads for one shop.
func (r *Shops) HeadOf(ctx context.Context, id int64) (int64, error) {
	heads, err := r.Heads(ctx, []int64{id})
	return heads[id], err
}

// Branches lists a head shop's open branches, oldest first.
func (r *Shops) Branches(ctx context.Context, headID int64) ([]model.Shop, error) {
	return sqldb.All[model.Shop](r.db.Read(ctx).Where("head_id = ? AND close_time IS NULL", headID).Order("id"))
}

// HasBranches reports whether the shop is the head of a chain.
func (r *Shops) HasBranches(ctx context.Context, id int64) (bool, error) {
	return sqldb.Exists(r.db.Read(ctx).Model(&model.Shop{}).Where("head_id = ?", id))
}

// LockChain locks a shop, and counts its branches. Whatever gives it a branch or a head must do that first.
func (r *Shops) LockChain(tx sqldb.GlobalTx, id int64) (shop *model.Shop, branches int64, err error) {
	if shop, err = lockShop(tx.Query(), id); err == nil {
		err = tx.Query().Model(&model.Shop{}).Where("head_id = ?", id).Count(&branches).Error
	}
	return shop, branches, err
}
