package order

import (
	"context"
	"time"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/stage"
)

// Balances keeps what buyers have prepaid at a shop.
type Balances struct {
	balances *orderrepo.Balances
	shops    *shoprepo.Shops
	staff    *shoprepo.Staff
	people   *account.Directory
	zone     *time.Location
	clock    model.Clock
	accounts *batch.Batcher[stage.None, orderrepo.Account, bool]
}

func NewBalances(balances *orderrepo.Balances, shops *shoprepo.Shops, staff *shoprepo.Staff, people *account.Directory, stages *stage.Set,
	zone *time.Location, clock model.Clock,
) *Balances {
	return &Balances{balances, shops, staff, people, zone, clock, stage.New(stages, "account",
		func(ctx context.Context, _ stage.None, accounts []orderrepo.Account, open []bool) error {
			amounts, err := balances.Amounts(ctx, accounts)
			for i, a := range accounts {
				_, open[i] = amounts[a]
			}
			return err
		})}
}

// IsOpen reports whether the actor has ever had a balance at the shop.
func (s *Balances) IsOpen(ctx context.Context, actor model.Actor) (bool, error) {
	return s.accounts.Do(ctx, stage.None{}, orderrepo.Account{ShopID: actor.ShopID, UserID: actor.UserID})
}

// Get returns the actor's own balance at the shop, with a page of its ledger.
func (s *Balances) Get(ctx context.Context, actor model.Actor, page model.Page) (model.Balance, error) {
	balance, err := s.balances.Get(ctx, actor.ShopID, actor.UserID, page)
	for i := range balance.Entries {
		balance.Entries[i].ID = 0 // the gap between two IDs would show how much was sold
	}
	return balance, err
}
