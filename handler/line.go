package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
)

func (h *Handler) joinLine(r *httpx.Request) (any, error) {
	id, after := r.PathID("id"), model.OrderID(r.QueryID("after"))
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Lines.Join(r.Ctx, r.UserID, id, after)
}

func (h *Handler) myPlace(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Places.Of(r.Ctx, r.UserID, id)
}

func (h *Handler) leaveLine(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	won, err := h.Lines.Leave(r.Ctx, r.UserID, id)
	if won == nil {
		return nil, err
	}
	return won, err
}

func (h *Handler) myPlaces(r *httpx.Request) (any, error) {
	page := r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Places.OfBuyer(r.Ctx, r.UserID, page)
}

func (h *Handler) draw(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Draws.View(r.Ctx, id)
}

func (h *Handler) drawTickets(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	list, err := h.Draws.Tickets(r.Ctx, id)
	return httpx.FixedText(list.Bytes, list.Read), err
}
