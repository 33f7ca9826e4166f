package access

import (
	"context"
	"slices"

	"github.com/voucherd/voucherd/model"
)

var (
	errNotForKeys = model.Refuse(model.CodeForbidden, "此接口需要用户登录，不接受 API 密钥", "This route takes a person's login, not an API key")
	errOtherShop  = model.Refuse(model.CodeForbidden, "API 密钥只能用于它所属的店铺", "An API key works only at its own shop")
)

// Key returns the API key with that secret, if it has one of the scopes. A refusal names the first.
func (g *Guard) Key(ctx context.Context, secret model.KeySecret, scopes []model.Scope) (*model.Key, error) {
	key, err := g.keys.find(ctx, secret)
	if err == nil && !slices.ContainsFunc(scopes, func(s model.Scope) bool { return slices.Contains(key.Scopes, s) }) {
		return nil, model.Refuse(model.CodeForbidden, "API 密钥缺少 %s 权限", "The API key lacks the scope %s", scopes[0])
	}
	return key, err
}

// RefuseKey says why a key cannot do what only a person may.
func (g *Guard) RefuseKey(ctx context.Context, secret model.KeySecret) error {
	if _, err := g.keys.find(ctx, secret); err != nil {
		return err
	}
	return errNotForKeys
}

// KeyAtShop returns a key as an actor at its own shop, and at no other, not even of its chain.
// Whatever routes its scopes open, its role is a cashier's, so it has none of an owner's rights.
func KeyAtShop(key *model.Key, shopID int64) (model.Actor, error) {
	if key.ShopID != shopID {
		return model.Actor{}, errOtherShop
	}
	return model.Actor{UserID: key.ActorID(), ShopID: shopID, HeadID: key.HeadID, Role: model.RoleCashier}, nil
}

// OrderForKey returns an order to a key of its shop. To any other key it does not exist.
func (g *Guard) OrderForKey(ctx context.Context, key *model.Key, id model.OrderID) (*model.Order, error) {
	order, err := g.findOrder(ctx, id)
	if err == nil && order.ShopID != key.ShopID {
		return nil, model.ErrOrderNotFound
	}
	return order, err
}
