package service

import (
	"context"
	"errors"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/repository"
)

var errNoAccount = &model.Error{Code: model.CodeNotFound, Field: "phone",
	Message: model.Text{Zh: "用户不存在：请顾客先用这个手机号登录一次", En: "No user has that phone: ask the buyer to log in with it once"}}

// Balances keeps what buyers have prepaid at a shop.
type Balances struct{ *core }

// Get returns the actor's own balance at the shop, with a page of its ledger.
func (s *Balances) Get(ctx context.Context, actor model.Actor, page model.Page) (model.Balance, error) {
	balance, err := s.db.Balance(ctx, actor.ShopID, actor.UserID, page)
	for i := range balance.Entries {
		balance.Entries[i].ID = 0 // the gap between two would show how much was sold
	}
	return balance, err
}

// TopUp records money that a buyer handed over. An owner corrects one with a negative amount.
func (s *Balances) TopUp(ctx context.Context, actor model.Actor, typedPhone string, amount model.Field[int64], key string) (topUp model.TopUp, err error) {
	var f model.Form
	f.Require(KeyHeader, key != "")
	f.Require("amount", amount.Given)
	f.Check(amount.Value != 0, "amount", "不能为 0", "must not be 0")
	if f.Int("amount", amount, new(int64), -model.MaxAmount, model.MaxAmount); f.Err() != nil {
		return topUp, f.Err()
	}
	if amount.Value < 0 && !actor.Role.Covers(model.RoleOwner) {
		return topUp, model.Refuse(model.CodeForbidden, "只有店主可以冲正", "Only an owner may send a negative amount")
	}
	// A mistyped number must not take the money, so no account is made here.
	buyer, err := s.userByPhone(ctx, typedPhone)
	if errors.Is(err, model.ErrNotFound) {
		return topUp, errNoAccount
	}
	if err != nil {
		return topUp, err
	}
	cashier, err := s.db.User(ctx, actor.UserID)
	if err != nil {
		return topUp, err
	}
	err = s.db.InShop(ctx, actor.ShopID, func(tx *repository.ShopTx) error {
		return once(tx, s.request(actor.UserID, "top-up", key, buyer.ID, amount.Value), &topUp, func() error {
			entries := []model.Entry{{
				ShopID: actor.ShopID, UserID: buyer.ID, Kind: model.EntryTopUp, Amount: amount.Value, ActorID: actor.UserID, CreateTime: s.Now(),
			}}
			err := post(tx, entries)
			topUp = model.TopUp{Entry: entries[0], Buyer: buyer.Person(), Cashier: cashier.Person()}
			return err
		})
	})
	return topUp, err
}

// TopUps lists the shop's top-ups with who made each. A cashierID of 0 matches all.
func (s *Balances) TopUps(ctx context.Context, actor model.Actor, cashierID int64, period model.Period, page model.Page) (list model.List[model.TopUp], err error) {
	entries, err := s.db.TopUps(ctx, actor.ShopID, cashierID, period, page)
	if err != nil {
		return list, err
	}
	var ids []int64
	for _, e := range entries.Items {
		ids = append(ids, e.UserID, e.ActorID)
	}
	people, err := s.db.Users(ctx, ids)
	return model.List[model.TopUp]{Total: entries.Total, Items: pluck(entries.Items, func(e model.Entry) model.TopUp {
		return model.TopUp{Entry: e, Buyer: people[e.UserID].Person(), Cashier: people[e.ActorID].Person()}
	})}, err
}

// post appends entries to the ledger, filling in their IDs and running balances. No balance goes below 0.
func post(tx *repository.ShopTx, entries []model.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	amounts, err := tx.LockBalances(pluck(entries, func(e model.Entry) int64 { return e.UserID }))
	if err != nil {
		return err
	}
	for i, e := range entries {
		amount, open := amounts[e.UserID]
		if amount+e.Amount < 0 {
			return model.InsufficientBalance(amount, -e.Amount)
		}
		if !open { // only now: racing inserts that are rolled back deadlock each other
			if err := tx.OpenBalance(e.UserID); err != nil {
				return err
			}
		}
		amounts[e.UserID] += e.Amount
		entries[i].Balance = amounts[e.UserID]
	}
	return tx.AddEntries(entries, amounts)
}
