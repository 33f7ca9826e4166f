package order

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"gorm.io/gorm"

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
	return sqldb.InReport(ctx, r.db, shopID, func(q *gorm.DB) (model.List[model.Entry], error) {
		q = sqldb.During(q.Where("shop_id = ? AND kind = ?", shopID, model.EntryTopUp), period)
		if cashierID != 0 {
			q = q.Where("actor_id = ?", cashierID)
		}
		return sqldb.Paged[model.Entry](q, sqldb.NewestFirst, page)
	})
}

// Account names a buyer's balance at a shop.
type Account struct{ ShopID, UserID int64 }

func ofAccounts(accounts []Account) string {
	buyers := map[int64][]int64{}
	for _, a := range accounts {
		buyers[a.ShopID] = append(buyers[a.ShopID], a.UserID)
	}
	return sqldb.Pairs("shop_id", "user_id", buyers)
}

// Lock is the read that locks those of the accounts that are open, and puts their balances in amounts.
func (r *Balances) Lock(tx *sqldb.ShopsTx, accounts []Account, amounts map[Account]int64) sqldb.Read {
	read := r.Peek(accounts, amounts)
	read.SQL += " ORDER BY shop_id, user_id" + tx.ForUpdate()
	return read
}

// Peek is Lock without the lock.
func (r *Balances) Peek(accounts []Account, amounts map[Account]int64) sqldb.Read {
	return sqldb.Read{
		Statement: sqldb.Statement{SQL: "SELECT shop_id, user_id, amount FROM tb_balance WHERE " + ofAccounts(accounts)},
		Scan: sqldb.ByRow(func(rows *sql.Rows) error {
			var b balance
			err := rows.Scan((*integer)(&b.ShopID), (*integer)(&b.UserID), (*integer)(&b.Amount))
			amounts[Account{b.ShopID, b.UserID}] = b.Amount
			return err
		}),
	}
}

// Amounts returns the balances of those of the accounts that are open.
func (r *Balances) Amounts(ctx context.Context, accounts []Account) (map[Account]int64, error) {
	amounts := map[Account]int64{}
	return amounts, r.Peek(accounts, amounts).From(r.db.Read(ctx))
}

// Open gives a buyer a locked balance of 0.
func (r *Balances) Open(tx *sqldb.ShopsTx, a Account) error {
	return sqldb.RetryIfDuplicate(tx.Query().Create(&balance{ShopID: a.ShopID, UserID: a.UserID}).Error)
}

// AddEntry appends to the ledger now, and sets the entry's ID.
func (r *Balances) AddEntry(tx *sqldb.ShopsTx, entry *model.Entry) error {
	return tx.Query().Create(entry).Error
}

// AddEntriesAtCommit appends to the ledger when the transaction commits.
func (r *Balances) AddEntriesAtCommit(tx *sqldb.ShopsTx, entries []model.Entry) {
	tx.DeferToCommit(sqldb.Insert("tb_balance_entry", "shop_id, user_id, kind, amount, balance, order_id, actor_id, create_time",
		entries, func(args []any, e *model.Entry) []any {
			return append(args, e.ShopID, e.UserID, string(e.Kind), e.Amount, e.Balance, int64(e.OrderID), e.ActorID, e.CreateTime)
		}))
}

// SetAtCommit stores locked balances when the transaction commits.
func (r *Balances) SetAtCommit(tx *sqldb.ShopsTx, amounts map[Account]int64) {
	var cases []byte
	for a, amount := range amounts {
		cases = fmt.Appendf(cases, " WHEN user_id = %d AND shop_id = %d THEN %d", a.UserID, a.ShopID, amount)
	}
	tx.DeferToCommit(sqldb.Statement{SQL: "UPDATE tb_balance SET amount = CASE" + string(cases) + " END WHERE " + ofAccounts(slices.Collect(maps.Keys(amounts)))})
}
