package order

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/stage"
)

// History tells what has happened to an order, and who did it.
type History struct {
	orders    *orderrepo.Orders
	shops     *shoprepo.Shops
	people    *account.Directory
	redeemers *batch.Batcher[stage.None, *model.Order, string]
}

func NewHistory(orders *orderrepo.Orders, shops *shoprepo.Shops, people *account.Directory, stages *stage.Set) *History {
	s := &History{orders: orders, shops: shops, people: people}
	s.redeemers = stage.New(stages, "redeemer", s.nameRedeemers)
	return s
}

// of lists each order's placing and its moves, with the names of those who made them.
func (s *History) of(ctx context.Context, orders []*model.Order) ([][]model.EventView, error) {
	moves, err := s.orders.Events(ctx, seq.Map(orders, idOfOrder))
	if err != nil {
		return nil, err
	}
	histories := seq.Map(orders, func(o *model.Order) []model.EventView {
		placing := model.Event{Move: model.MovePlace, ToStatus: model.Unpaid, Amount: o.PayValue, ActorID: o.UserID, CreateTime: o.CreateTime}
		history := append(make([]model.EventView, 0, 1+len(moves[o.ID])), model.EventView{Event: placing})
		for _, move := range moves[o.ID] {
			history = append(history, model.EventView{Event: move})
		}
		return history
	})
	return histories, s.nameActors(ctx, orders, histories)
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
	named := []model.EventView{{Event: event}}
	err = s.nameActors(ctx, []*model.Order{&o}, [][]model.EventView{named})
	return named[0], err
}

// nameActors fills in the names in each order's history. While only buyers have acted, that takes one query.
func (s *History) nameActors(ctx context.Context, orders []*model.Order, histories [][]model.EventView) error {
	each := func(do func(e *model.EventView, buyerID int64)) {
		for i, history := range histories {
			for j := range history {
				do(&history[j], orders[i].UserID)
			}
		}
	}
	shops := map[int64]bool{}
	each(func(e *model.EventView, buyerID int64) { shops[e.Actor(buyerID, 0).ShopID] = true })
	delete(shops, 0)
	byID, err := s.shops.ByID(ctx, slices.Collect(maps.Keys(shops)))
	if err != nil {
		return err
	}
	none := new(model.Shop)
	shop := func(id int64) *model.Shop { return cmp.Or(byID[id], none) }
	var actors []model.Actor
	each(func(e *model.EventView, buyerID int64) {
		actors = append(actors, e.Actor(buyerID, shop(e.ShopID).HeadID))
	})
	names, err := s.people.ActorNames(ctx, actors)
	each(func(e *model.EventView, buyerID int64) {
		e.ActorName, e.BranchName = names[e.Actor(buyerID, shop(e.ShopID).HeadID)], shop(e.BranchID).Name
	})
	return err
}

// redeemedBy names the cashier who redeemed the order, or is empty. It is batched, since it explains the refusals of batched moves.
func (s *History) redeemedBy(ctx context.Context, o model.Order) (string, error) {
	if o.Status != model.Redeemed {
		return "", nil
	}
	return s.redeemers.Do(ctx, stage.None{}, &o)
}

func (s *History) nameRedeemers(ctx context.Context, _ stage.None, orders []*model.Order, names []string) error {
	histories, err := s.of(ctx, orders)
	for i, history := range histories {
		names[i] = lastRedemption(history).ActorName
	}
	return err
}

// lastRedemption is empty if the history has none.
func lastRedemption(history []model.EventView) (last model.EventView) {
	for _, event := range history {
		if event.Move == model.MoveRedeem && event.ID > last.ID {
			last = event
		}
	}
	return last
}
