package handler

import "github.com/voucherd/voucherd/handler/httpx"

func (h *Handler) getUser(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.People.User(r.Ctx, id)
}

func (h *Handler) profile(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Profiles.Get(r.Ctx, id)
}

func (h *Handler) checkIn(r *httpx.Request) (any, error) {
	return nil, h.Profiles.CheckIn(r.Ctx, r.UserID)
}

func (h *Handler) streak(r *httpx.Request) (any, error) { return h.Profiles.Streak(r.Ctx, r.UserID) }
