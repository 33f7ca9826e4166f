package handler

import "github.com/voucherd/voucherd/model"

func (h *Handler) setPassword(r *request) (any, error) {
	var in model.PasswordInput
	if err := r.body(&in); err != nil {
		return nil, err
	}
	return nil, h.Passwords.Set(r.ctx, r.userID, r.token(), in)
}
