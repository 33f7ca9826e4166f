package order

import (
	"context"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
)

// Holdings is the orders' part in deleting an account.
type Holdings struct {
	holdings *orderrepo.Holdings
	rows     *orderrepo.Orders
	shops    *shoprepo.Shops
	orders   *Orders
}

func NewHoldings(holdings *orderrepo.Holdings, rows *orderrepo.Orders, shops *shoprepo.Shops, orders *Orders) *Holdings {
	return &Holdings{holdings, rows, shops, orders}
}

// Ties returns the orders and the money that a buyer has yet to settle.
func (s *Holdings) Ties(ctx context.Context, userID int64) (model.Ties, error) {
	ties, err := s.holdings.Ties(ctx, userID)
	if err != nil {
		return ties, err
	}
	names, err := s.shops.NamesByID(ctx, seq.Map(ties.Balances, func(b model.TiedBalance) int64 { return b.ShopID }))
	for i, b := range ties.Balances {
		ties.Balances[i].ShopName = names[b.ShopID]
	}
	return ties, err
}

// Release cancels the orders that slipped in while their buyer was deleted, so that their units go back on sale.
// An order that holds money is left for its shop to redeem or refund.
func (s *Holdings) Release(ctx context.Context, userID int64) error {
	ids, err := s.holdings.Cancellable(ctx, userID)
	if err != nil || len(ids) == 0 {
		return err
	}
	orders, err := s.rows.ByID(ctx, ids)
	if err != nil {
		return err
	}
	for _, o := range orders {
		if _, err := s.orders.Cancel(ctx, userID, o); err != nil {
			return err
		}
	}
	return nil
}
