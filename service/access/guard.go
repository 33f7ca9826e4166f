// Package access decides who may do what. The router names a rule for each route, and asks the
// Guard before the endpoint runs. Other services never compare roles: they trust
// the actor or the order that they are given.
package access

import (
	"context"

	"github.com/voucherd/voucherd/model"
	accountrepo "github.com/voucherd/voucherd/repository/account"
	shoprepo "github.com/voucherd/voucherd/repository/shop"
)

// Guard checks what a logged-in user is to the shop, voucher or order that a request names.
// Roles always come from SQL, so a change takes effect at once.
type Guard struct {
	users     *accountrepo.Users
	staff     *shoprepo.Staff
	vouchers  *shoprepo.Vouchers
	findOrder FindOrder
}

// FindOrder returns an order of any shop, or model.ErrOrderNotFound.
type FindOrder func(context.Context, model.OrderID) (*model.Order, error)

func NewGuard(users *accountrepo.Users, staff *shoprepo.Staff, vouchers *shoprepo.Vouchers, findOrder FindOrder) *Guard {
	return &Guard{users, staff, vouchers, findOrder}
}

// Admin refuses a user who is not an admin of the site.
func (g *Guard) Admin(ctx context.Context, userID int64) error {
	user, err := g.users.Get(ctx, userID)
	if err == nil && !user.Admin {
		return model.ErrForbidden
	}
	return err
}

// AtShop returns the user as an actor at the shop, if their role there is the needed one or higher.
func (g *Guard) AtShop(ctx context.Context, userID, shopID int64, needed model.Role) (model.Actor, error) {
	membership, err := g.staff.Membership(ctx, userID, shopID)
	if err != nil {
		return model.Actor{}, err
	}
	role := roleOf(membership)
	if !covers(role, needed) {
		return model.Actor{}, model.ErrForbidden
	}
	return model.Actor{UserID: userID, ShopID: shopID, Role: role}, nil
}

// AtVoucher is AtShop for the shop that has the voucher.
func (g *Guard) AtVoucher(ctx context.Context, userID, voucherID int64, needed model.Role) (model.Actor, error) {
	shopID, err := g.vouchers.ShopOf(ctx, voucherID)
	if err != nil {
		return model.Actor{}, err
	}
	return g.AtShop(ctx, userID, shopID, needed)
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
