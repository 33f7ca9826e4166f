package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

// balance takes a turn only to read a ledger. Most of a crowd has none, and hears that from a batch.
func (h *Handler) balance(waits class) httpx.Endpoint {
	withLedger := waits(func(r *httpx.Request) (any, error) { return h.Balances.Get(r.Ctx, r.Actor, r.Page()) })
	return func(r *httpx.Request) (any, error) {
		if r.Page(); r.Err() != nil {
			return nil, r.Err()
		}
		if open, err := h.Balances.IsOpen(r.Ctx, r.Actor); !open {
			return model.Balance{}, err
		}
		return withLedger(r)
	}
}

func (h *Handler) topUp(r *httpx.Request) (any, error) {
	var in struct {
		Phone  form.Field[string] `json:"phone"`
		UserID form.Field[int64]  `json:"userId"`
		Amount form.Field[int64]  `json:"amount"`
	}
	switch err := r.Body(&in); {
	case err != nil:
		return nil, err
	case in.Phone.Value == "" && in.UserID.Given:
		return h.Balances.PayBack(r.Ctx, r.Actor, in.UserID.Value, in.Amount, r.IdempotencyKey())
	}
	return h.Balances.TopUp(r.Ctx, r.Actor, in.Phone.Value, in.Amount, r.IdempotencyKey())
}

func (h *Handler) topUps(r *httpx.Request) (any, error) {
	cashierID, period, page := r.QueryActorID("cashierId"), r.Period(), r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Balances.TopUps(r.Ctx, r.Actor, cashierID, period, page)
}

func (h *Handler) heldBalances(r *httpx.Request) (any, error) {
	page, csv := r.Page(), r.WantsCSV()
	if r.Err() != nil {
		return nil, r.Err()
	}
	if !csv {
		return h.HeldBalances.List(r.Ctx, r.Actor, page)
	}
	return httpx.Sheet(h.sheetName("balances", r.Actor), balanceColumns, func(write func([]model.HeldBalance) error) error {
		return h.HeldBalances.Export(r.Gin.Request.Context(), r.Actor, write)
	}), nil
}
