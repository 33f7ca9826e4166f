package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) notify(r *httpx.Request) (any, error) {
	var in form.Notification
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return nil, h.Payments.Notify(r.Ctx, in)
}

func (h *Handler) refundsOwed(r *httpx.Request) (any, error) {
	page := r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Payments.Owed(r.Ctx, r.Actor, page)
}

func (h *Handler) refundSent(r *httpx.Request) (any, error) {
	paymentID := r.PathID("paymentId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Payments.MarkSent(r.Ctx, r.Actor, paymentID)
}
