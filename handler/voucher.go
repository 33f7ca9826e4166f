package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/service/shop"
)

func (h *Handler) listVouchers(r *httpx.Request) (any, error) {
	shopID := r.PathID("shopId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return shared(h.Catalog.Vouchers(r.Ctx, shopID))
}

func shared[T any](answer *shop.Shared[T], err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return httpx.Shared(&answer.Data, &answer.Reply), nil
}

func (h *Handler) getVoucher(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Catalog.ListedVoucher(r.Ctx, id)
}

func (h *Handler) deals(r *httpx.Request) (any, error) {
	phase, page := r.Query("phase"), r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return shared(h.Catalog.Deals(r.Ctx, phase, page))
}

// voucherQR draws a paused voucher too, since a poster is printed before its sale is listed.
func (h *Handler) voucherQR(r *httpx.Request) (any, error) {
	id, site := r.PathID("id"), h.siteURL(r)
	if r.Err() != nil {
		return nil, r.Err()
	}
	if _, err := h.Catalog.Voucher(r.Ctx, id); err != nil {
		return nil, err
	}
	picture, err := httpx.QRCode(site + model.VoucherPage(id))
	return httpx.File("image/png", picture), err
}

func (h *Handler) publishVoucher(voucherType int64) httpx.Endpoint {
	return func(r *httpx.Request) (any, error) {
		var in form.Voucher
		if err := r.Body(&in); err != nil {
			return nil, err
		}
		return h.Vouchers.Publish(r.Ctx, r.Actor, voucherType, in, r.IdempotencyKey())
	}
}

type voucherEdit struct {
	form.Voucher
	Stock any `json:"stock"` // ignored, whatever it holds
}

func (h *Handler) updateVoucher(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	var in voucherEdit
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Vouchers.Update(r.Ctx, r.Actor, id, in.Voucher)
}

type seriesEdit struct {
	form.SeriesEdit
	Stock any `json:"stock"` // ignored, whatever it holds
}

func (h *Handler) updateSeries(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	var in seriesEdit
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Vouchers.UpdateSeries(r.Ctx, r.Actor, id, in.SeriesEdit)
}

type stockEdit struct {
	Delta form.Field[int64] `json:"delta"`
}

func (h *Handler) restock(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	var in stockEdit
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Vouchers.Restock(r.Ctx, r.Actor, id, in.Delta, r.IdempotencyKey())
}

func (h *Handler) progress(r *httpx.Request) (any, error) {
	id := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Progress.Chart(r.Ctx, r.Actor, id)
}

// shopVouchers has the largest page by default, since most shops' vouchers fit on it.
func (h *Handler) shopVouchers(r *httpx.Request) (any, error) {
	seriesID, sort, page := r.QueryID("seriesId"), r.Query("sort"), r.PageOf(model.MaxPageSize)
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Progress.Vouchers(r.Ctx, r.Actor, seriesID, sort == "running", page)
}
