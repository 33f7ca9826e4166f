package payment

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	outboxrepo "github.com/voucherd/voucherd/repository/outbox"
	paymentrepo "github.com/voucherd/voucherd/repository/payment"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
)

// Lists shows payments to their shops' owners and to the admin.
type Lists struct {
	payments  *paymentrepo.Payments
	checkouts *paymentrepo.Checkouts
	outbox    *outboxrepo.Outbox
	shops     *shoprepo.Shops
}

func NewLists(payments *paymentrepo.Payments, checkouts *paymentrepo.Checkouts, outbox *outboxrepo.Outbox, shops *shoprepo.Shops) *Lists {
	return &Lists{payments, checkouts, outbox, shops}
}

// Search returns a page of the shop's payments, newest first.
func (s *Lists) Search(ctx context.Context, actor model.Actor, query model.PaymentQuery, page model.Page) (model.List[model.PaymentView], error) {
	return forOwner(s.views(ctx, func() (model.List[model.Payment], error) { return s.payments.Search(ctx, actor.ShopID, query, page) }))
}

// Export hands all that Search would find to write, a page at a time, oldest first.
func (s *Lists) Export(ctx context.Context, actor model.Actor, query model.PaymentQuery, write func([]model.PaymentView) error) error {
	return s.payments.Walk(ctx, actor.ShopID, query, func(payments []model.Payment) error {
		booked, err := withCheckouts(ctx, s.checkouts, payments)
		if err != nil {
			return err
		}
		return write(seq.Map(booked, bookedPayment.view))
	})
}

// Owed returns a page of the gateway money that the shop has still to send back, oldest first.
func (s *Lists) Owed(ctx context.Context, actor model.Actor, page model.Page) (model.List[model.PaymentView], error) {
	return forOwner(s.views(ctx, func() (model.List[model.Payment], error) { return s.payments.Owed(ctx, actor.ShopID, page) }))
}

// OwedAtAnyShop is Owed for the admin.
func (s *Lists) OwedAtAnyShop(ctx context.Context, page model.Page) (list model.List[model.PaymentView], err error) {
	if err := page.CheckDepth(); err != nil {
		return list, err
	}
	return s.forAdmin(ctx, func() (model.List[model.Payment], error) { return s.payments.OwedAtAnyShop(ctx, page) })
}

// OfOrders returns to the admin the payments of a page of orders, newest first.
func (s *Lists) OfOrders(ctx context.Context, ids []model.OrderID) ([]model.PaymentView, error) {
	list, err := s.forAdmin(ctx, func() (list model.List[model.Payment], err error) {
		list.Items, err = s.payments.OfOrders(ctx, ids)
		return list, err
	})
	slices.SortFunc(list.Items, func(a, b model.PaymentView) int {
		return cmp.Or(b.CreateTime.Compare(a.CreateTime), cmp.Compare(b.ID, a.ID))
	})
	return list.Items, err
}

// forAdmin is views with the shops' names.
func (s *Lists) forAdmin(ctx context.Context, read func() (model.List[model.Payment], error)) (model.List[model.PaymentView], error) {
	list, err := s.views(ctx, read)
	if err != nil {
		return list, err
	}
	names, err := s.shops.NamesByID(ctx, seq.Map(list.Items, func(v model.PaymentView) int64 { return v.ShopID }))
	for i := range list.Items {
		list.Items[i].ShopName = names[list.Items[i].ShopID]
	}
	return list, err
}

// views reads a page of payments, and adds each one's checkout and refund work.
func (s *Lists) views(ctx context.Context, read func() (model.List[model.Payment], error)) (list model.List[model.PaymentView], err error) {
	payments, err := read()
	if err != nil {
		return list, err
	}
	booked, err := withCheckouts(ctx, s.checkouts, payments.Items)
	if err != nil {
		return list, err
	}
	keys := seq.Map(booked, func(p bookedPayment) model.WorkKey { return p.checkout.Work(model.TaskRefund) })
	work, err := s.outbox.Find(ctx, keys...)
	list.Total, list.Items = payments.Total, seq.Map(booked, bookedPayment.view)
	for i := range list.Items {
		if v := &list.Items[i]; v.Status == model.PaymentOwed {
			v.Work, v.Sending = work[keys[i]], booked[i].checkout.Sending(work[keys[i]])
		}
	}
	return list, err
}

// forOwner leaves out the failures that are the site's own business, such as an error of SQL.
func forOwner(list model.List[model.PaymentView], err error) (model.List[model.PaymentView], error) {
	for _, v := range list.Items {
		if v.Work != nil && !strings.HasPrefix(v.Work.Failure, refusalPrefix(v.PayType)) {
			v.Work.Failure = ""
		}
	}
	return list, err
}

// bookedPayment is a payment with the checkout that brought it, which is the zero one for an adapter's.
type bookedPayment struct {
	model.Payment
	checkout model.Checkout
}

func withCheckouts(ctx context.Context, checkouts *paymentrepo.Checkouts, payments []model.Payment) ([]bookedPayment, error) {
	byOrder, err := checkouts.OfOrders(ctx, seq.Map(payments, func(p model.Payment) model.OrderID { return p.OrderID }))
	return seq.Map(payments, func(p model.Payment) bookedPayment {
		c := p.CheckoutAmong(byOrder[p.OrderID])
		p.Number = c.Number
		return bookedPayment{p, c}
	}), err
}

func (p bookedPayment) view() model.PaymentView {
	v := model.PaymentView{Payment: p.Payment}
	switch {
	case p.checkout.Account != "":
		v.Account = model.AccountOfShop
	case p.Number != "":
		v.Account = model.AccountOfSite
	}
	return v
}
