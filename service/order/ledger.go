package order

import (
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// ledger is the only way in which a prepaid balance changes.
type ledger struct{ balances *orderrepo.Balances }

// post appends entries to the ledger, filling in their IDs and running balances. No balance goes below 0.
func (l ledger) post(tx *sqldb.ShopTx, entries []model.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	amounts, err := l.balances.Lock(tx, seq.Map(entries, func(e model.Entry) int64 { return e.UserID }))
	if err != nil {
		return err
	}
	for i, e := range entries {
		amount, open := amounts[e.UserID]
		if amount+e.Amount < 0 {
			return model.InsufficientBalance(amount, -e.Amount)
		}
		// Opened only after the check above, since racing inserts that are rolled back deadlock each other.
		if !open {
			if err := l.balances.Open(tx, e.UserID); err != nil {
				return err
			}
		}
		amounts[e.UserID] += e.Amount
		entries[i].Balance = amounts[e.UserID]
	}
	return l.balances.AddEntries(tx, entries, amounts)
}
