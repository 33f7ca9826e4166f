package order

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	salerepo "github.com/voucherd/voucherd/repository/sale"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// locked is the rows that one transaction holds for its changes, and what those changes have to write.
// The number of statements does not grow with the number of orders, but for edits of stored payments and the end of their work.
type locked struct {
	*Mover
	tx  *sqldb.ShopsTx
	now time.Time

	stock        map[int64]orderrepo.Stock // by voucher, as stored
	orders       map[model.OrderID]*model.Order
	paymentsOf   map[model.OrderID][]model.Payment
	checkoutsOf  map[model.OrderID][]model.Checkout
	orderOf      map[paymentrepo.Transaction]model.OrderID
	ledger       *ledger
	heldAccounts map[orderrepo.Account]int64 // open, but another transaction's

	changed  map[model.OrderID]bool
	moved    []orderrepo.Moved
	returned map[int64]int64 // units, by voucher; negative if they were taken
	events   []model.Event
	entries  []model.Entry
	edits    paymentrepo.Edits
	written  []model.Checkout
	work     outboxrepo.Edits
	told     []model.Webhook
}

// lock takes the rows that the changes need.
func (s *Mover) lock(tx *sqldb.ShopsTx, changes []Change) (*locked, error) {
	l := &locked{
		Mover: s, tx: tx, stock: map[int64]orderrepo.Stock{}, orders: make(map[model.OrderID]*model.Order, len(changes)),
		paymentsOf: map[model.OrderID][]model.Payment{}, orderOf: map[paymentrepo.Transaction]model.OrderID{},
		checkoutsOf: map[model.OrderID][]model.Checkout{}, ledger: newLedger(s.balances), heldAccounts: map[orderrepo.Account]int64{},
		changed: make(map[model.OrderID]bool, len(changes)), moved: make([]orderrepo.Moved, 0, len(changes)), returned: map[int64]int64{},
	}
	accounts := needed(changes, func(c Change) (orderrepo.Account, bool) { return accountOf(c.Order), c.Needs.Balance })
	var reads []sqldb.Read
	if ids := needed(changes, func(c Change) (int64, bool) { return c.Order.VoucherID, c.Needs.Stock }); len(ids) > 0 {
		reads = append(reads, s.writer.LockStock(tx, ids, l.stock))
	}
	orderIDs := seq.Map(changes, func(c Change) model.OrderID { return c.Order.ID })
	reads = append(reads, s.writer.LockOrders(tx, orderIDs, l.orders), s.checkouts.OfLockedOrders(tx, orderIDs, l.checkoutsOf))
	if len(accounts) > 0 {
		reads = append(reads, s.balances.Lock(tx, accounts, l.ledger.locked))
	}
	if ids := needed(changes, func(c Change) (model.OrderID, bool) { return c.Order.ID, c.Needs.Payments }); len(ids) > 0 {
		reads = append(reads, s.payments.OfLockedOrders(tx, ids, l.paymentsOf))
	}
	if named := needed(changes, func(c Change) (paymentrepo.Transaction, bool) {
		return c.Needs.Transaction, c.Needs.Transaction.ID != ""
	}); len(named) > 0 {
		reads = append(reads, s.payments.OrdersOf(tx, named, l.orderOf))
	}
	if err := tx.ReadAll(reads...); err != nil {
		return nil, err
	}
	l.now = s.clock.Now()
	return l, l.findHeldAccounts(accounts)
}

// needed lists the keys of one kind of row, for those changes that need one.
func needed[K comparable](changes []Change, key func(Change) (K, bool)) (keys []K) {
	for _, c := range changes {
		if k, ok := key(c); ok {
			keys = append(keys, k)
		}
	}
	return slices.Compact(keys)
}

// findHeldAccounts tells the accounts that the lock skipped from those that were never opened, as most buyers' are not.
func (l *locked) findHeldAccounts(accounts []orderrepo.Account) error {
	missing := slices.DeleteFunc(accounts, func(a orderrepo.Account) bool {
		_, got := l.ledger.locked[a]
		return got
	})
	if len(missing) == 0 || !l.tx.SkipsLocked() {
		return nil
	}
	return l.tx.ReadAll(l.balances.Peek(missing, l.heldAccounts))
}

func (l *locked) hasStock(voucherID int64) bool {
	_, got := l.stock[voucherID]
	return got
}

// hasFreeUnit reports whether a locked sale has a unit that nobody waits for.
func (l *locked) hasFreeUnit(voucherID int64) bool {
	stock := l.stock[voucherID]
	return stock.Waiting == 0 && stock.Units+l.returned[voucherID] > 0
}

