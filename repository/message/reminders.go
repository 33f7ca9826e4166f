// Package message stores who wants to be reminded of a sale.
package message

import (
	"cmp"
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// Reminders has a row for each buyer who ever asked about a sale.
type Reminders struct{ db *sqldb.DB }

func NewReminders(db *sqldb.DB) *Reminders { return &Reminders{db} }

const ofSale = "shop_id = ? AND voucher_id = ?"

// State is a buyer's reminder. It is zero for one who never asked.
type State struct{ Wanted, Queued bool }

// States returns the reminders of up to a batch of buyers.
func (r *Reminders) States(ctx context.Context, sale model.SaleKey, userIDs []int64) (map[int64]State, error) {
	states := map[int64]State{}
	var userID int64
	var state State
	q := r.db.Read(ctx).Raw("SELECT user_id, wanted, queued FROM tb_reminder WHERE "+ofSale+" AND user_id IN "+sqldb.IDList(userIDs), sale.ShopID, sale.VoucherID)
	return states, sqldb.EachRow(q, []any{&userID, &state.Wanted, &state.Queued}, func() { states[userID] = state })
}

// Wish is a buyer's asking for a reminder, or taking that back.
type Wish struct {
	model.SaleKey
	UserID int64
	Wanted bool
}

// Store writes a batch of wishes, and reorders them. Of one buyer's the last counts. A reminder that has been queued stays so.
func (r *Reminders) Store(ctx context.Context, wishes []Wish, wait bool) error {
	// In one order, so that two instances do not deadlock.
	slices.SortStableFunc(wishes, func(a, b Wish) int {
		return cmp.Or(cmp.Compare(a.VoucherID, b.VoucherID), cmp.Compare(a.UserID, b.UserID))
	})
	put := sqldb.Insert("tb_reminder", "voucher_id, user_id, shop_id, wanted, queued", wishes, func(args []any, w *Wish) []any {
		return append(args, w.VoucherID, w.UserID, w.ShopID, w.Wanted, false)
	})
	put.SQL += r.db.OrUpdate("wanted")
	return r.db.InBatch(ctx, seq.Map(wishes, func(w Wish) int64 { return w.ShopID }), wait, func(tx *sqldb.ShopsTx) error {
		tx.DeferToCommit(put)
		return nil
	})
}

// Forget deletes all of a buyer's reminders.
func (r *Reminders) Forget(ctx context.Context, userID int64) error {
	for {
		sales, err := sqldb.All[model.SaleKey](r.db.Read(ctx).Raw("SELECT shop_id, voucher_id FROM tb_reminder WHERE user_id = ? LIMIT ?", userID, salesPerRead))
		if err != nil || len(sales) == 0 {
			return err
		}
		for _, sale := range sales {
			if err := r.db.Write(ctx).Exec("DELETE FROM tb_reminder WHERE "+ofSale+" AND user_id = ?", sale.ShopID, sale.VoucherID, userID).Error; err != nil {
				return err
			}
		}
	}
}
