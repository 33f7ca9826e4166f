package handler

import "github.com/voucherd/voucherd/model"

func (h *Handler) balance(r *request) (any, error) {
	page := r.page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Balances.Get(r.ctx, r.actor, page)
}

func (h *Handler) topUp(r *request) (any, error) {
	var in struct {
		Phone  model.Field[string] `json:"phone"`
		Amount model.Field[int64]  `json:"amount"`
	}
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Balances.TopUp(r.ctx, r.actor, in.Phone.Value, in.Amount, r.idempotencyKey())
}

func (h *Handler) topUps(r *request) (any, error) {
	cashierID, period, page := r.queryID("cashierId"), r.period(), r.page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Balances.TopUps(r.ctx, r.actor, cashierID, period, page)
}
