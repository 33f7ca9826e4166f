package order

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/service/account"
)

// History tells what has happened to an order, and who did it.
type History struct {
	orders *orderrepo.Orders
	people *account.Directory
}

func NewHistory(orders *orderrepo.Orders, people *account.Directory) *History {
	return &History{orders, people}
}

// of lists an order's placing and its moves, with the names of those who made them.
func (s *History) of(ctx context.Context, o model.Order) ([]model.EventView, error) {
	moves, err := s.orders.Events(ctx, o.ShopID, o.ID)
	if err != nil {
		return nil, err
	}
	placing := model.Event{Move: model.MovePlace, ToStatus: model.Unpaid, Amount: o.PayValue, ActorID: o.UserID, CreateTime: o.CreateTime}
	return s.withNames(ctx, append([]model.Event{placing}, moves...))
}

// redemption returns the event that redeemed the order, with its cashier's name. It is empty unless the order is redeemed.
func (s *History) redemption(ctx context.Context, o model.Order) (model.EventView, error) {
	if o.Status != model.Redeemed {
		return model.EventView{}, nil
	}
	event, err := s.orders.LastRedemption(ctx, o)
	if err != nil {
		return model.EventView{}, err
	}
	named, err := s.withNames(ctx, []model.Event{event})
	return named[0], err
}

func (s *History) withNames(ctx context.Context, events []model.Event) ([]model.EventView, error) {
	people, err := s.people.Users(ctx, seq.Map(events, func(e model.Event) int64 { return e.ActorID }))
	return seq.Map(events, func(e model.Event) model.EventView {
		return model.EventView{Event: e, ActorName: people[e.ActorID].NickName}
	}), err
}

// redeemedBy names the cashier who redeemed the order, or is empty.
func (s *History) redeemedBy(ctx context.Context, o model.Order) (string, error) {
	event, err := s.redemption(ctx, o)
	return event.ActorName, err
}
