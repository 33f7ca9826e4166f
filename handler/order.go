package handler

import (
	"context"

	"github.com/voucherd/voucherd/model"
)

func (h *Handler) buy(r *request) (any, error) {
	var in struct {
		VoucherID model.Field[int64] `json:"voucherId"`
	}
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Orders.Buy(r.ctx, r.userID, in.VoucherID, r.idempotencyKey())
}

func (h *Handler) myOrders(r *request) (any, error) {
	status, page := r.queryStatus(), r.page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Orders.Mine(r.ctx, r.userID, status, page)
}

// onOrder makes an endpoint of a method that takes the user and the order in the path.
func onOrder[T any](method func(context.Context, int64, model.OrderID) (T, error)) endpoint {
	return func(r *request) (any, error) {
		id := r.orderID()
		if r.Err() != nil {
			return nil, r.Err()
		}
		return method(r.ctx, r.userID, id)
	}
}

func (h *Handler) orderQR(r *request) (any, error) {
	return onOrder(func(ctx context.Context, userID int64, id model.OrderID) (responder, error) {
		code, err := h.Orders.RedeemCode(ctx, userID, id)
		if err != nil {
			return nil, err
		}
		image, err := qrPNG(code)
		return file("image/png", image), err
	})(r)
}
