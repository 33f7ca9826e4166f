package handler

import (
	"cmp"
	"context"

	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
)

func (h *Handler) buySeckill(r *httpx.Request) (any, error) {
	voucherID, bid := r.PathID("id"), bidOf(r)
	if r.Query("unit") != "" {
		bid.Unit = int(r.QueryInt("unit", model.MaxCount))
		r.Check(bid.Unit > 0, "unit", "从 1 开始", "counts from 1")
	}
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Seckill.Buy(r.Ctx, bid, voucherID)
}

func (h *Handler) buy(r *httpx.Request) (any, error) {
	var in struct {
		VoucherID form.Field[int64] `json:"voucherId"`
	}
	bid := bidOf(r)
	if err := cmp.Or(r.Body(&in), r.Err()); err != nil {
		return nil, err
	}
	return h.Purchases.Buy(r.Ctx, bid, in.VoucherID, r.IdempotencyKey())
}

func bidOf(r *httpx.Request) model.Bid {
	bid := model.Bid{UserID: r.UserID}
	if r.Query("payValue") != "" {
		bid.PayValue = new(r.QueryInt("payValue", model.MaxAmount))
	}
	return bid
}

func (h *Handler) myOrders(r *httpx.Request) (any, error) {
	query := model.MyOrders{UserID: r.UserID, ShopID: r.QueryID("shopId"), VoucherID: r.QueryID("voucherId"), Status: queryStatus(r)}
	page := r.Page()
	if r.Err() != nil {
		return nil, r.Err()
	}
	return h.Orders.Mine(r.Ctx, query, page)
}

func queryStatus(r *httpx.Request) model.OrderStatus {
	return model.OrderStatus(r.QueryInt("status", int64(model.Refunded)))
}

// onOrder makes an endpoint of a method that takes the user and the order that the route's rule found.
func onOrder[T any](method func(context.Context, int64, *model.Order) (T, error)) httpx.Endpoint {
	return func(r *httpx.Request) (any, error) {
		reply, err := method(r.Ctx, r.UserID, r.Order)
		return &reply, err // the encoder would copy a value once more
	}
}

func (h *Handler) orderQR(r *httpx.Request) (any, error) {
	code, err := h.Orders.RedeemCode(r.Ctx, r.Order)
	if err != nil {
		return nil, err
	}
	picture, err := httpx.QRCode(code)
	return httpx.File("image/png", picture), err
}
