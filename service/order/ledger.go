package order

import (
	"github.com/voucherd/voucherd/model"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// ledger is the only way in which prepaid balances change. It lasts for one transaction.
type ledger struct {
	balances *orderrepo.Balances
	locked   map[orderrepo.Account]int64 // as stored; an account that is not open is missing
	changed  map[orderrepo.Account]int64
}

func newLedger(balances *orderrepo.Balances) *ledger {
	return &ledger{balances, map[orderrepo.Account]int64{}, map[orderrepo.Account]int64{}}
}

func accountOf(o *model.Order) orderrepo.Account {
	return orderrepo.Account{ShopID: o.ShopID, UserID: o.UserID}
}

// balance is what a locked account holds by now.
func (l *ledger) balance(a orderrepo.Account) int64 {
	if amount, ok := l.changed[a]; ok {
		return amount
	}
	return l.locked[a]
}

// withBalance fills in an entry's running balance. No balance goes below 0.
func withBalance(e model.Entry, before int64) (model.Entry, error) {
	if e.Balance = before + e.Amount; e.Balance < 0 {
		return e, model.InsufficientBalance(before, -e.Amount)
	}
	return e, nil
}

// post lets an entry that came from withBalance change its account.
func (l *ledger) post(e model.Entry) {
	l.changed[orderrepo.Account{ShopID: e.ShopID, UserID: e.UserID}] = e.Balance
}

// store has the transaction write the balances that have changed.
func (l *ledger) store(tx *sqldb.ShopsTx) error {
	// Accounts are opened only now, after the checks, since racing inserts that are rolled back deadlock each other.
	for a := range l.changed {
		if _, open := l.locked[a]; !open {
			if err := l.balances.Open(tx, a); err != nil {
				return err
			}
		}
	}
	l.balances.SetAtCommit(tx, l.changed)
	return nil
}

// postAlone posts an entry that belongs to no order, and returns it with its ID and running balance.
func postAlone(balances *orderrepo.Balances, tx *sqldb.ShopTx, e model.Entry) (model.Entry, error) {
	l, a := newLedger(balances), orderrepo.Account{ShopID: e.ShopID, UserID: e.UserID}
	if err := tx.ReadAll(balances.Lock(tx.ShopsTx, []orderrepo.Account{a}, l.locked)); err != nil {
		return e, err
	}
	e, err := withBalance(e, l.balance(a))
	if err != nil {
		return e, err
	}
	l.post(e)
	if err := l.store(tx.ShopsTx); err != nil {
		return e, err
	}
	err = balances.AddEntry(tx.ShopsTx, &e)
	return e, err
}
