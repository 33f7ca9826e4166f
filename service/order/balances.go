package order

import (
	"context"
	"errors"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	orderrepo "github.com/voucherd/voucherd/repository/order"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/account"
	"github.com/voucherd/voucherd/service/idempotency"
	"github.com/voucherd/voucherd/service/stage"
)

var errNoAccount = &model.Error{Code: model.CodeNotFound, Field: "phone",
	Message: model.Text{Zh: "用户不存在：请顾客先用这个手机号登录一次", En: "No user has that phone: ask the buyer to log in with it once"}}

// Balances keeps what buyers have prepaid at a shop.
type Balances struct {
	balances *orderrepo.Balances
	people   *account.Directory
	clock    model.Clock
	accounts *batch.Batcher[stage.None, orderrepo.Account, bool]
}

func NewBalances(balances *orderrepo.Balances, people *account.Directory, stages *stage.Set, clock model.Clock) *Balances {
	return &Balances{balances, people, clock, stage.New(stages, "account",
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

// topUpRequest is what a key for a top-up is bound to.
type topUpRequest struct {
	BuyerID int64 `json:"buyerId"`
	Amount  int64 `json:"amount"`
}

// TopUp records money that a buyer handed over. An owner corrects one with a negative amount.
func (s *Balances) TopUp(ctx context.Context, actor model.Actor, typedPhone string, amount form.Field[int64], key string,
) (topUp model.TopUp, err error) {
	var f form.Form
	f.Require(idempotency.Header, key != "")
	f.Require("amount", amount.Given)
	f.Check(amount.Value != 0, "amount", "不能为 0", "must not be 0")
	if f.Int("amount", amount, new(int64), -model.MaxAmount, model.MaxAmount); f.Err() != nil {
		return topUp, f.Err()
	}
	if amount.Value < 0 {
		if err := access.CorrectTopUp.Check(actor); err != nil {
			return topUp, err
		}
	}
	// A mistyped number must not take the money, so no account is made here.
	buyer, err := s.people.ByPhone(ctx, typedPhone)
	if errors.Is(err, model.ErrNotFound) {
		return topUp, errNoAccount
	}
	if err != nil {
		return topUp, err
	}
	cashier, err := s.people.User(ctx, actor.UserID)
	if err != nil {
		return topUp, err
	}
	request := idempotency.Request{UserID: actor.UserID, Route: "top-up", Key: key, Time: s.clock.Now(), Body: topUpRequest{buyer.ID, amount.Value}}
	err = s.balances.InShop(ctx, actor.ShopID, func(tx *sqldb.ShopTx) error {
		return idempotency.Once(tx, request, &topUp, func() error {
			entry, err := postAlone(s.balances, tx, model.Entry{
				ShopID: actor.ShopID, UserID: buyer.ID, Kind: model.EntryTopUp, Amount: amount.Value, ActorID: actor.UserID, CreateTime: s.clock.Now(),
			})
			topUp = model.TopUp{Entry: entry, Buyer: buyer.Person(), Cashier: cashier.Person()}
			return err
		})
	})
	return topUp, err
}

// TopUps lists the shop's top-ups with who made each. A cashierID of 0 matches all.
func (s *Balances) TopUps(ctx context.Context, actor model.Actor, cashierID int64, period model.Period, page model.Page,
) (list model.List[model.TopUp], err error) {
	entries, err := s.balances.TopUps(ctx, actor.ShopID, cashierID, period, page)
	if err != nil {
		return list, err
	}
	var ids []int64
	for _, e := range entries.Items {
		ids = append(ids, e.UserID, e.ActorID)
	}
	people, err := s.people.Users(ctx, ids)
	return model.List[model.TopUp]{Total: entries.Total, Items: seq.Map(entries.Items, func(e model.Entry) model.TopUp {
		return model.TopUp{Entry: e, Buyer: people[e.UserID].Person(), Cashier: people[e.ActorID].Person()}
	})}, err
}
