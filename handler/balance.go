package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) balance(r *httpx.Request) (any, error) {
	page := r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Balances.Get(r.Ctx, r.Actor, page)
}

func (h *Handler) topUp(r *httpx.Request) (any, error) {
	var in struct {
		Phone  form.Field[string] `json:"phone"`
		Amount form.Field[int64]  `json:"amount"`
	}
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Balances.TopUp(r.Ctx, r.Actor, in.Phone.Value, in.Amount, r.IdempotencyKey())
}

func (h *Handler) topUps(r *httpx.Request) (any, error) {
	cashierID, period, page := r.QueryID("cashierId"), r.Period(), r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Balances.TopUps(r.Ctx, r.Actor, cashierID, period, page)
}
