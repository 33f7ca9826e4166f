package handler

import (
	"context"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) buySeckill(r *httpx.Request) (any, error) {
	voucherID := r.PathID("id")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Seckill.Buy(r.Ctx, r.UserID, voucherID)
}

func (h *Handler) buy(r *httpx.Request) (any, error) {
	var in struct {
		VoucherID form.Field[int64] `json:"voucherId"`
	}
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	return h.Purchases.Buy(r.Ctx, r.UserID, in.VoucherID, r.IdempotencyKey())
}

func (h *Handler) myOrders(r *httpx.Request) (any, error) {
	status, page := queryStatus(r), r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Orders.Mine(r.Ctx, r.UserID, status, page)
}

func queryStatus(r *httpx.Request) model.OrderStatus {
	return model.OrderStatus(r.QueryInt("status", int64(model.Refunded)))
}

// onOrder makes an endpoint of a method that takes the user and the order that the route's rule found.
func onOrder[T any](method func(context.Context, int64, *model.Order) (T, error)) httpx.Endpoint {
	return func(r *httpx.Request) (any, error) { return method(r.Ctx, r.UserID, r.Order) }
}

func (h *Handler) orderQR(r *httpx.Request) (any, error) {
	code, err := h.Orders.RedeemCode(r.Ctx, r.Order)
	if err != nil {
		return nil, err
	}
	return httpx.QRCode(code)
}
