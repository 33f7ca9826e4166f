package report

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
)

// exportPage is how many rows an export holds in memory.
const exportPage = 2000

// Export hands all that Find would find to write, a page at a time, oldest first.
func (s *OrderSearch) Export(ctx context.Context, actor model.Actor, query model.OrderQuery, phone string,
	write func([]model.ExportedOrder) error,
) error {
	query, err := s.narrowToBuyer(ctx, query, phone)
	if err != nil {
		return model.IgnoreNotFound(err)
	}
	for last := (*model.Order)(nil); ; {
		orders, err := s.reports.OrdersAfter(ctx, actor.ShopID, query, last, exportPage)
		if err != nil {
			return err
		}
		rows, err := s.exportedOrders(ctx, actor, orders)
		if err != nil {
			return err
		}
		if err := write(rows); err != nil || len(orders) < exportPage {
			return err
		}
		last = &orders[len(orders)-1]
	}
}

func (s *OrderSearch) exportedOrders(ctx context.Context, reader model.Actor, orders []model.Order) ([]model.ExportedOrder, error) {
	var redeemed, refunded []model.OrderID
	for _, o := range orders {
		switch o.Status {
		case model.Redeemed:
			redeemed = append(redeemed, o.ID)
		case model.Refunding, model.Refunded:
			refunded = append(refunded, o.ID)
		}
	}
	redemptions, err := s.reports.LastRedemptions(ctx, reader.ShopID, redeemed)
	if err != nil {
		return nil, err
	}
	refunds, err := s.reports.LastRefunds(ctx, reader.ShopID, refunded)
	if err != nil {
		return nil, err
	}
	actors := make([]model.Actor, 0, 2*len(orders))
	for _, o := range orders {
		actors = append(actors, redemptions[o.ID].Actor(o.UserID, reader.HeadID), refunds[o.ID].Actor(o.UserID, reader.HeadID))
	}
	names, err := s.people.ActorNames(ctx, actors)
	if err != nil {
		return nil, err
	}
	views, err := withBuyers(ctx, s.people, orders)
	rows := make([]model.ExportedOrder, len(views))
	for i, v := range views {
		rows[i] = model.ExportedOrder{OrderView: v, RedeemedBy: named(names, actors[2*i]), RefundedBy: named(names, actors[2*i+1])}
		if refund, ok := refunds[v.ID]; ok {
			rows[i].RefundBooked = new(refund.CreateTime)
		}
	}
	return rows, err
}

// ExportPayments hands the shop's payments that match to write, a page at a time, oldest first.
func (s *OrderSearch) ExportPayments(ctx context.Context, actor model.Actor, query model.PaymentQuery, write func([]model.ExportedPayment) error) error {
	return s.payments.Export(ctx, actor, query, func(payments []model.PaymentView) error {
		rows, err := s.exportedPayments(ctx, actor, payments)
		if err != nil {
			return err
		}
		return write(rows)
	})
}

func (s *OrderSearch) exportedPayments(ctx context.Context, reader model.Actor, payments []model.PaymentView) ([]model.ExportedPayment, error) {
	var refunded []model.OrderID
	for _, p := range payments {
		if p.Reason == model.ReasonRefund {
			refunded = append(refunded, p.OrderID)
		}
	}
	refunds, err := s.reports.LastRefunds(ctx, reader.ShopID, refunded)
	if err != nil {
		return nil, err
	}
	buyers, err := s.reports.BuyersOf(ctx, reader.ShopID, refunded)
	if err != nil {
		return nil, err
	}
	refunder := func(p model.PaymentView) (actor model.Actor) {
		if p.Reason == model.ReasonRefund { // any other payment of the order goes back by itself
			actor = refunds[p.OrderID].Actor(buyers[p.OrderID], reader.HeadID)
		}
		return actor
	}
	sender := func(p model.PaymentView) (actor model.Actor) {
		if p.RefundBy != 0 && p.RefundBy != model.RefundConfirmed {
			actor = model.Actor{UserID: p.RefundBy, ShopID: reader.ShopID, HeadID: reader.HeadID}
		}
		return actor
	}
	names, err := s.people.ActorNames(ctx, append(seq.Map(payments, refunder), seq.Map(payments, sender)...))
	return seq.Map(payments, func(p model.PaymentView) model.ExportedPayment {
		return model.ExportedPayment{PaymentView: p, RefundedBy: named(names, refunder(p)), MarkedSentBy: named(names, sender(p))}
	}), err
}

func named(names map[model.Actor]string, actor model.Actor) model.NamedActor {
	return model.NamedActor{ID: actor.UserID, Name: names[actor]}
}
