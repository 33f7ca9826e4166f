package order

import (
	"context"
	"slices"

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
	events := append([]model.Event{placing}, moves...)
	people, err := s.people.Users(ctx, seq.Map(events, func(e model.Event) int64 { return e.ActorID }))
	return seq.Map(events, func(e model.Event) model.EventView {
		return model.EventView{Event: e, ActorName: people[e.ActorID].NickName}
	}), err
}

// redeemedBy names the cashier who redeemed the order, or is empty.
func (s *History) redeemedBy(ctx context.Context, o model.Order) (string, error) {
	if o.Status != model.Redeemed {
		return "", nil
	}
	events, err := s.of(ctx, o)
	for _, e := range slices.Backward(events) {
		if e.Move == model.MoveRedeem {
			return e.ActorName, nil
		}
	}
	return "", err
}
