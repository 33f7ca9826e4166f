package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/service/idempotency"
)

func (h *Handler) closeAttempt(r *httpx.Request) (any, error) {
	var in idempotency.Attempt
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Attempts.Close(r.Ctx, r.UserID, in, r.IdempotencyKey())
}
