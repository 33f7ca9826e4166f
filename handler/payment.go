package handler

import "github.com/voucherd/voucherd/model"

func (h *Handler) notify(r *request) (any, error) {
	body, err := r.rawBody()
	if err != nil {
		return nil, err
	}
	if err := h.Payments.Verify(body, r.gin.Request.Header); err != nil {
		return nil, err
	}
	var in model.Notification
	if err := decode(body, &in, h.decoding); err != nil {
		return nil, err
	}
	return nil, h.Payments.Notify(r.ctx, in)
}

func (h *Handler) refundsOwed(r *request) (any, error) {
	page := r.page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Payments.Owed(r.ctx, r.actor, page)
}

func (h *Handler) refundSent(r *request) (any, error) {
	paymentID := r.pathID("paymentId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Payments.MarkSent(r.ctx, r.actor, paymentID)
}
