package order

import (
	"cmp"
	"context"
	"errors"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/pkg/seq"
	"github.com/voucherd/voucherd/repository/sqldb"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/idempotency"
)

var (
	errNoAccount = &model.Error{Code: model.CodeNotFound, Field: "phone",
		Message: model.Text{Zh: "用户不存在：请顾客先用这个手机号登录一次", En: "No user has that phone: ask the buyer to log in with it once"}}
	errNoBalance = &model.Error{Code: model.CodeNotFound, Field: "userId",
		Message: model.Text{Zh: "这位顾客在本店没有余额", En: "That user has no balance at this shop"}}
)

// topUpRequest is what a key for a top-up is bound to.
type topUpRequest struct {
	BuyerID int64 `json:"buyerId"`
	Amount  int64 `json:"amount"`
}

// TopUp records money that a buyer handed over. An owner corrects one with a negative amount.
func (s *Balances) TopUp(ctx context.Context, actor model.Actor, typedPhone string, amount form.Field[int64], key string) (model.TopUp, error) {
	if err := checkTopUp(actor, amount, key); err != nil {
		return model.TopUp{}, err
	}
	// A mistyped number must not take the money, so no account is made here.
	buyer, err := s.people.ByPhone(ctx, typedPhone)
	if errors.Is(err, model.ErrNotFound) {
		return model.TopUp{}, errNoAccount
	}
	if err != nil {
		return model.TopUp{}, err
	}
	return s.record(ctx, actor, buyer, amount.Value, key)
}

// PayBack is a negative TopUp for a buyer whose phone the shop does not know, or who has none left. It finds only the shop's own customers.
func (s *Balances) PayBack(ctx context.Context, actor model.Actor, buyerID int64, amount form.Field[int64], key string) (model.TopUp, error) {
	if amount.Value > 0 {
		return model.TopUp{}, model.Invalid("userId", "只能用于负数金额：充值请填 phone", "is only for a negative amount: a top-up needs phone")
	}
	if err := checkTopUp(actor, amount, key); err != nil {
		return model.TopUp{}, err
	}
	if open, err := s.IsOpen(ctx, model.Actor{ShopID: actor.ShopID, UserID: buyerID}); !open {
		return model.TopUp{}, cmp.Or[error](err, errNoBalance)
	}
	buyer, err := s.people.User(ctx, buyerID)
	if err != nil {
		return model.TopUp{}, err
	}
	return s.record(ctx, actor, buyer, amount.Value, key)
}

func checkTopUp(actor model.Actor, amount form.Field[int64], key string) error {
	var f form.Form
	f.Require(idempotency.Header, key != "")
	f.Require("amount", amount.Given)
	f.Check(amount.Value != 0, "amount", "不能为 0", "must not be 0")
	if f.Int("amount", amount, new(int64), -model.MaxAmount, model.MaxAmount); f.Err() != nil || amount.Value > 0 {
		return f.Err()
	}
	return access.CorrectTopUp.Check(actor)
}

func (s *Balances) record(ctx context.Context, actor model.Actor, buyer *model.User, amount int64, key string) (topUp model.TopUp, err error) {
	cashiers, err := s.cashiers(ctx, actor, []int64{actor.UserID})
	if err != nil {
		return topUp, err
	}
	till, err := s.tillFor(ctx, actor, amount)
	if err != nil {
		return topUp, err
	}
	request := idempotency.Request{UserID: actor.UserID, Route: "top-up", Key: key, Time: s.clock.Now(), Body: topUpRequest{buyer.ID, amount}}
	err = s.balances.InShop(ctx, actor.ShopID, func(tx *sqldb.ShopTx) error {
		return idempotency.Once(tx, request, &topUp, func() error {
			entry := model.Entry{ShopID: actor.ShopID, UserID: buyer.ID, Kind: model.EntryTopUp, Amount: amount, ActorID: actor.UserID, CreateTime: s.clock.Now()}
			if err := s.admit(tx, till, entry); err != nil { // only here, so that a repeat still gets its first answer
				return err
			}
			entry, err := postAlone(s.balances, tx, entry)
			topUp = model.TopUp{Entry: entry, Buyer: buyer.Person(), Cashier: cashiers[actor.UserID]}
			return err
		})
	})
	return topUp, err
}

// till is what may keep an actor from taking money. It lies in the global tables, so it is read before the shop's transaction.
type till struct {
	closed bool
	limit  *int64
}

func (s *Balances) tillFor(ctx context.Context, actor model.Actor, amount int64) (t till, err error) {
	if amount < 0 {
		return t, nil
	}
	shops, err := s.shops.ByID(ctx, []int64{actor.ShopID})
	if shops[actor.ShopID] == nil {
		return t, cmp.Or[error](err, model.ErrShopNotFound)
	}
	t.closed = shops[actor.ShopID].CloseTime != nil
	if access.CorrectTopUp.Check(actor) == nil { // an admin or a head's owner may still have a cashier's badge
		return t, nil
	}
	badge, err := s.staff.Badge(ctx, actor)
	if t.limit = badge.TopUpLimit; err == nil && t.limit != nil {
		err = s.balances.OpenTill(ctx, actor)
	}
	return t, err
}

// admit refuses an entry that the till may not take. A correction makes no room, so the limit bounds all the credit that an actor can give in a day.
func (s *Balances) admit(tx *sqldb.ShopTx, t till, e model.Entry) error {
	switch {
	case t.closed:
		return model.ErrShopClosed
	case t.limit == nil:
		return nil
	}
	taken, err := s.balances.LockTill(tx, e.ActorID, model.DayOf(e.CreateTime, s.zone))
	if left := max(0, *t.limit-taken); err == nil && e.Amount > left {
		return model.TopUpLimitReached(*t.limit, left)
	}
	return err
}

// TopUps lists the shop's top-ups with who made each. A cashierID of 0 matches all.
func (s *Balances) TopUps(ctx context.Context, actor model.Actor, cashierID int64, period model.Period, page model.Page,
) (list model.List[model.TopUp], err error) {
	entries, err := s.balances.TopUps(ctx, actor.ShopID, cashierID, period, page)
	if err != nil {
		return list, err
	}
	buyers, err := s.people.Users(ctx, seq.Map(entries.Items, func(e model.Entry) int64 { return e.UserID }))
	if err != nil {
		return list, err
	}
	cashiers, err := s.cashiers(ctx, actor, seq.Map(entries.Items, func(e model.Entry) int64 { return e.ActorID }))
	return model.List[model.TopUp]{Total: entries.Total, Items: seq.Map(entries.Items, func(e model.Entry) model.TopUp {
		return model.TopUp{Entry: e, Buyer: buyers[e.UserID].Person(), Cashier: cashiers[e.ActorID]}
	})}, err
}

// cashiers returns actors under their names at the reader's shop.
func (s *Balances) cashiers(ctx context.Context, reader model.Actor, ids []int64) (map[int64]model.Person, error) {
	users, err := s.people.Users(ctx, ids)
	if err != nil {
		return nil, err
	}
	names, err := s.people.ActorNames(ctx, seq.Map(ids, func(id int64) model.Actor {
		return model.Actor{UserID: id, ShopID: reader.ShopID, HeadID: reader.HeadID}
	}))
	cashiers := make(map[int64]model.Person, len(names))
	for actor, name := range names {
		cashiers[actor.UserID] = model.User{ID: actor.UserID, NickName: name, Phone: users[actor.UserID].Phone}.Person()
	}
	return cashiers, err
}