// isHeld reports whether the change must wait: for another transaction, or for an earlier change of its order to be stored.
func (l *locked) isHeld(c Change) bool {
	_, accountHeld := l.heldAccounts[accountOf(c.Order)]
	skipped := l.orders[c.Order.ID] == nil || c.Needs.Stock && !l.hasStock(c.Order.VoucherID) || c.Needs.Balance && accountHeld
	return skipped && l.tx.SkipsLocked() || l.changed[c.Order.ID]
}

// apply runs a change, and returns the order as that leaves it. A change that fails leaves no trace.
func (l *locked) apply(c Change) (model.Order, error) {
	before := l.orders[c.Order.ID]
	switch {
	case l.isHeld(c):
		return model.Order{}, batch.ErrHeld
	case before == nil:
		return model.Order{}, model.ErrOrderNotFound
	}
	before.Terms = c.Order.Terms
	tx := &Tx{Now: l.now, zone: l.zone, locked: l, needs: c.Needs, order: *before, balance: l.ledger.balance(accountOf(before))}
	if err := c.Apply(tx, *before); err != nil {
		return model.Order{}, err
	}
	l.keep(*before, tx)
	return tx.order, nil
}

func (l *locked) keep(before model.Order, tx *Tx) {
	work := tx.work(before)
	if len(tx.events)+len(tx.edits.Write)+len(tx.edits.Remove)+len(tx.checkouts)+len(work.Put) > 0 {
		l.changed[before.ID] = true
	}
	l.written = append(l.written, tx.checkouts...)
	l.work.Put, l.work.Remove = append(l.work.Put, work.Put...), append(l.work.Remove, work.Remove...)
	if len(tx.events) > 0 {
		l.moved, l.events = append(l.moved, orderrepo.Moved{Before: before, After: tx.order}), append(l.events, tx.events...)
	}
	if l.webhooks != nil {
		l.told = append(l.told, tx.webhooks(before.Status)...)
	}
	if units := unitsHeld(before) - unitsHeld(tx.order); units != 0 {
		l.returned[before.VoucherID] += units
	}
	for _, e := range tx.entries {
		l.ledger.post(e)
	}
	for _, p := range tx.edits.Write {
		l.orderOf[paymentrepo.TransactionOf(p)] = p.OrderID
	}
	l.entries = append(l.entries, tx.entries...)
	l.edits.OwedFor = append(l.edits.OwedFor, tx.edits.OwedFor...)
	l.edits.Write, l.edits.Remove = append(l.edits.Write, tx.edits.Write...), append(l.edits.Remove, tx.edits.Remove...)
}

// store has the transaction write all that the changes did.
func (l *locked) store(ctx context.Context) error {
	if len(l.told) > 0 {
		work, err := l.webhooks.work(ctx, l.told)
		if err != nil {
			return err
		}
		l.work.Put = append(l.work.Put, work...)
	}
	if len(l.entries) > 0 {
		if err := l.ledger.store(l.tx); err != nil {
			return err
		}
		l.balances.AddEntriesAtCommit(l.tx, l.entries)
	}
	if len(l.moved) > 0 {
		l.writer.MoveAtCommit(l.tx, l.moved)
		l.writer.AddEventsAtCommit(l.tx, l.events)
	}
	l.writer.AddStockAtCommit(l.tx, l.returned)
	l.payments.EditAtCommit(l.tx, l.edits)
	l.checkouts.PutAtCommit(l.tx, l.written)
	l.outbox.EditAtCommit(l.tx, l.work)
	return nil
}

// announce tells the gate and the metrics what the transaction did, if it ended with err.
func (l *locked) announce(ctx context.Context, err error) {
	if err != nil && !errors.Is(err, sqldb.ErrUnknownOutcome) {
		return
	}
	corrections := make(map[int64]salerepo.Correction, len(l.returned))
	for i := range l.moved {
		before, after := &l.moved[i].Before, &l.moved[i].After
		// While anyone waits the gate has no units either way, and a load would send its next batch of refusals to SQL.
		if unitsHeld(*before) == unitsHeld(*after) || l.stock[after.VoucherID].Waiting > 0 {
			continue
		}
		c := corrections[after.VoucherID]
		c.VoucherID, c.Reload = after.VoucherID, true
		// A buyer who gave a unit back keeps their mark, since they may hold another. A stray one is harmless.
		if after.Live != nil {
			c.Mark = append(c.Mark, after.UserID)
		}
		corrections[after.VoucherID] = c
	}
	l.gate.Correct(ctx, slices.Collect(maps.Values(corrections))...)
	if err == nil {
		for _, e := range l.events {
			l.moves.WithLabelValues(string(e.Move)).Inc()
		}
	}
}
