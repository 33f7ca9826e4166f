package payment

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/provider/gateway"
)

// comparison is one gateway's day, while it is being reconciled. Our day for a transfer may be later than the gateway's,
// so whatever one side lacks is looked for on other days before it counts as a difference.
type comparison struct {
	*Reconciler
	day      time.Time
	bills    bills
	accounts map[int64]string           // of the shops that have their own now
	booked   map[transfer]bookedPayment // what we recorded on the day
	billed   *bill
	unread   map[int64]bool // by shop
	result   model.Reconciliation
}

func (c *comparison) readBooks(ctx context.Context) error {
	day := model.Period{From: model.Stored(c.day), To: model.Stored(c.day.AddDate(0, 0, 1))}
	collect := func(refund bool) func([]model.Payment) error {
		return func(payments []model.Payment) error {
			booked, err := c.atGateway(ctx, payments)
			for _, p := range booked {
				c.booked[transfer{p.TransactionID, refund}] = p
			}
			return err
		}
	}
	for after := int64(0); ; {
		ids, err := c.shops.IDsAfter(ctx, after, reconcilePage)
		if err != nil {
			return err
		}
		if len(ids) == 0 {
			return c.payments.WalkSentBack(ctx, day, collect(true))
		}
		accounts, err := c.shops.Accounts(ctx, ids)
		if err != nil {
			return err
		}
		for _, after = range ids {
			if account := accounts[after][c.result.PayType]; account != "" {
				c.accounts[after] = account
			}
			if err := c.payments.Walk(ctx, after, model.PaymentQuery{Period: day}, collect(false)); err != nil {
				return err
			}
		}
	}
}

// atGateway keeps the payments that came in at this gateway.
func (c *comparison) atGateway(ctx context.Context, payments []model.Payment) ([]bookedPayment, error) {
	return withCheckouts(ctx, c.checkouts, slices.DeleteFunc(slices.Clone(payments), func(p model.Payment) bool {
		return p.PayType != c.result.PayType || p.Reason == model.ReasonEarly
	}))
}

func (c *comparison) readBills(ctx context.Context) (err error) {
	accounts := append([]string{""}, slices.Collect(maps.Values(c.accounts))...)
	for _, p := range c.booked {
		accounts = append(accounts, p.checkout.Account)
	}
	if c.billed, err = c.bills.download(ctx, c.day, accounts...); err != nil {
		return err
	}
	for shopID, account := range c.accounts {
		c.wasRead(c.billed, shopID, account)
	}
	return nil
}

// wasRead reports whether the bill has the lines of a shop's account. If not, that is the shop's one difference, and its transfers are not missing.
func (c *comparison) wasRead(b *bill, shopID int64, account string) bool {
	err := b.read[account]
	if current := c.accounts[shopID]; errors.Is(err, gateway.ErrTokenEnded) && current != "" {
		err = b.read[current]
	}
	if err != nil && !c.unread[shopID] {
		c.unread[shopID] = true
		c.note(model.Difference{Kind: model.UnreadBill, ShopID: shopID, Why: err.Error()})
	}
	return err == nil
}

func (c *comparison) note(d model.Difference) { c.result.Differences = append(c.result.Differences, d) }

// checkBilled looks for each line of the bill in the books.
func (c *comparison) checkBilled(ctx context.Context) error {
	var otherDays []gateway.Line
	for key, line := range c.billed.totals {
		if p, booked := c.booked[key]; booked {
			c.compare(line, p)
		} else if _, ofCheckout := model.OrderOfNumber(line.Number); ofCheckout || !line.Shared {
			otherDays = append(otherDays, line)
		}
	}
	for lines := range slices.Chunk(otherDays, reconcilePage) {
		if err := c.checkByOrder(ctx, lines); err != nil {
			return err
		}
	}
	return nil
}

func (c *comparison) checkByOrder(ctx context.Context, lines []gateway.Line) error {
	ids := seq.Map(lines, func(line gateway.Line) model.OrderID {
		id, _ := model.OrderOfNumber(line.Number)
		return id
	})
	orders, err := c.orders.ByID(ctx, ids)
	if err != nil {
		return err
	}
	payments, err := c.payments.OfOrders(ctx, ids)
	if err != nil {
		return err
	}
	booked, err := c.atGateway(ctx, payments)
	byTransaction := seq.GroupBy(booked, func(p bookedPayment) string { return p.TransactionID })
	for i, line := range lines {
		var p bookedPayment
		if found := byTransaction[line.TransactionID]; found != nil {
			p = found[0]
		} else if o := orders[ids[i]]; o != nil {
			p.ShopID, p.OrderID = o.ShopID, o.ID
		} else if line.Shared {
			continue
		}
		c.compare(line, p)
	}
	return err
}

// compare counts a line, and notes how it differs from its payment, which has no ID if there is none.
func (c *comparison) compare(line gateway.Line, p bookedPayment) {
	sum, booked, unknown, differs := &c.result.Paid, p.ID != 0, model.UnknownPayment, model.PaymentAmount
	if line.Refund { // which is billed when the gateway takes it on, and may not have arrived yet
		sum, booked, unknown, differs = &c.result.Refunded, p.Status == model.PaymentSent || p.checkout.RefundTime != nil, model.UnknownRefund, model.RefundAmount
	}
	sum.Count, sum.Amount = sum.Count+1, sum.Amount+line.Amount
	d := model.Difference{Kind: unknown, ShopID: p.ShopID, OrderID: p.OrderID, Number: line.Number, TransactionID: line.TransactionID, Billed: line.Amount}
	if booked {
		d.Kind, d.Booked = differs, p.Amount
	}
	if !booked || d.Billed != d.Booked {
		c.note(d)
	}
}

// checkBooked looks for each transfer of the books in the bills.
func (c *comparison) checkBooked(ctx context.Context) error {
	for key, p := range c.booked {
		if _, billed := c.billed.totals[key]; billed || !c.wasRead(c.billed, p.ShopID, p.checkout.Account) {
			continue
		}
		kind, gatewayTime, day := model.MissingPayment, p.checkout.PayTime, c.day.AddDate(0, 0, -1)
		if key.refund {
			kind, gatewayTime = model.MissingRefund, p.checkout.RefundTime
		}
		if gatewayTime != nil {
			day = billDay(*gatewayTime)
		}
		if day.After(c.day) { // the gateway's clock is ahead of ours, and that bill is still to come
			continue
		}
		other, err := c.bills.download(ctx, day, p.checkout.Account, c.accounts[p.ShopID])
		if err != nil {
			return err
		}
		if _, billed := other.totals[key]; !billed && c.wasRead(other, p.ShopID, p.checkout.Account) {
			c.note(model.Difference{Kind: kind, ShopID: p.ShopID, OrderID: p.OrderID, Number: p.Number, TransactionID: p.TransactionID, Booked: p.Amount})
		}
	}
	return nil
}
