package handler

import (
	"strings"

	"github.com/voucherd/voucherd/model"
)

func (h *Handler) listStaff(r *request) (any, error) { return h.Staff.List(r.ctx, r.actor) }

func (h *Handler) putStaff(r *request) (any, error) {
	var in struct {
		Phone model.Field[string] `json:"phone"`
		Role  model.Field[string] `json:"role"`
	}
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return h.Staff.Put(r.ctx, r.actor, in.Phone.Value, model.Role(strings.ToLower(strings.TrimSpace(in.Role.Value))))
}

func (h *Handler) removeStaff(r *request) (any, error) {
	userID := r.pathID("userId")
	if r.Err() != nil {
		return nil, r.Err()
	}
	return nil, h.Staff.Remove(r.ctx, r.actor, userID)
}
