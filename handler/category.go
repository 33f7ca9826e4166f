package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) shopTypes(r *httpx.Request) (any, error) { return h.Categories.List(r.Ctx) }

func (h *Handler) addShopType(r *httpx.Request) (any, error) {
	var in form.ShopType
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Categories.Add(r.Ctx, r.UserID, in)
}

func (h *Handler) updateShopType(r *httpx.Request) (any, error) {
	var in form.ShopType
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Categories.Update(r.Ctx, r.UserID, id, in)
}

func (h *Handler) removeShopType(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Categories.Remove(r.Ctx, r.UserID, id)
}
