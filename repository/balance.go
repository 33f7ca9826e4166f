package repository

import (
	"context"
	"strings"

	"github.com/voucherd/voucherd/model"
)

type balance struct{ ShopID, UserID, Amount int64 }

// Balance returns what a buyer has at the shop, with a page of the ledger, newest first.
func (db *DB) Balance(ctx context.Context, shopID, userID int64, page model.Page) (model.Balance, error) {
	const mine = "shop_id = ? AND user_id = ?"
	rows, err := all[balance](db.read(ctx).Where(mine, shopID, userID))
	if err != nil || len(rows) == 0 {
		return model.Balance{}, err
	}
	entries, err := paged[model.Entry](db.read(ctx).Where(mine, shopID, userID), "id DESC", page)
	return model.Balance{Amount: rows[0].Amount, Entries: entries.Items, Total: entries.Total}, err
}

// TopUps returns a page of the shop's top-ups, newest first. A cashierID of 0 matches all.
func (db *DB) TopUps(ctx context.Context, shopID, cashierID int64, period model.Period, page model.Page) (model.List[model.Entry], error) {
	q := during(db.report(ctx).Where("shop_id = ? AND kind = ?", shopID, model.EntryTopUp), period)
	if cashierID != 0 {
		q = q.Where("actor_id = ?", cashierID)
	}
	return paged[model.Entry](q, newestFirst, page)
}

// LockBalances locks and returns the balances of those of the buyers who have one.
func (s *ShopTx) LockBalances(buyers []int64) (map[int64]int64, error) {
	rows, err := all[balance](s.rows().Clauses(lockRows).Where("user_id IN ?", buyers).Order("user_id"))
	amounts := make(map[int64]int64, len(buyers))
	for _, row := range rows {
		amounts[row.UserID] = row.Amount
	}
	return amounts, err
}

// OpenBalance gives a buyer a locked balance of 0.
func (s *ShopTx) OpenBalance(buyer int64) error {
	return raced(s.tx.Create(&balance{ShopID: s.shopID, UserID: buyer}).Error)
}

// AddEntries appends to the ledger, setting the entries' IDs, and stores the locked balances that result.
func (s *ShopTx) AddEntries(entries []model.Entry, amounts map[int64]int64) error {
	if err := s.tx.Create(&entries).Error; err != nil {
		return err
	}
	var buyers []int64
	var args []any
	for buyer, amount := range amounts {
		buyers, args = append(buyers, buyer), append(args, buyer, amount)
	}
	return s.tx.Exec("UPDATE tb_balance SET amount = CASE user_id"+strings.Repeat(" WHEN ? THEN ?", len(buyers))+
		" END WHERE shop_id = ? AND user_id IN ?", append(args, s.shopID, buyers)...).Error
}
