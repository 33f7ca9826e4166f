package order

import (
	"errors"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// errNotLocked ends a Change that turns out to need a row which it did not ask for. The Mover then runs it again with all of them.
// Locking the stock row after an order could deadlock with a sale.
var errNotLocked = errors.New("a move needs a row that its transaction has not locked")

// ErrTransactionUsed refuses a payment whose transaction the shop has for another order.
var ErrTransactionUsed = errors.New("another order has the transaction")

// Change is what one request does to one order.
type Change struct {
	Order *model.Order // as it was read earlier, with its terms
	Needs Needs
	// Apply gets the order locked, as it is now. It may run more than once, and on another goroutine.
	// If it fails, none of its moves count.
	Apply func(*Tx, model.Order) error
	// Urgent is for money that has already moved. It does not queue behind the shop's buyers.
	Urgent bool
}

// Needs says what a Change wants locked besides its order. For its moves, these may be guesses.
type Needs struct {
	Stock    bool // a move may put a unit back on sale, or take one again
	Balance  bool
	Payments bool
	// Transaction is that of the payment which the change may add, if any.
	Transaction paymentrepo.Transaction
}

// needingAll is the change for a second try, after errNotLocked.
func (c Change) needingAll() Change {
	c.Needs.Stock, c.Needs.Balance, c.Needs.Payments = true, true, true
	return c
}

// Tx is one Change's part of a transaction. Its moves are only noted, and written with those of the other changes.
type Tx struct {
	Now time.Time

	zone    *time.Location
	locked  *locked
	needs   Needs
	order   model.Order   // as the moves so far leave it
	trail   []model.Order // as each of them left it
	balance int64
	events  []model.Event
	entries []model.Entry
	edits   paymentrepo.Edits

	checkouts []model.Checkout // those that are new or changed
	checkNow  bool
}

func (tx *Tx) atShop() *sqldb.ShopTx { return tx.locked.tx.AtShop(tx.order.ShopID) }

// withdrawal is nil unless the order's voucher has been withdrawn. It costs a statement, so only a rare change asks.
func (tx *Tx) withdrawal() (*model.Ending, error) {
	return tx.locked.writer.Withdrawal(tx.atShop(), tx.order.VoucherID)
}

// Move makes one move of the order, with all that comes with it: the stock, the money and the events.
// It returns the order as the move leaves it, or a *RefusedMove if the state table does not allow it.
func (tx *Tx) Move(before model.Order, act model.Act) (model.Order, error) {
	act.Zone = tx.zone
	after, ok := before.After(act)
	if !ok {
		return before, &RefusedMove{before, act}
	}
	entry, movesMoney := ledgerEntry(after, act)
	movesUnit := unitsHeld(before) != unitsHeld(after)
	owesCheckout := after.Status == model.Refunding && len(tx.locked.checkoutsOf[after.ID]) > 0 // whose payment is to be sent back
	if movesUnit && !tx.needs.Stock || movesMoney && !tx.needs.Balance || owesCheckout && !tx.needs.Payments {
		return before, errNotLocked
	}
	if movesUnit && !tx.locked.hasStock(before.VoucherID) {
		return before, model.ErrVoucherNotFound
	}
	if movesMoney {
		entry, err := withBalance(entry, tx.balance)
		if err != nil {
			return before, err
		}
		tx.balance, tx.entries = entry.Balance, append(tx.entries, entry)
	}
	if after.Status == model.Refunding {
		tx.edits.OwedFor = append(tx.edits.OwedFor, after.ID)
	}
	tx.order, tx.events = after, append(tx.events, model.NewEvents(before, after, act)...)
	tx.trail = append(tx.trail, after)
	return after, nil
}

func unitsHeld(o model.Order) int64 {
	if o.Live == nil {
		return 0
	}
	return 1
}

// ReplacePayment has a payment of the given type pay an order whose own has gone back, and returns the order.
// A refunded order is paid again only within its deadlines, if its voucher is not withdrawn and, in a flash sale, if its buyer can have a unit.
func (tx *Tx) ReplacePayment(order model.Order, payType model.PayType) (model.Order, error) {
	act := model.Act{Move: model.MoveReplacePayment, PayType: payType, Now: tx.Now}
	switch after, possible := order.After(act); {
	case !possible || after == order:
		return order, nil
	case order.Status.Live():
		return tx.Move(order, act)
	case !tx.needs.Stock:
		return order, errNotLocked
	}
	if withdrawal, err := tx.withdrawal(); err != nil || withdrawal != nil {
		return order, err
	}
	if !tx.locked.hasStock(order.VoucherID) { // an ordinary voucher
		return tx.Move(order, act)
	}
	held, limit, err := tx.locked.writer.Holding(tx.atShop(), order.VoucherID, order.UserID)
	act.Unit = held.FreeUnit(min(limit, order.LimitPerBuyer))
	if err != nil || act.Unit == 0 || !tx.locked.hasFreeUnit(order.VoucherID) {
		return order, err
	}
	return tx.Move(order, act)
}

// Payments lists the order's stored payments, oldest first. The Change must need them.
func (tx *Tx) Payments() []model.Payment {
	payments := slices.Clone(tx.locked.paymentsOf[tx.order.ID])
	for i, p := range payments {
		payments[i].Number = p.CheckoutAmong(tx.locked.checkoutsOf[tx.order.ID]).Number
	}
	return payments
}

// EditPayments stores payments of the order, of which those with no ID are new, and removes others.
func (tx *Tx) EditPayments(write, remove []model.Payment) error {
	for _, p := range write {
		p.ShopID = tx.order.ShopID
		if holder := tx.locked.orderOf[paymentrepo.TransactionOf(p)]; holder != 0 && holder != tx.order.ID {
			return ErrTransactionUsed
		}
		tx.edits.Write = append(tx.edits.Write, p)
	}
	tx.edits.Remove = append(tx.edits.Remove, remove...)
	return nil
}

// ledgerEntry returns what a move does to the buyer's balance, if anything.
func ledgerEntry(after model.Order, act model.Act) (model.Entry, bool) {
	entry := model.Entry{ShopID: after.ShopID, UserID: after.UserID, OrderID: after.ID, ActorID: act.ActorID, CreateTime: act.Now}
	switch {
	case after.PayType != model.PayBalance:
		return entry, false
	case act.Move == model.MovePay:
		entry.Kind, entry.Amount = model.EntryPay, -after.PayValue
	case after.Status == model.Refunded:
		entry.Kind, entry.Amount = model.EntryRefund, after.PayValue
	default:
		return entry, false
	}
	return entry, true
}
