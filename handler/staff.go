package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) listStaff(r *httpx.Request) (any, error) { return h.Staff.List(r.Ctx, r.Actor) }

func (h *Handler) putStaff(r *httpx.Request) (any, error) {
	var in form.Staff
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Staff.Put(r.Ctx, r.Actor, in)
}

func (h *Handler) removeStaff(r *httpx.Request) (any, error) {
	userID := r.PathID("userId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Staff.Remove(r.Ctx, r.Actor, userID)
}
