package order

import (
	"errors"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository/sqldb"
)

// errStockNotLocked ends a transaction that needs the stock row and has not locked it.
// Locking it after an order could deadlock with a sale.
var errStockNotLocked = errors.New("a move frees or takes a unit, but its transaction did not set Scope.FreesUnits")

// Tx is a transaction in which orders of one voucher move.
type Tx struct {
	*sqldb.ShopTx
	mover       *Mover
	voucher     *model.Voucher // as it was when its stock row was locked; nil if it is not
	events      []model.Event
	freedBuyers []int64 // whose units went back on sale
	newHolders  []int64 // whose orders took a unit again
}

// Lock locks one of the shop's orders, and returns it as it is now.
func (tx *Tx) Lock(id model.OrderID) (model.Order, error) { return tx.mover.writer.Lock(tx.ShopTx, id) }

// LockAll is Lock for several orders. It leaves out those that the shop does not have.
func (tx *Tx) LockAll(ids []model.OrderID) ([]model.Order, error) {
	return tx.mover.writer.LockAll(tx.ShopTx, ids...)
}

// Move is MoveAll for one order. It returns the order as the move leaves it.
func (tx *Tx) Move(order model.Order, act model.Act) (model.Order, error) {
	after, _ := order.After(act)
	return after, tx.MoveAll([]model.Order{order}, act)
}

// ReplacePayment has a payment of the given type pay an order whose own has gone back, and returns the order.
// A refunded order is paid again only within its deadlines and, in a flash sale, if its buyer can have a unit.
func (tx *Tx) ReplacePayment(order model.Order, payType model.PayType, now time.Time) (model.Order, error) {
	act := model.Act{Move: model.MoveReplacePayment, PayType: payType, Now: now}
	switch after, possible := order.After(act); {
	case !possible || after == order:
		return order, nil
	case order.Status.Live():
		return tx.Move(order, act)
	case tx.voucher == nil:
		return order, errStockNotLocked
	case tx.voucher.Type == model.VoucherOrdinary:
		return tx.Move(order, act)
	}
	holds, err := tx.mover.writer.Holds(tx.ShopTx, order.VoucherID, order.UserID)
	if err != nil || holds || *tx.voucher.Stock <= 0 {
		return order, err
	}
	act.TakesUnit, tx.newHolders = true, append(tx.newHolders, order.UserID)
	tx.mover.writer.TakeUnitsAtCommit(tx.ShopTx, order.VoucherID, 1)
	return tx.Move(order, act)
}

// MoveAll makes the same move of locked orders, and writes all that comes with it: the stock,
// the money and the events. The number of statements does not grow with the number of orders.
func (tx *Tx) MoveAll(orders []model.Order, act model.Act) error {
	e, err := effectsOf(orders, act)
	if err != nil {
		return err
	}
	if len(e.freedBuyers) > 0 && tx.voucher == nil {
		return errStockNotLocked
	}
	s, shopTx := tx.mover, tx.ShopTx
	for _, u := range e.updates {
		if err := s.writer.Move(shopTx, u.ids, u.before, u.after); err != nil {
			return err
		}
	}
	tx.events, tx.freedBuyers = append(tx.events, e.events...), append(tx.freedBuyers, e.freedBuyers...)
	if len(e.freedBuyers) > 0 {
		if err := s.writer.ReturnUnits(shopTx, orders[0].VoucherID, len(e.freedBuyers)); err != nil {
			return err
		}
	}
	if len(e.refundsOwed) > 0 {
		if err := s.payments.SetOwed(shopTx, e.refundsOwed); err != nil {
			return err
		}
	}
	if err := s.ledger.post(shopTx, e.entries); err != nil {
		return err
	}
	return s.writer.AddEvents(shopTx, e.events)
}

// effects is everything that one move of several orders has to write.
type effects struct {
	updates     map[statusChange]*update
	events      []model.Event
	entries     []model.Entry
	refundsOwed []model.OrderID
	freedBuyers []int64
}

type statusChange struct{ from, to model.OrderStatus }

// update is the orders that change in the same way, with the first of them as the example.
type update struct {
	before, after model.Order
	ids           []model.OrderID
}

// effectsOf asks the state table what act does to each order. It returns a *RefusedMove if any cannot make it.
func effectsOf(orders []model.Order, act model.Act) (effects, error) {
	e := effects{updates: map[statusChange]*update{}}
	for _, before := range orders {
		after, ok := before.After(act)
		if !ok {
			return e, &RefusedMove{before, act}
		}
		change := statusChange{before.Status, after.Status}
		if e.updates[change] == nil {
			e.updates[change] = &update{before: before, after: after}
		}
		e.updates[change].ids = append(e.updates[change].ids, before.ID)
		e.events = append(e.events, model.NewEvents(before, after, act)...)
		if entry, ok := ledgerEntry(after, act); ok {
			e.entries = append(e.entries, entry)
		}
		if after.Status == model.Refunding {
			e.refundsOwed = append(e.refundsOwed, before.ID)
		}
		if before.Live != nil && after.Live == nil {
			e.freedBuyers = append(e.freedBuyers, before.UserID)
		}
	}
	return e, nil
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
