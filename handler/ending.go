package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) withdrawal(r *httpx.Request) (any, error) {
	return h.Endings.View(r.Ctx, r.Actor, r.PathID("id"))
}

func (h *Handler) closing(r *httpx.Request) (any, error) {
	return h.Endings.View(r.Ctx, r.Actor, model.WholeShop)
}

func (h *Handler) withdrawVoucher(r *httpx.Request) (any, error) {
	return h.startEnding(r, r.PathID("id"))
}

func (h *Handler) closeShop(r *httpx.Request) (any, error) { return h.startEnding(r, model.WholeShop) }

func (h *Handler) startEnding(r *httpx.Request, voucherID int64) (any, error) {
	var in form.Reason
	if err := r.OptionalBody(&in); err != nil {
		return nil, err
	}
	return h.Endings.Start(r.Ctx, r.Actor, voucherID, in)
}
