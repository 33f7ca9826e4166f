package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service/access"
)

// The API keys that a rule may name, by their scope. A rule that names none refuses them all.
const redeemKey, topUpKey, readKey = model.ScopeRedeem, model.ScopeTopUp, model.ScopeRead

// userOr is user, or a key of the shop with one of the scopes.
func userOr(where shopFinder, keys ...model.Scope) rule { return orKey(user, keys, keyAt(where)) }

// buyerOrOwnerOr is buyerOrOwner, or a key of the order's shop with one of the scopes.
func buyerOrOwnerOr(keys ...model.Scope) rule { return orKey(buyerOrOwner, keys, keyAtOrder) }

// keyRule is the rest of a rule, for a key that has the right scope.
type keyRule func(*access.Guard, *httpx.Request, *model.Key) error

func orKey(forPeople rule, scopes []model.Scope, forKeys keyRule) rule {
	return func(h *Handler, r *httpx.Request) error {
		secret, isKey := model.AsKeySecret(r.Token())
		if !isKey || len(scopes) == 0 {
			return forPeople(h, r)
		}
		key, err := h.Guard.Key(r.Ctx, secret, scopes)
		if err != nil {
			return err
		}
		r.UserID = key.ActorID()
		return forKeys(h.Guard, r, key)
	}
}

func keyAt(where shopFinder) keyRule {
	return func(g *access.Guard, r *httpx.Request, key *model.Key) error {
		shopID, err := where(g, r)
		if err == nil {
			r.Actor, err = access.KeyAtShop(key, shopID)
		}
		return err
	}
}

func keyAtOrder(g *access.Guard, r *httpx.Request, key *model.Key) (err error) {
	id := model.OrderID(r.PathID("id"))
	if r.Err() != nil {
		return r.Err()
	}
	r.Order, err = g.OrderForKey(r.Ctx, key, id)
	return err
}
