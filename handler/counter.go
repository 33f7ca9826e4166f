package handler

import (
	"github.com/voucherd/voucherd/handler/httpx"
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/model/form"
	"github.com/voucherd/voucherd/service/order"
)

type counterInput struct {
	Code         form.Field[string]        `json:"code"`
	OrderID      form.Field[model.OrderID] `json:"orderId"`
	Phone        form.Field[string]        `json:"phone"`
	Collected    form.Field[bool]          `json:"collected"`
	Override     form.Field[bool]          `json:"override"`
	RedemptionID form.Field[int64]         `json:"redemptionId"`
	Refund       form.Field[bool]          `json:"refund"`
	form.Reason
}

func (in counterInput) presented() order.Presented {
	return order.Presented{Code: in.Code.Value, OrderID: in.OrderID.Value}
}

func (h *Handler) preview(r *httpx.Request) (any, error) {
	var in counterInput
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	if in.Phone.Given && !in.Code.Given {
		return h.Counter.Uncoded(r.Ctx, r.Actor, in.Phone.Value)
	}
	return h.Counter.Preview(r.Ctx, r.Actor, in.presented())
}

func (h *Handler) redeem(r *httpx.Request) (any, error) {
	var in counterInput
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	redemption := order.Redemption{Presented: in.presented(), Collected: in.Collected.Value, Override: in.Override.Value}
	return h.Counter.Redeem(r.Ctx, r.Actor, redemption, r.IdempotencyKey())
}

func (h *Handler) undo(r *httpx.Request) (any, error) {
	var in counterInput
	if err := r.Body(&in); err != nil {
		return nil, err
	}
	undoing := order.Undoing{Presented: in.presented(), RedemptionID: in.RedemptionID.Value, Reason: in.Reason, Refund: in.Refund.Value}
	return h.Counter.Undo(r.Ctx, r.Actor, undoing, r.IdempotencyKey())
}

func (h *Handler) undoable(r *httpx.Request) (any, error) { return h.Counter.Undoable(r.Ctx, r.Actor) }
