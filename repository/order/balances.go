package order

import (
	"context"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

type balance struct{ ShopID, UserID, Amount int64 }

// Balances is buyers' prepaid money at each shop, and its ledger.
type Balances struct{ db *sqldb.DB }

func NewBalances(db *sqldb.DB) *Balances { return &Balances{db} }

// InShop runs fn in a transaction on one shop's rows. See sqldb.DB.InShop.
func (r *Balances) InShop(ctx context.Context, shopID int64, fn func(*sqldb.ShopTx) error) error {
	return r.db.InShop(ctx, shopID, fn)
}

// Get returns what a buyer has at the shop, with a page of the ledger, newest first.
func (r *Balances) Get(ctx context.Context, shopID, userID int64, page model.Page) (model.Balance, error) {
	const mine = "shop_id = ? AND user_id = ?"
	rows, err := sqldb.All[balance](r.db.Read(ctx).Where(mine, shopID, userID))
	if err != nil || len(rows) == 0 {
		return model.Balance{}, err
	}
	entries, err := sqldb.Paged[model.Entry](r.db.Read(ctx).Where(mine, shopID, userID), "id DESC", page)
	return model.Balance{Amount: rows[0].Amount, Entries: entries.Items, Total: entries.Total}, err
}

// TopUps returns a page of the shop's top-ups, newest first. A cashierID of 0 matches all.
func (r *Balances) TopUps(ctx context.Context, shopID, cashierID int64, period model.Period, page model.Page) (model.List[model.Entry], error) {
	q := sqldb.During(r.db.Report(ctx).Where("shop_id = ? AND kind = ?", shopID, model.EntryTopUp), period)
	if cashierID != 0 {
		q = q.Where("actor_id = ?", cashierID)
	}
	return sqldb.Paged[model.Entry](q, sqldb.NewestFirst, page)
}

// Lock locks and returns the balances of those of the buyers who have one.
func (r *Balances) Lock(tx *sqldb.ShopTx, buyers []int64) (map[int64]int64, error) {
	rows, err := sqldb.All[balance](tx.ShopRows().Clauses(sqldb.LockRows).Where("user_id IN ?", buyers).Order("user_id"))
	amounts := make(map[int64]int64, len(buyers))
	for _, row := range rows {
		amounts[row.UserID] = row.Amount
	}
	return amounts, err
}

// Open gives a buyer a locked balance of 0.
func (r *Balances) Open(tx *sqldb.ShopTx, buyer int64) error {
	return sqldb.RetryIfDuplicate(tx.Query().Create(&balance{ShopID: tx.ShopID(), UserID: buyer}).Error)
}

// AddEntries appends to the ledger, setting the entries' IDs, and stores the locked balances that result.
func (r *Balances) AddEntries(tx *sqldb.ShopTx, entries []model.Entry, amounts map[int64]int64) error {
	if err := tx.Query().Create(&entries).Error; err != nil {
		return err
	}
	var buyers []int64
	var args []any
	for buyer, amount := range amounts {
		buyers, args = append(buyers, buyer), append(args, buyer, amount)
	}
	return tx.Query().Exec("UPDATE tb_balance SET amount = CASE user_id"+strings.Repeat(" WHEN ? THEN ?", len(buyers))+
		" END WHERE shop_id = ? AND user_id IN ?", append(args, tx.ShopID(), buyers)...).Error
}
