package order

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/service/stage"
)

// Finder reads orders of any shop by ID, in batches. Every look, payment and cancellation starts here.
// The read takes no lock, so one lane serves all shops.
type Finder struct {
	orders     *orderrepo.Orders
	precedence *stage.Precedence
	lookups    *batch.Batcher[stage.None, model.OrderID, model.Order]
}

// NewFinder makes a Finder with a queue of its own. name is its stage's.
func NewFinder(orders *orderrepo.Orders, stages *stage.Set, name string) *Finder {
	f := &Finder{orders: orders, precedence: &stages.Precedence}
	f.lookups = stage.New(stages, name, f.findAll)
	return f
}

// Find returns the order as it was at some moment during the call.
func (f *Finder) Find(ctx context.Context, id model.OrderID) (*model.Order, error) {
	order, err := f.lookups.Do(ctx, stage.None{}, id)
	if err != nil {
		return nil, err
	}
	if order.ID == 0 {
		return nil, model.ErrOrderNotFound
	}
	return &order, nil
}

// FindBehindSales is Find for a request that gives way to a crowd of purchases.
func (f *Finder) FindBehindSales(ctx context.Context, id model.OrderID) (*model.Order, error) {
	f.precedence.GiveWay()
	return f.Find(ctx, id)
}

func (f *Finder) findAll(ctx context.Context, _ stage.None, ids []model.OrderID, found []model.Order) error {
	orders, err := f.orders.ByID(ctx, ids)
	for i, id := range ids {
		if order := orders[id]; order != nil {
			found[i] = *order
		}
	}
	return err
}
