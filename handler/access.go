package handler

import (
	"context"
	"errors"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service/access"
)

// rule says who may call a route. It refuses anyone else, and notes on the request who the caller is.
// A rule only finds out what the request is about; access.Guard decides.
type rule func(*Handler, *httpx.Request) error

func anyone(*Handler, *httpx.Request) error { return nil }

// user is anyone who is logged in. An API key is nobody's login.
func user(h *Handler, r *httpx.Request) (err error) {
	token := r.Token()
	if secret, isKey := model.AsKeySecret(token); isKey {
		return h.Guard.RefuseKey(r.Ctx, secret)
	}
	r.UserID, err = h.Sessions.UserID(r.Ctx, token)
	return err
}

// userOrVisitor is anyone, but tells the endpoint who is logged in. A stale token counts as none. A working API key is refused.
func userOrVisitor(h *Handler, r *httpx.Request) error {
	if err := user(h, r); !errors.Is(err, model.ErrUnauthorized) {
		return err
	}
	return nil
}

func admin(h *Handler, r *httpx.Request) error {
	if err := user(h, r); err != nil {
		return err
	}
	return h.Guard.Admin(r.Ctx, r.UserID)
}

// signedBy is a payment gateway, by its own signature.
func signedBy(payType model.PayType) rule {
	return func(h *Handler, r *httpx.Request) error {
		body, err := r.RawBody()
		if err != nil {
			return err
		}
		verified, err := h.Trades.Verify(r.Ctx, payType, r.Gin.Request.Header, body)
		r.Gin.Set(verifiedKey{}, verified)
		return err
	}
}

// adapter is whoever signs the body with payment.secret.
func adapter(h *Handler, r *httpx.Request) error {
	body, err := r.RawBody()
	if err != nil {
		return err
	}
	return h.verifyNotification(r, body)
}

// The rules for the order in the path. They set the request's Order.
var (
	buyer        = atOrder((*access.Guard).Buyer)
	buyerOrOwner = atOrder((*access.Guard).BuyerOrOwner)
)

func atOrder(check func(*access.Guard, context.Context, int64, model.OrderID) (*model.Order, error)) rule {
	return func(h *Handler, r *httpx.Request) (err error) {
		if err := user(h, r); err != nil {
			return err
		}
		id := model.OrderID(r.PathID("id"))
		if r.Err() != nil {
			return r.Err()
		}
		r.Order, err = check(h.Guard, r.Ctx, r.UserID, id)
		return err
	}
}

// The rules for a role at a shop, or any higher one, and for its API keys that have one of the scopes. They set the request's Actor.
func customerOf(where shopFinder) rule { return atShop(model.RoleUser, where) }
func adminAt(where shopFinder) rule    { return atShop(model.RoleAdmin, where) }

func cashierOf(where shopFinder, keys ...model.Scope) rule {
	return orKey(atShop(model.RoleCashier, where), keys, keyAt(where))
}

func ownerOf(where shopFinder, keys ...model.Scope) rule {
	return orKey(atShop(model.RoleOwner, where), keys, keyAt(where))
}

func atShop(needed model.Role, where shopFinder) rule {
	return func(h *Handler, r *httpx.Request) error {
		if err := user(h, r); err != nil {
			return err
		}
		shopID, err := where(h.Guard, r)
		if err == nil {
			r.Actor, err = h.Guard.AtShop(r.Ctx, r.UserID, shopID, needed)
		}
		return err
	}
}
