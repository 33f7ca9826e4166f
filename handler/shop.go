package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) getShop(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Catalog.Shop(r.Ctx, id)
}

func (h *Handler) branches(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Shops.Branches(r.Ctx, id)
}

func (h *Handler) shopsOfType(r *httpx.Request) (any, error) {
	query := model.ShopQuery{TypeID: r.QueryID("typeId"), SortBy: r.Query("sortBy"), Page: r.Page()}
	// The hm-dianping client leaves out a zero, so one coordinate alone is still a point.
	if r.Query("x") != "" || r.Query("y") != "" {
		query.Near = &model.Point{X: r.QueryFloat("x", 180), Y: r.QueryFloat("y", 90)}
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Shops.Find(r.Ctx, query)
}

func (h *Handler) shopsOfName(r *httpx.Request) (any, error) {
	withClosed, page := r.QueryFlag("closed"), r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Shops.Search(r.Ctx, r.Query("name"), withClosed, page)
}

func (h *Handler) createShop(r *httpx.Request) (any, error) {
	var in form.Shop
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Shops.Create(r.Ctx, r.UserID, in, r.IdempotencyKey())
}

func (h *Handler) shopAccounts(r *httpx.Request) (any, error) {
	return h.Shops.Accounts(r.Ctx, r.Actor)
}

func (h *Handler) updateShop(r *httpx.Request) (any, error) {
	var in form.Shop
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return nil, h.Shops.Update(r.Ctx, r.Actor, in)
}
