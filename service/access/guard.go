// Package access decides who may do what. The router names a rule for each route, and asks the
// Guard before the endpoint runs. Other services never compare roles: they trust
// the actor or the order that they are given.
package access

import (
	"context"
	"maps"
	"slices"

	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/pkg/batch"
	"github.com/voucherd/voucherd/pkg/seq"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
	"github.com/voucherd/voucherd/service/stage"
)

// Guard checks what a logged-in user or an API key is to the shop, voucher or order that a request names.
// Roles and keys always come from SQL, so a change takes effect at once.
// Its reads are batched, so that a flood of callers who will be refused holds up nobody.
type Guard struct {
	shops        *shoprepo.Shops
	staff        *shoprepo.Staff
	keys         *keyFinder
	findOrder    FindOrder
	standings    *batch.Batcher[bool, visit, standing] // by whether the caller claims to be staff, so that customers cannot crowd staff out
	voucherShops *batch.Batcher[stage.None, int64, int64]
}

// FindOrder returns an order of any shop, or model.ErrOrderNotFound.
type FindOrder func(context.Context, model.OrderID) (*model.Order, error)

type visit struct{ userID, shopID int64 }

type standing struct {
	role       model.Role
	shopExists bool
	headID     int64
}

func NewGuard(shops *shoprepo.Shops, staff *shoprepo.Staff, keys *shoprepo.Keys, vouchers *shoprepo.Vouchers, findOrder FindOrder, stages *stage.Set) *Guard {
	g := &Guard{shops: shops, staff: staff, keys: newKeyFinder(keys.ByHash, stages), findOrder: findOrder}
	g.standings = stage.New(stages, "role", g.readStandings)
	g.voucherShops = stage.New(stages, "voucher_shop", stage.ByID(vouchers.ShopsOf))
	return g
}

func (g *Guard) readStandings(ctx context.Context, _ bool, visits []visit, standings []standing) error {
	shopIDs := seq.Map(visits, func(v visit) int64 { return v.shopID })
	heads, err := g.shops.Heads(ctx, shopIDs)
	if err != nil {
		return err
	}
	withHeads := slices.AppendSeq(shopIDs, maps.Values(heads))
	memberships, err := g.staff.Memberships(ctx, seq.Map(visits, func(v visit) int64 { return v.userID }), withHeads)
	for i, v := range visits {
		if m, userExists := memberships[v.userID]; userExists {
			standings[i].headID, standings[i].shopExists = heads[v.shopID]
			standings[i].role = roleOf(m, v.shopID, heads[v.shopID])
		}
	}
	return err
}

// Admin refuses a user who is not an admin of the site.
func (g *Guard) Admin(ctx context.Context, userID int64) error {
	s, err := g.standings.Do(ctx, true, visit{userID: userID})
	if err == nil && s.role != model.RoleAdmin {
		return model.ErrForbidden
	}
	return err
}

// AtShop returns the user as an actor at the shop, if their role there is the needed one or higher.
func (g *Guard) AtShop(ctx context.Context, userID, shopID int64, needed model.Role) (model.Actor, error) {
	s, err := g.standings.Do(ctx, needed != model.RoleUser, visit{userID, shopID})
	switch {
	case err != nil:
		return model.Actor{}, err
	case !s.shopExists:
		return model.Actor{}, model.ErrShopNotFound
	case !covers(s.role, needed):
		return model.Actor{}, model.ErrForbidden
	}
	return model.Actor{UserID: userID, ShopID: shopID, HeadID: s.headID, Role: s.role}, nil
}

// ShopOfVoucher returns the ID of the shop that has the voucher.
func (g *Guard) ShopOfVoucher(ctx context.Context, voucherID int64) (int64, error) {
	shopID, err := g.voucherShops.Do(ctx, stage.None{}, voucherID)
	if err == nil && shopID == 0 {
		return 0, model.ErrVoucherNotFound
	}
	return shopID, err
}

// Buyer returns an order to the user who placed it. To anyone else it does not exist.
func (g *Guard) Buyer(ctx context.Context, userID int64, id model.OrderID) (*model.Order, error) {
	order, err := g.findOrder(ctx, id)
	if err == nil && order.UserID != userID {
		return nil, model.ErrOrderNotFound
	}
	return order, err
}

// BuyerOrOwner is Buyer, but also returns the order to an owner of its shop.
func (g *Guard) BuyerOrOwner(ctx context.Context, userID int64, id model.OrderID) (*model.Order, error) {
	order, err := g.findOrder(ctx, id)
	if err != nil || order.UserID == userID {
		return order, err
	}
	if _, err = g.AtShop(ctx, userID, order.ShopID, model.RoleOwner); model.AsError(err) != nil {
		return nil, model.ErrOrderNotFound
	}
	return order, err
}
