package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/service/access"
	"github.com/voucherd/voucherd/service/idempotency"
)

// shopFinder returns the ID of the shop that a request is about.
type shopFinder func(*access.Guard, *httpx.Request) (int64, error)

// pathShop is the shop whose ID is in the path.
func pathShop(_ *access.Guard, r *httpx.Request) (int64, error) {
	id := r.PathID("id")
	return id, r.Err()
}

// pathVoucher is the shop that has the voucher whose ID is in the path.
func pathVoucher(g *access.Guard, r *httpx.Request) (int64, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return 0, r.Err()
	}
	return g.ShopOfVoucher(r.Ctx, id)
}

// editedVoucher is pathVoucher for a route whose body is a T. As on the other routes
// that publish or edit, an unreadable body is refused before the voucher is looked up.
// Only that order of refusals depends on T: the endpoint decodes the body for itself.
func editedVoucher[T any](g *access.Guard, r *httpx.Request) (int64, error) {
	if err := r.Body(new(T)); err != nil {
		return 0, err
	}
	return pathVoucher(g, r)
}

// The shops that are named in a request's body.
var (
	editedShop     = bodyShop("id", func(in form.Shop) form.Field[int64] { return in.ID })
	publishingShop = bodyShop("shopId", func(in form.Voucher) form.Field[int64] { return in.ShopID })
	attemptedShop  = bodyShop("shopId", func(in idempotency.Attempt) form.Field[int64] { return in.ShopID })
)

func bodyShop[T any](name string, field func(T) form.Field[int64]) shopFinder {
	return func(_ *access.Guard, r *httpx.Request) (int64, error) {
		var in T
		if err := r.Body(&in); err != nil {
			return 0, err
		}
		id := field(in)
		r.Require(name, id.Given)
		return id.Value, r.Err()
	}
}
