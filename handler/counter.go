package handler

import (
	"github.com/voucherd/voucherd/model"
	"github.com/voucherd/voucherd/service"
)

type counterInput struct {
	Code      model.Field[string]        `json:"code"`
	OrderID   model.Field[model.OrderID] `json:"orderId"`
	Phone     model.Field[string]        `json:"phone"`
	Collected model.Field[bool]          `json:"collected"`
}

func (in counterInput) presented() service.Presented {
	return service.Presented{Code: in.Code.Value, OrderID: in.OrderID.Value}
}

func (h *Handler) preview(r *request) (any, error) {
	var in counterInput
	if err := r.body(&in); err != nil {
		return nil, err
	}
	if in.Phone.Given && !in.Code.Given {
		return h.Counter.Unpaid(r.ctx, r.actor, in.Phone.Value)
	}
	return h.Counter.Preview(r.ctx, r.actor, in.presented())
}

func (h *Handler) redeem(r *request) (any, error) {
	var in counterInput
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Counter.Redeem(r.ctx, r.actor, in.presented(), in.Collected.Value, r.idempotencyKey())
}

func (h *Handler) undo(r *request) (any, error) {
	var in counterInput
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Counter.Undo(r.ctx, r.actor, in.presented())
}
