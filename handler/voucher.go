package handler

import "github.com/voucherd/voucherd/model"

func (h *Handler) listVouchers(r *request) (any, error) {
	shopID := r.pathID("shopId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Catalog.Vouchers(r.ctx, shopID)
}

func (h *Handler) getVoucher(r *request) (any, error) {
	id := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Vouchers.Get(r.ctx, id)
}

func (h *Handler) createVoucher(voucherType int64) endpoint {
	return func(r *request) (any, error) {
		var in model.VoucherInput
		if err := r.body(&in); err != nil {
			return nil, err
		}
		return h.Vouchers.Create(r.ctx, r.userID, voucherType, in, r.idempotencyKey())
	}
}

func (h *Handler) updateVoucher(r *request) (any, error) {
	id := r.pathID("id")
	var in struct {
		model.VoucherInput
		Stock any `json:"stock"` // ignored, whatever it holds
	}
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Vouchers.Update(r.ctx, r.userID, id, in.VoucherInput)
}

func (h *Handler) restock(r *request) (any, error) {
	id := r.pathID("id")
	var in struct {
		Delta model.Field[int64] `json:"delta"`
	}
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Vouchers.Restock(r.ctx, r.userID, id, in.Delta, r.idempotencyKey())
}

func (h *Handler) progress(r *request) (any, error) {
	id := r.pathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Books.Progress(r.ctx, r.userID, id)
}

// shopVouchers has the largest page by default, since most shops' vouchers fit on it.
func (h *Handler) shopVouchers(r *request) (any, error) {
	page := r.pageOf(model.MaxPageSize)
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Books.Vouchers(r.ctx, r.actor, page)
}
