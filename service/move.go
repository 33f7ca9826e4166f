package service

import (
	"context"
	"errors"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

// mover is a transaction that moves orders of one voucher, with all that a
// move brings along: stock, money and events.
type mover struct {
	*repository.ShopTx
	events []model.Event
	freed  []int64 // buyers whose units went back
}

// refusedMove carries a move that the state table does not allow out of its transaction.
type refusedMove struct {
	order model.Order
	act   model.Act
}

func (r *refusedMove) Error() string { return "the order cannot make the move " + string(r.act.Move) }

// moving runs fn as one transaction on orders of the voucher. If fn may put
// units back on sale, lockStock must be set.
func (c *core) moving(ctx context.Context, shopID, voucherID int64, lockStock bool, fn func(*mover) error) error {
	m := &mover{}
	err := c.db.InShop(ctx, shopID, func(tx *repository.ShopTx) error {
		*m = mover{ShopTx: tx}
		if lockStock {
			if _, err := tx.LockVoucher(voucherID); err != nil {
				return err
			}
		}
		return fn(m)
	})
	if len(m.freed) > 0 && (err == nil || errors.Is(err, repository.ErrUnknownOutcome)) {
		// The marks go only when the orders surely have: a stray mark is harmless.
		freed := m.freed
		if err != nil {
			freed = nil
		}
		c.tellRedis(ctx, func(ctx context.Context) error { return c.redis.ForgetGate(ctx, voucherID, true, freed...) })
	}
	if refused, ok := errors.AsType[*refusedMove](err); ok {
		return c.explain(ctx, refused)
	}
	if err == nil {
		for _, e := range m.events {
			c.metrics.moves.WithLabelValues(string(e.Move)).Inc()
		}
	}
	return err
}

// explain says what happened to the order, when, and for a redemption by whom.
func (c *core) explain(ctx context.Context, r *refusedMove) error {
	by, err := c.redeemedBy(ctx, r.order)
	if err != nil {
		return err
	}
	return r.order.WrongState(r.act, by, c.zone)
}

// redeemedBy names the cashier who redeemed the order, or is empty.
func (c *core) redeemedBy(ctx context.Context, o model.Order) (string, error) {
	if o.Status != model.Redeemed {
		return "", nil
	}
	events, err := c.history(ctx, o)
	for _, e := range slices.Backward(events) {
		if e.Move == model.MoveRedeem {
			return e.ActorName, nil
		}
	}
	return "", err
}

// apply makes one move of one locked order, and returns the order as it leaves it.
func (m *mover) apply(order model.Order, act model.Act) (model.Order, error) {
	after, _ := order.After(act)
	return after, m.applyAll([]model.Order{order}, act)
}

// applyAll makes the same move of locked orders, in a fixed number of statements.
func (m *mover) applyAll(orders []model.Order, act model.Act) error {
	type path struct{ from, to model.OrderStatus }
	type group struct {
		before, after model.Order
		ids           []model.OrderID
	}
	groups := map[path]*group{}
	var (
		events  []model.Event
		entries []model.Entry
		owed    []model.OrderID
		freed   []int64
	)
	for _, before := range orders {
		after, ok := before.After(act)
		if !ok {
			return &refusedMove{before, act}
		}
		p := path{before.Status, after.Status}
		if groups[p] == nil {
			groups[p] = &group{before: before, after: after}
		}
		groups[p].ids = append(groups[p].ids, before.ID)
		events = append(events, model.NewEvent(before, after, act))
		if entry, ok := ledgerEntry(after, act); ok {
			entries = append(entries, entry)
		}
		if after.Status == model.Refunding {
			owed = append(owed, before.ID)
		}
		if before.Live != nil && after.Live == nil {
			freed = append(freed, before.UserID)
		}
	}
	for _, g := range groups {
		if err := m.MoveOrders(g.ids, g.before, g.after); err != nil {
			return err
		}
	}
	m.events, m.freed = append(m.events, events...), append(m.freed, freed...)
	if len(freed) > 0 {
		if err := m.AddStock(orders[0].VoucherID, len(freed)); err != nil {
			return err
		}
	}
	if len(owed) > 0 {
		if err := m.OwePayments(owed); err != nil {
			return err
		}
	}
	if err := post(m.ShopTx, entries); err != nil {
		return err
	}
	return m.AddEvents(events)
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
