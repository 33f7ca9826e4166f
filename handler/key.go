package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) listKeys(r *httpx.Request) (any, error) { return h.Keys.List(r.Ctx, r.Actor) }

func (h *Handler) createKey(r *httpx.Request) (any, error) {
	var in form.Key
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Keys.Create(r.Ctx, r.Actor, in)
}

func (h *Handler) revokeKey(r *httpx.Request) (any, error) {
	id := r.PathID("keyId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Keys.Revoke(r.Ctx, r.Actor, id)
}
